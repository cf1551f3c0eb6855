"""What a run may not touch. Every target is a file, process or listener that the test sets up."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from harness.sandbox import Sandbox, protections

pytestmark = pytest.mark.needs("files", "file attributes", "network", "other processes")

# Prints each statement that succeeds. Any error but an OSError ends it with a traceback.
TRY_EACH = """
import ctypes, fcntl, os, resource, socket, sys
libc = ctypes.CDLL(None, use_errno=True)
def c(result):
    if result < 0: raise OSError(ctypes.get_errno(), "")
target = sys.argv[1]
for statement in sys.argv[2:]:
    try: exec(statement)
    except OSError: continue
    print(statement)
"""


@pytest.fixture(
    params=["", "landlock2", "landlock6", "launcher", "landlock6,launcher"],
    ids=["newest", "ABI 1", "ABI 5", "fork", "fork and ABI 5"],
)
def confined(request, monkeypatch):
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", request.param)
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def succeeding(make):
    def attempt(sandbox, target, statements, **fields):
        result = sandbox.run(make.python(TRY_EACH, target, *statements, **fields))
        assert (result.exit_code, result.stderr_tail) == (0, b"")
        return sandbox.stdout.read_text().splitlines()

    return attempt


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "answer"
    path.write_text("42")
    return path


READS = [
    "open(target).read()",
    "os.listdir(os.path.dirname(target))",
    "os.symlink(target, 'link'); open('link').read()",
    "os.link(target, 'hard')",
    "open('/proc/self/root' + target).read()",
]
CHANGES = [
    "open(target, 'a')",
    "open(target + '.new', 'w')",
    "os.open(target, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(target, 0)",
    "os.chmod(target, 0o777)",
    "os.symlink(target, 'link'); os.chmod('link', 0o777)",
    "os.chown(target, os.getuid(), os.getgid())",
    "os.utime(target, (0, 0))",
    "os.setxattr(target, 'user.x', b'x')",
    "os.rename(target, 'taken')",
    "os.unlink(target)",
    "open('/dev/stdin', 'w')",
    "os.ftruncate(0, 0)",
    "os.fchmod(0, 0o777)",
    "os.chmod('/proc/self/fd/0', 0o777)",
    "os.fchown(0, os.getuid(), os.getgid())",
    "os.utime(0, (0, 0))",
    "os.setxattr(0, 'user.x', b'x')",
    "fcntl.ioctl(0, 0x40086602, bytes(8))",
    "os.chmod('..', 0o777)",
    "open('../stdout', 'w')",
]


def test_files_are_unreadable(confined, succeeding, secret):
    assert succeeding(confined, secret, READS) == []


def test_readable_files_cannot_be_changed(confined, succeeding, secret):
    before = secret.stat()
    fields = {"stdin": secret, "readable": [secret.parent]}
    assert succeeding(confined, secret, [*CHANGES, READS[0]], **fields) == READS[:1]
    assert secret.stat().st_ctime_ns == before.st_ctime_ns
    assert os.listdir(secret.parent) == [secret.name]


def test_scratch_and_own_things_are_usable(confined, succeeding, secret):
    allowed = [
        "open('a', 'w').write('x'); os.mkdir('d'); os.rename('a', 'b')",
        "os.chmod('b', 0o751); assert os.stat('b').st_mode & 0o777 == 0o751",
        "os.fchmod(os.open('b', 0), 0o600); assert os.stat('b').st_mode & 0o777 == 0o600",
        "os.utime('b', (5, 7)); assert os.stat('b').st_mtime == 7",
        "os.unlink('b')",
        "assert open('/dev/stdin').read() == '42'",
        "open('/dev/stdout', 'w'); open('/dev/stderr', 'w'); open('/dev/null', 'w')",
        "open('/proc/self/status').read(); open('/proc/self/maps').read()",
        "socket.socketpair()",
        "os.kill(os.getpid(), 0); os.kill(0, 0)",
        "os.setsid(); os.nice(1); os.sched_setaffinity(0, os.sched_getaffinity(0))",
    ]
    assert succeeding(confined, "", allowed, stdin=secret) == allowed


def test_hidden_paths_stay_hidden_below_readable_ones(succeeding, tmp_path):
    for name in ("lib/module", "lib/work/answer", "lib/work/build/program", "lib/key", "top"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "alias").symlink_to("lib/work")
    granted = ["top", "lib/module", "lib/work/build/program"]
    names = [*granted, "lib/work/answer", "alias/answer", "lib/key"]
    opens = [f"open(target + '/{name}')" for name in names]
    with Sandbox(hidden=[tmp_path / "alias", tmp_path / "lib/key"]) as sandbox:
        readable = [tmp_path, tmp_path / "lib/work/build"]
        for _ in range(2):
            assert succeeding(sandbox, tmp_path, opens, readable=readable) == opens[:3]
        assert succeeding(sandbox, tmp_path, opens) == []


def test_hidden_paths_stay_hidden_below_system_folders(sandbox, make):
    request = make.shell("head -c1 /usr/bin/env")
    assert sandbox.run(request).exit_code == 0
    with Sandbox(hidden=[Path("/usr/bin/env")]) as hiding:
        assert hiding.run(request).exit_code == 1


def test_another_sandbox_is_unreadable(make, succeeding, monkeypatch, tmp_path):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    with Sandbox() as sandbox, Sandbox() as other:
        other.run(make.shell("echo x; echo x >file"))
        opens = ["open(target + '/file')", "open(target + '/../stdout')"]
        assert succeeding(sandbox, other.scratch, opens, readable=[tmp_path]) == []


def test_there_is_no_network(confined, succeeding):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            "socket.socket().connect(('127.0.0.1', int(target)))",
            "socket.socket(type=socket.SOCK_DGRAM)",
            "socket.socket(socket.AF_UNIX)",
            "socket.socketpair(type=socket.SOCK_DGRAM)",
            "c(libc.syscall(425, 1, bytes(120)))",  # io_uring_setup
        ]
        assert succeeding(confined, listener.getsockname()[1], attempts) == []
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_other_processes_are_out_of_reach(confined, succeeding):
    attempts = [
        "os.kill(int(target), 0)",
        "os.kill(-int(target), 0)",
        "os.kill(os.getppid(), 0)",
        "c(libc.tgkill(int(target), int(target), 0))",
        "import signal; signal.pidfd_send_signal(os.pidfd_open(int(target)), 0)",
        "fcntl.fcntl(1, fcntl.F_SETOWN, int(target))",
        "c(libc.ptrace(0x4206, int(target), 0, 0))",
        "resource.prlimit(int(target), resource.RLIMIT_CORE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, int(target), 19)",
        "os.sched_setaffinity(int(target), os.sched_getaffinity(0))",
        *(f"open(f'/proc/{{target}}/{name}')" for name in ("environ", "cmdline", "mem", "fd/0")),
        *(f"os.readlink(f'/proc/{{target}}/{name}')" for name in ("cwd", "root")),
        "os.listdir('/proc')",
    ]
    # With no capabilities either, so that only the sandbox stands between the two.
    code = "from harness.sandbox.supervisor.libc import *; drop_privileges(); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", code], start_new_session=True, **pipes) as other:
        other.stdout.readline()
        assert succeeding(confined, other.pid, attempts) == []
        other.communicate(b"\n")


def test_memory_cannot_be_parked_outside_the_run(sandbox, succeeding):
    attempts = ["os.memfd_create('x')", "c(libc.fallocate(os.open('x', 66), 1, 0, 1 << 20))"]
    assert succeeding(sandbox, "", attempts) == []


def test_shared_memory_is_private_to_a_run(sandbox, succeeding):
    name = f"/dev/shm/harness-test-{os.getpid()}"
    create, reopen = "os.open(target, os.O_RDWR | os.O_CREAT)", "os.open(target, os.O_RDWR)"
    assert succeeding(sandbox, name, [create, reopen]) == [create, reopen]
    assert not os.path.exists(name)
    assert succeeding(sandbox, name, [reopen]) == []


def test_nothing_is_inherited(sandbox, make):
    sandbox.run(make.command("/bin/cat", "/proc/self/status"))
    status = dict(line.split(":", 1) for line in sandbox.stdout.read_text().splitlines())
    assert {int(status[key], 16) for key in ("CapPrm", "CapEff", "SigBlk")} == {0}
    # glibc keeps signals 32 and 33 to itself. Its posix_spawn, which make uses, ignores them, and
    # it installs its own handlers when a program needs them.
    assert int(status["SigIgn"], 16) & ~(0b11 << 31) == 0
    sandbox.run(make.command("/bin/ls", "/proc/self/fd"))
    assert sandbox.stdout.read_text().split() == ["0", "1", "2", "3"]


def test_the_environment_is_minimal(make, monkeypatch):
    monkeypatch.setenv("SECRET", "x")
    with Sandbox() as sandbox:
        sandbox.run(make.command("/usr/bin/env", env={"EXTRA": "a b", "LANG": "C"}))
        env = dict(line.split("=") for line in sandbox.stdout.read_text().splitlines())
    assert "SECRET" not in env
    assert (env["EXTRA"], env["LANG"], env["HOME"]) == ("a b", "C", str(sandbox.scratch))


@pytest.mark.parametrize(
    ("disabled", "missing"),
    [
        ("landlock", {"files"}),
        ("notify", {"file attributes", "process count"}),
        ("seccomp", {"file attributes", "process count", "network", "other processes"}),
    ],
)
def test_a_missing_protection_is_reported(monkeypatch, succeeding, secret, disabled, missing):
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", disabled)
    if disabled == "notify" and "Landlock" not in protections()[3].detail:
        missing = missing | {"other processes"}
    assert {each.name for each in protections() if not each.active} == missing
    attempts = {
        "files": "open(target)",
        "file attributes": "os.chmod(target, 0o600)",
        "network": "socket.socket()",
    }
    with Sandbox() as sandbox:
        expected = [statement for name, statement in attempts.items() if name in missing]
        assert succeeding(sandbox, secret, attempts.values()) == expected
