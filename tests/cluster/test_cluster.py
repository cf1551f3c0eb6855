"""A real scheduler and worker processes on loopback, each worker with a cache of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import harness
from tests.support import FIRST_THREE, RIGHT, eventually, finished, read

distributed = pytest.importorskip("distributed")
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


class Cluster:
    def __init__(self, folder, exits):
        self.folder = folder
        file = folder / "scheduler.json"
        exits.enter_context(dask("scheduler", "--port", "0", "--scheduler-file", file, cwd=folder))
        eventually(lambda: file.exists() and read(file).rstrip().endswith("}"), 120)
        self.address = json.loads(read(file))["address"]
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


def test_a_worker_killed_mid_run_changes_no_result(good, own_cache, cluster):
    good.edit("count=2", "count=8")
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


def test_a_worker_without_the_compiler_is_named(good, cluster):
    good.write({"languages.yaml": "cpp: {compiler: no-such-compiler}", "a.cpp": ""})
    ran = good.run("judge", "sum", "a.cpp", "--scheduler", cluster.address)
    assert ran.code == 2
    assert "no-such-compiler" in ran.err
    assert "on the worker first" in ran.err


def test_another_version_is_refused(good, cluster, tmp_path):
    shutil.copytree(ROOT / "harness", tmp_path / "other" / "harness")
    with open(tmp_path / "other" / "harness" / "__init__.py", "a") as file:
        file.write("# changed\n")
    with cluster.worker("older", PYTHONPATH=str(tmp_path / "other")):
        ran = good.run("judge", "sum", RIGHT, "--scheduler", cluster.address)
    assert ran.code == 2
    assert "the worker older has another version of harness" in ran.err


def test_an_unreachable_scheduler(good, monkeypatch):
    monkeypatch.setattr("harness.execution.cluster.client.CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = good.run("judge", "sum", RIGHT, "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}")
    assert ran.code == 2
    assert "cannot reach a scheduler there" in ran.err


def test_tls_without_certificates_names_the_setting(good):
    ran = good.run("judge", "sum", RIGHT, "--scheduler", "tls://127.0.0.1:1")
    assert ran.code == 2
    assert "TLS__CA_FILE is not set" in ran.err
