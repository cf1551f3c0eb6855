"""A real scheduler and worker processes on loopback, each worker with a cache of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import harness
from harness.execution.cluster.client import DaskBackend
from harness.model.errors import Cancelled
from harness.store import Store
from tests.support import FIRST_THREE, RIGHT, eventually, finished, read

distributed = pytest.importorskip("distributed")
settings = pytest.importorskip("dask.config")
ROOT = Path(harness.__file__).parent.parent


@contextmanager
def dask(*arguments, cwd, **environment):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    with subprocess.Popen(command, cwd=cwd, env=environment, **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder, *options):
    """Its process and its address."""
    file = folder / "scheduler.json"
    with dask(
        "scheduler", "--port", "0", "--scheduler-file", file, *options, cwd=folder
    ) as process:
        eventually(lambda: file.exists() and read(file).rstrip().endswith("}"), 120)
        yield process, json.loads(read(file))["address"]


class Cluster:
    def __init__(self, folder, exits):
        self.folder = folder
        self.scheduler, self.address = exits.enter_context(scheduler(folder))
        self.client = exits.enter_context(distributed.Client(self.address, set_as_default=False))

    def names(self):
        return {worker["name"] for worker in self.client.scheduler_info()["workers"].values()}

    @contextmanager
    def worker(self, name, **environment):
        (self.folder / name).mkdir()
        options = ["--name", name, "--nthreads", "1", "--no-nanny"]
        environment["HARNESS_CACHE_DIR"] = str(self.folder / name / "cache")
        with dask(
            "worker", self.address, *options, cwd=self.folder / name, **environment
        ) as process:
            eventually(lambda: name in self.names(), 120)
            yield process
        eventually(lambda: name not in self.names(), 120)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as exits:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), exits)
        exits.enter_context(cluster.worker("first"))
        yield cluster


def grades(result):
    return [
        (
            one["source"],
            one["verdict"],
            one["score"],
            [(test["name"], test["verdict"]) for test in one["tests"]],
        )
        for one in result["submissions"]
    ]


@pytest.mark.slow
def test_a_contest_is_graded_on_the_cluster(good, cluster):
    good.write({"round.yaml": "problems: {A: sum, B: {problem: sum, points: 10}}"})
    good.write({"class/s1_41_900_a.py": read(RIGHT), "class/s1_41_901_b.py": read(FIRST_THREE)})
    ran = good.run("grade", "round.yaml", "class", "--scheduler", cluster.address, "--json")
    (student,) = ran.json["students"]
    workers = {test["worker"] for one in student["problems"].values() for test in one["tests"]}
    assert (ran.code, student["total"], workers) == (0, 103, {"first"})


@pytest.mark.slow
@pytest.mark.parametrize(("name", "source"), [("lamps", "by_hand"), ("pigeons", "unary.py")])
def test_outputs_and_passes_are_judged_on_the_cluster(space, cluster, name, source):
    shutil.copytree(ROOT / "examples", space.folder, dirs_exist_ok=True)
    words = "judge", name, f"solutions/{name}/{source}", "--scheduler", cluster.address, "--json"
    result = space.run(*words).submission
    assert (result["score"], {test["worker"] for test in result["tests"]}) == (50, {"first"})


@pytest.mark.slow
def test_a_worker_killed_mid_run_changes_no_result(good, own_cache, cluster):
    good.edit("count=2", "n=3 a=1..99 count=8")
    slow = "import time; time.sleep(0.1)\n"
    sources = [read(RIGHT), read(FIRST_THREE), "1 / 0", "def (", read(RIGHT) + "#"]
    good.write({f"class/{number}.py": slow + source for number, source in enumerate(sources)})
    with cluster.worker("second") as second:
        process = good.start("judge", "sum", "class", "--scheduler", cluster.address, "--json")
        records = cluster.folder / "second" / "cache"
        eventually(
            lambda: (
                sum(b"cpu_ms" in path.read_bytes() for path in records.glob("*/records/*")) >= 3
            ),
            120,
        )
        assert process.poll() is None
        second.kill()
    ran = finished(process)
    assert (ran.code, ran.err) == (1, "")
    assert grades(ran.json) == grades(good.run("judge", "sum", "class", "--json").json)
    tests = [test for one in ran.json["submissions"] for test in one["tests"]]
    assert {test["worker"] for test in tests if test["verdict"] != "SKIPPED"} == {"first", "second"}
    assert read(ran.json["submissions"][1]["tests"][-1]["output_file"]) == "21\n"
    eventually(lambda: not list((cluster.folder / "first").glob("cache/*/leases/*")))

    # What the lost worker ran is not repeated, and a changed source is.
    good.write({"class/4.py": "print(0)"})
    again = good.run("judge", "sum", "class", "--scheduler", cluster.address, "--resume", "--json")
    assert again.json["submissions"][:4] == ran.json["submissions"][:4]
    assert again.json["submissions"][4]["verdict"] == "WA"
    changed = [test for test in again.json["submissions"][4]["tests"] if test["worker"]]
    assert again.json["runs"] - again.json["reused_runs"] == len(changed)


@pytest.mark.slow
def test_verify_stress_and_mutate_give_what_they_do_here(good, own_cache, cluster):
    remote = ["--scheduler", cluster.address, "--json"]
    (there,), (here,) = (
        good.run("verify", *more).json["problems"] for more in (remote, ["--json"])
    )
    assert (grades(there), there["findings"]) == (grades(here), here["findings"])
    assert (
        read(good.run("stress", "sum", FIRST_THREE, *remote).json["failure"]["input_file"])
        == "4\n0 0 0 1\n"
    )
    there, here = (good.run("mutate", "sum", RIGHT, *more) for more in (remote, ["--json"]))
    assert there.code == here.code, there.err
    statuses = [[one["fate"] for one in ran.json["mutants"]] for ran in (there, here)]
    assert statuses[0] == statuses[1]
    assert "caught" in statuses[0]


@pytest.mark.slow
def test_a_worker_without_the_compiler_is_named(good, cluster):
    good.write({"languages.yaml": "cpp: {compiler: no-such-compiler}", "a.cpp": ""})
    ran = good.run("judge", "sum", "a.cpp", "--scheduler", cluster.address)
    assert ran.code == 2
    assert "no-such-compiler" in ran.err
    assert "on the worker first" in ran.err


@pytest.mark.slow
def test_cancelling_ends_the_wait_for_a_job(good, cluster):
    with Store(good.folder / "cache") as store, DaskBackend(cluster.address, store, 1) as backend:
        backend.cancel()
        with pytest.raises(Cancelled):
            backend.submit(None).result(timeout=60)


@pytest.mark.slow
def test_another_version_is_refused(good, cluster, tmp_path):
    shutil.copytree(ROOT / "harness", tmp_path / "other" / "harness")
    with open(tmp_path / "other" / "harness" / "__init__.py", "a") as file:
        file.write("# changed\n")
    with cluster.worker("older", PYTHONPATH=str(tmp_path / "other")):
        ran = good.run("judge", "sum", RIGHT, "--scheduler", cluster.address)
    assert ran.code == 2
    assert "the worker older has another version of harness" in ran.err


def test_an_unreachable_scheduler(good, monkeypatch):
    monkeypatch.setattr("harness.execution.cluster.connection.CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = good.run("judge", "sum", RIGHT, "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}")
    assert ran.code == 2
    assert "cannot reach a scheduler there" in ran.err


@pytest.mark.slow
def test_a_scheduler_that_accepts_and_stays_silent(good, monkeypatch):
    monkeypatch.setattr("harness.execution.cluster.connection.CONNECT_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ran = good.run("judge", "sum", RIGHT, "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}")
    assert ran.code == 2
    assert "cannot reach a scheduler there: no answer in 1 s" in ran.err


@pytest.mark.slow
def test_a_scheduler_that_falls_silent(good, cluster, monkeypatch):
    monkeypatch.setattr("harness.execution.cluster.client.WORKERLESS_SECONDS", 1)
    monkeypatch.setattr("harness.execution.cluster.client._ANSWER_SECONDS", 0.5)
    with Store(good.folder / "cache") as store, DaskBackend(cluster.address, store, 1) as backend:
        cluster.scheduler.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(harness.JudgeError, match="silent or workerless for 1 s"):
                backend.submit(None).result(timeout=60)
        finally:
            cluster.scheduler.send_signal(signal.SIGCONT)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_certificate_of_another_authority_is_named(good):
    for name in ("ours", "other"):  # Each is its own authority, and has its key in the same file.
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
        command += f" -days 1 -subj /CN={name} -keyout {name}.pem -out {name}.pem"
        subprocess.run(command.split(), check=True, capture_output=True)
    options = ["--protocol", "tls", "--tls-ca-file", "ours.pem", "--tls-cert", "ours.pem"]
    with scheduler(good.folder, *options) as (_, address):
        for authority, own, words in [
            ("other.pem", "ours.pem", "TLS__CA_FILE must name the authority that signed it"),
            ("ours.pem", "other.pem", "TLS__CLIENT__CERT must be signed by the cluster's"),
            (RIGHT, "ours.pem", "TLS__CA_FILE holds no certificate"),
            ("ours.pem", RIGHT, "are not a certificate and its key"),
        ]:
            files = {"ca-file": authority, "client.cert": own}
            with settings.set({f"distributed.comm.tls.{key}": files[key] for key in files}):
                ran = good.run("judge", "sum", RIGHT, "--scheduler", address)
            assert ran.code == 2
            assert words in " ".join(ran.err.split())


def test_tls_without_certificates_names_the_setting(good):
    ran = good.run("judge", "sum", RIGHT, "--scheduler", "tls://127.0.0.1:1")
    assert ran.code == 2
    assert "TLS__CA_FILE is not set" in ran.err
