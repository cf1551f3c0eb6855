"""The C launcher: its build, its place in the cache, and its work under the sanitizers."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from harness.model.errors import JudgeError
from harness.sandbox import Sandbox, Stop, converse, launcher_build, protections
from harness.store import Store
from tests.sandbox.test_series import check_a_series, run_all

pytestmark = [
    pytest.mark.needs("process count"),
    pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed"),
]

ASK = """
from harness.sandbox import *
with Sandbox() as sandbox:
    run = sandbox.run(Request(("/bin/sh", "-c", "exit 7"), Bounds(9000, 9000, 1 << 27, 99)))
    print(run.exit_code, sandbox.has_launcher())
"""


def in_new_process(*before, **env):
    command = [*before, sys.executable, "-c", ASK]
    return subprocess.check_output(command, env=os.environ | env, text=True).strip()


@pytest.fixture
def compiler(tmp_path, own_cache):
    """Makes a `cc` of these shell lines, and gives a PATH that holds nothing else."""

    def make(lines):
        script = tmp_path / "bin/cc"
        script.parent.mkdir()
        script.write_text(f"#!/bin/sh\nexport PATH='{os.environ['PATH']}'\n{lines}\n")
        script.chmod(0o755)
        return str(script.parent)

    return make


def test_it_is_built_once_and_again_when_damaged(compiler, own_cache, tmp_path):
    path = compiler(f'echo >>{tmp_path}/builds; exec gcc "$@"')
    for _ in range(2):
        assert in_new_process(PATH=path) == "7 True"
    assert (tmp_path / "builds").read_text() == "\n"
    (program,) = own_cache.rglob("launcher")
    program.unlink()
    shutil.copy("/bin/true", program)
    assert in_new_process(PATH=path) == "7 True"
    assert (tmp_path / "builds").read_text() == "\n\n"


def test_several_commands_build_it_at_once(own_cache):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: in_new_process(), range(3))) == ["7 True"] * 3
    assert len(list(own_cache.rglob("launcher"))) == 1


@pytest.mark.parametrize(
    "lines", ["exit 1", "exit 0", "echo junk >launcher", "cp /bin/true launcher"]
)
def test_with_a_broken_compiler_fork_serves(compiler, lines):
    assert in_new_process(PATH=compiler(lines)) == "7 False"


def test_with_no_compiler_fork_serves_and_a_relative_one_is_not_run(
    compiler, tmp_path, monkeypatch
):
    monkeypatch.chdir(compiler(f'touch {tmp_path}/ran; exec gcc "$@"'))
    assert in_new_process(PATH=".:") == "7 False"
    assert not (tmp_path / "ran").exists()


def test_fork_has_the_same_protections(monkeypatch):
    with_launcher = protections()
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", "launcher")
    assert protections() == with_launcher


@pytest.mark.parametrize(("disabled", "words"), [("", "the C launcher"), ("launcher", "fork")])
def test_doctor_says_which_is_in_use(space, monkeypatch, disabled, words):
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", disabled)
    monkeypatch.setattr("harness.session.session.Session.languages", ())
    assert f"start  by {words}" in space.run("doctor").out


@pytest.mark.parametrize(("option", "expected"), [("noexec", "7 True"), ("ro", "7 False")])
def test_a_cache_on_a_restricted_disk(own_cache, option, expected):
    """The disk is mounted in a namespace of the test's own, and goes with it."""
    own_cache.mkdir()
    mount = f'mount -t tmpfs -o size=1m,{option} none "$HARNESS_CACHE_DIR" && exec "$@"'
    command = ["unshare", "-rm", "sh", "-c", mount, "sh"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("cannot mount a small disk")
    assert in_new_process(*command) == expected


@pytest.mark.needs("files")
def test_no_run_can_change_it_and_a_command_outlasts_a_clean(own_cache, monkeypatch, make):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{own_cache}")  # so that it is built anew
    with Sandbox() as sandbox:
        assert sandbox.has_launcher()
        (program,) = own_cache.rglob("launcher")
        script = 'echo >>"$1" || rm -f "$1" || echo >>/proc/$PPID/exe || exit 9'
        assert sandbox.run(make.shell(script, program, readable=(own_cache,))).exit_code == 9
    with Store(own_cache) as store:
        os.utime(program.parents[1], (0, 0))
        store.clear()
    assert not program.exists()
    with Sandbox() as sandbox:
        assert sandbox.has_launcher()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_losing_the_launcher_is_a_judge_error(make, survivors, eventually, tmp_path, ending):
    with Sandbox() as sandbox, ThreadPoolExecutor(1) as pool:
        running = pool.submit(sandbox.run, make.subject("stay-with-children", 2, tmp_path))
        eventually(lambda: len(survivors(tmp_path)) == 3)
        (launcher,) = psutil.Process(sandbox._connection._process.pid).children()
        launcher.send_signal(ending)
        with pytest.raises(JudgeError, match="launcher"):
            running.result()
        assert not survivors(tmp_path)
        assert sandbox.run(make.shell("exit 5")).exit_code == 5


def test_under_the_sanitizers_with_warnings_as_errors(make, monkeypatch, tmp_path):
    """Every kind of order. A report ends the launcher, which fails the run."""
    options = tmp_path / "options.c"
    options.write_text(
        "".join(
            f'const char *__{name}_default_options(void) {{ return "log_path={tmp_path}/report"; }}\n'
            for name in ("asan", "ubsan")
        )
    )
    flags = "-std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -O1 -g"
    flags += " -fsanitize=address,undefined -fno-sanitize-recover=all"
    program = tmp_path / "launcher"
    subprocess.run(
        ["gcc", *flags.split(), launcher_build.SOURCE, options, "-o", program], check=True
    )
    monkeypatch.setattr("harness.sandbox.connection.launcher_program", program.read_bytes)
    try:
        for disabled in ("", "landlock,seccomp"):
            monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", disabled)
            with Sandbox() as sandbox, Sandbox() as other:
                assert sandbox.has_launcher()
                give_every_order(sandbox, other, make)
    finally:
        assert [report.read_text() for report in tmp_path.glob("report*")] == []


def give_every_order(sandbox, other, make):
    words = ["", "a b", *["x" * 100_000] * 5, *map(str, range(3000))]
    sandbox.run(make.shell('printf "%s\\n" "$@" "$V"', *words, env={"V": "v"}))
    assert sandbox.stdout.read_text().splitlines() == [*words, "v"]
    assert "No such file" in sandbox.run(make.command("/absent")).start_error
    assert "too long" in sandbox.run(make.shell("", "x" * 200_000)).start_error
    assert sandbox.run(make.subject("abort")).signal == signal.SIGABRT
    assert sandbox.run(make.subject("leave-children", 5)).exit_code == 0
    assert sandbox.run(make.subject("spin-orphans", 20_000, cpu_ms=50)).stopped is Stop.CPU
    assert sandbox.run(make.subject("double", 8)).stopped is Stop.PROCESSES
    assert sandbox.run(make.subject("touch", 60)).memory_kib > 60 << 10
    dialogue = converse((sandbox, make.command("/bin/cat")), (other, make.subject("ask", 9)))
    assert dialogue.interactor.exit_code == 42

    inputs = [str(number) * (number % 5) ** 8 for number in range(60)]
    runs = run_all(sandbox, make.command("/bin/cat"), inputs)
    assert [run.output.decode() for run in runs] == inputs
    check_a_series(sandbox, make)
