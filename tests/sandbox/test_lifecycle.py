"""Starting, failing and clearing up: nothing survives, and no fault is blamed on the program."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import platformdirs
import psutil
import pytest

import harness
from harness.model.errors import Cancelled, JudgeError
from harness.sandbox import Sandbox, Stop

pytestmark = pytest.mark.needs("memory watch")


def test_children_do_not_survive_a_run(any_sandbox, make, survivors, tmp_path):
    result = any_sandbox.run(make.subject("leave-children", 5, tmp_path))
    assert (result.exit_code, result.stopped) == (0, None)
    assert not survivors(tmp_path)


HARNESS = """
import sys
from harness.sandbox import *
with Sandbox() as sandbox:
    sandbox.run(Request(tuple(sys.argv[1].split("|")), Bounds(9000, 30_000, 1 << 27, 1 << 20)))
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_survives_the_harness(subject, survivors, eventually, tmp_path, ending):
    with subprocess.Popen(
        [sys.executable, "-c", HARNESS, f"{subject}|stay-with-children|3|{tmp_path}"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        eventually(lambda: len(survivors(tmp_path)) == 4)
        descendants = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, ending)

    def is_gone(each):
        try:
            return each.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(is_gone, descendants)))
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("name", ["KILL", "STOP", "TERM"])
@pytest.mark.parametrize("disabled", ["", "launcher"], ids=["launcher", "supervisor"])
def test_a_run_that_ends_its_parent_harms_no_other(
    monkeypatch, make, subject, survivors, tmp_path, name, disabled
):
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", f"landlock,seccomp,{disabled}")
    script = f'"$1" leave-children 2 "$2"; kill -{name} $PPID; sleep 30'
    with Sandbox() as sandbox:
        with pytest.raises(JudgeError, match="supervisor"):
            sandbox.run(make.shell(script, subject, tmp_path))
        assert not survivors(tmp_path)
        assert sandbox.run(make.shell("exit 5")).exit_code == 5
    assert not sandbox.scratch.parent.exists()


def test_cancel(make, survivors, eventually, tmp_path):
    request = make.subject("stay-with-children", 1, tmp_path)
    with Sandbox() as sandbox, ThreadPoolExecutor(1) as pool:
        running = pool.submit(sandbox.run, request)
        eventually(lambda: survivors(tmp_path))
        sandbox.cancel()
        with pytest.raises(Cancelled):
            running.result()
        assert not survivors(tmp_path)
        with pytest.raises(Cancelled):
            sandbox.run(request)
    assert not sandbox.scratch.parent.exists()


def test_a_sandbox_outlives_the_thread_that_started_it(make):
    with Sandbox() as sandbox:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(sandbox.run, make.shell("echo a")).result()
        assert sandbox.stdout.read_text() == "a\n"
        assert sandbox.run(make.shell("exit 4")).exit_code == 4


MESS = """
import os
top = os.getcwd()
os.symlink(os.sys.argv[1], "link")
os.mkdir("locked"); open("locked/file", "w"); os.chmod("locked", 0)
for _ in range(1100): os.mkdir("d" * 50); os.chdir("d" * 50)
os.chmod(top, 0)
"""


def test_any_scratch_folder_is_cleaned(make, tmp_path):
    (tmp_path / "kept").touch()
    with Sandbox() as sandbox:
        assert sandbox.run(make.python(MESS, tmp_path)).stopped is Stop.OUTPUT  # too deep
        assert sandbox.run(make.shell("ls -A; mkdir -m 0 locked")).stopped is None
        assert sandbox.stdout.read_text() == ""
    assert not sandbox.scratch.parent.exists()
    assert os.listdir(tmp_path) == ["kept"]


def test_produced_gives_only_regular_files(sandbox, make, tmp_path):
    (tmp_path / "answer").touch()
    script = 'mkdir d; echo x >d/out; ln -s "$1/answer" link; ln -s "$1" via; mkfifo pipe'
    assert sandbox.run(make.shell(script, tmp_path)).exit_code == 0
    assert sandbox.produced("d/out").read_text() == "x\n"
    for name in ("link", "via/answer", "pipe", "d", "absent", "../stdout", "", tmp_path / "answer"):
        assert sandbox.produced(str(name)) is None


@pytest.mark.parametrize(
    ("content", "mode", "reason"),
    [(None, 0, "No such file"), (b"text", 0o644, "denied"), (b"\0junk", 0o755, "format")],
)
def test_a_program_that_cannot_start(any_sandbox, make, tmp_path, content, mode, reason):
    program = tmp_path / "program"
    if content:
        program.write_bytes(content)
        program.chmod(mode)
    result = any_sandbox.run(make.command(program))
    assert result.exit_code == 127
    assert reason in result.start_error
    assert result.stderr_head.decode().startswith(f"cannot start {program}: ")
    assert any_sandbox.run(make.shell("exit 127")).start_error is None


def test_bad_requests_are_the_harnesss_fault(sandbox, make, tmp_path):
    for request, words in [
        (make.shell("cat", stdin=tmp_path / "absent"), "absent: No such file"),
        (make.shell("cat", stdin=tmp_path), "is a folder"),
        (make.shell("cat", files={"a": tmp_path / "absent"}), "No such file.*absent"),
        (make.shell("cat", files={"../a": tmp_path}), "inside the scratch"),
        (make.command("cat"), "absolute path"),
        (make.shell("a\0b"), "NUL"),
    ]:
        with pytest.raises(JudgeError, match=words):
            sandbox.run(request)
    assert sandbox.run(make.shell("true")).exit_code == 0


def test_awkward_names(make, tmp_path, monkeypatch):
    name = os.fsdecode(b"-a b'\"$x \xc3\xa9\xff")
    folder = tmp_path / name
    folder.mkdir()
    shutil.copy("/bin/sh", folder / "sh")
    (folder / name).write_text("x")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    request = make.command(
        *(folder / "sh", "-c", 'cat - "./$0" "$1"; printf %s "$V"', name, folder / name),
        stdin=folder / name,
        readable=(folder / name,),
        files={name: folder / name},
        env={"V": name},
    )
    with Sandbox() as sandbox:
        assert sandbox.run(request).exit_code == 0
        assert sandbox.stdout.read_bytes() == b"xxx" + os.fsencode(name)


def test_runs_leak_no_descriptors(sandbox, make, eventually):
    plan = sandbox.plan(make.shell("read code; exit $code"))
    sandbox.run_quickly(plan, [b"0"])
    supervisor = psutil.Process(sandbox._connection._process.pid)
    ours = [psutil.Process(), supervisor, *supervisor.children()]
    before = sum(each.num_fds() for each in ours)
    for _ in range(20):
        sandbox.run(make.shell("touch a; chmod 600 a; sleep 9 &", readable=(Path("/bin"),)))
        sandbox.run_quickly(plan, [b"0", b"0", b"0", b"1"])
    eventually(lambda: sum(each.num_fds() for each in ours) <= before)
    assert supervisor.children(recursive=True) == ours[2:]


def test_without_proc_the_kernels_own_figures_serve(monkeypatch, make):
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", "proc,landlock,seccomp,launcher")
    with Sandbox() as sandbox:
        assert sandbox.run(make.subject("touch", 40, memory_bytes=32 << 20)).stopped is Stop.MEMORY
        assert sandbox.run(make.command("/bin/sleep", 30, wall_ms=50)).stopped is Stop.WALL


FULL_DISK = """
from harness.model.errors import JudgeError
from harness.sandbox import *
bounds = Bounds(9000, 9000, 1 << 27, 1 << 24)
for script in ("yes", "yes >file; echo short", "yes >file; rm file; exit 1", "echo fits"):
    with Sandbox() as sandbox:
        try:
            print(sandbox.run(Request(("/bin/sh", "-c", script), bounds)).exit_code)
        except JudgeError as error:
            print(error)
"""


def test_a_full_disk_is_never_the_programs_fault(tmp_path):
    """The small disk is mounted in a namespace of the test's own, and goes with it."""
    mount = 'mount -t tmpfs -o size=1m none "$TMPDIR" && exec "$@"'
    command = ["unshare", "-rm", "sh", "-c", mount, "sh"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    if not shutil.which("unshare") or subprocess.run([*command, "true"], env=env).returncode:
        pytest.skip("cannot mount a small disk")
    lines = subprocess.check_output([*command, sys.executable, "-c", FULL_DISK], env=env, text=True)
    full = f"cannot write a run's files in {tmp_path}: No space left on device"
    assert lines.splitlines() == [full, full, full, "0"]


AS_NOBODY = """
import sys
from harness.sandbox import *
print(sum(each.active for each in protections()))
with Sandbox() as sandbox:
    for script in sys.argv[1:]:
        result = sandbox.run(Request(("/bin/sh", "-c", script), Bounds(9000, 9000, 1 << 25, 99, 9)))
        print(result.stopped.name if result.stopped else result.exit_code)
"""


@pytest.mark.needs("files", "process count")
@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run as an ordinary user")
def test_as_an_ordinary_user():
    check = [
        "/usr/bin/python3",
        "-c",
        f"import sys; exit(sys.version_info[:2] != {sys.version_info[:2]})",
    ]
    if not os.path.exists(check[0]) or subprocess.run(check).returncode:
        pytest.skip("the system's Python is of another version, so it cannot load our msgspec")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        for package in ("model", "sandbox", "store"):
            shutil.copytree(Path(harness.__file__).parent / package, home / "harness" / package)
        for module in (msgspec, platformdirs):
            shutil.copytree(Path(module.__file__).parent, home / module.__name__)
        (home / "answer").write_text("42")
        for path in (home, *home.rglob("*")):
            os.chown(path, 65534, 65534)
        expected = {
            "echo x >/dev/stdout": "0",
            f"cat {home}/answer": "1",
            f"chmod 777 {home}/answer": "1",
            "kill -0 $PPID": "1",
            "mkdir -p a/b; touch a/b/c; chmod 0 a/b a .": "0",
            'test -z "$(ls -A)"': "0",
            "yes": "OUTPUT",
            "head -c 200000000 /dev/zero | tail": "MEMORY",
            "for i in $(seq 20); do sleep 9 & done": "PROCESSES",
        }
        output = subprocess.check_output(
            ["/usr/bin/python3", "-Bc", AS_NOBODY, *expected],
            cwd=home,
            env={
                "TMPDIR": name,
                "LC_ALL": "C",
                "PATH": "/usr/bin:/bin",
                "XDG_CACHE_HOME": f"{name}/harness",
            },
            user=65534,
            group=65534,
            extra_groups=[],
            text=True,
        )
        assert output.split() == ["6", *expected.values()]
        assert sorted(os.listdir(home)) == ["answer", "harness", "msgspec", "platformdirs"]


def test_each_run_gets_its_own_arguments(sandbox, make):
    for word in ["a", "b", "a", *(letter * 30_000 for letter in "cdef"), "a", ""]:
        sandbox.run(make.shell('printf %s "$1$V"', word, env={"V": word[:1]}))
        assert sandbox.stdout.read_text() == word + word[:1]


FAILED_STEP = """
from harness.sandbox.launcher_build import launcher_program
from harness.sandbox.supervisor.confine import Setup
from harness.sandbox.supervisor.forker import Forker
from harness.sandbox.supervisor.launcher import Launcher
forker = Forker(None, listen=False)
for starter in (forker, Launcher(launcher_program(), forker, 0, bell=2)):
    try:
        starter.start(Setup([b"/bin/echo", b"ran"], [], b"/absent", b""), (0, 1, 2), None)
    except OSError as error:
        print(error.strerror)
"""


@pytest.mark.needs("process count")
@pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")
def test_a_program_never_starts_half_confined():
    output = subprocess.check_output([sys.executable, "-c", FAILED_STEP], text=True)
    assert output == "cannot confine a run: No such file or directory\n" * 2
