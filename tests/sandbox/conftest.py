"""Real programs to run, and short ways to run them."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from harness.sandbox import Bounds, Request, Sandbox, protections

BOUNDS = Bounds(cpu_ms=10_000, wall_ms=10_000, memory_bytes=128 << 20, output_bytes=1 << 20)


@pytest.fixture(autouse=True)
def _skip_without_protection(request):
    for marker in request.node.iter_markers("needs"):
        for protection in protections():
            if protection.name in marker.args and not protection.active:
                pytest.skip(protection.detail)


class Requests:
    """Makes requests. Keywords are fields of either Bounds or Request."""

    def __init__(self, find_subject):
        self._find_subject = find_subject

    def command(self, *argv, **fields):
        bounds = {name: fields.pop(name) for name in list(fields) if hasattr(BOUNDS, name)}
        return Request(tuple(map(str, argv)), replace(BOUNDS, **bounds), **fields)

    def shell(self, script, *arguments, **fields):
        return self.command("/bin/sh", "-c", script, "sh", *arguments, **fields)

    def python(self, code, *arguments, readable=(), site=False, **fields):
        readable = (Path(sys.base_prefix), Path(sys.prefix), *readable)
        flags = "-Ic" if site else "-ISc"
        return self.command(sys.executable, flags, code, *arguments, readable=readable, **fields)

    def subject(self, *arguments, **fields):
        """One of the behaviours in subject.c."""
        return self.command(self._find_subject(), *arguments, **fields)


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    if not shutil.which("gcc"):
        pytest.skip("gcc is not installed")
    program = tmp_path_factory.mktemp("subject") / "subject"
    source = Path(__file__).with_name("subject.c")
    subprocess.run(["gcc", "-pthread", source, "-o", program], check=True)
    return program


@pytest.fixture
def make(request):
    return Requests(lambda: request.getfixturevalue("subject"))


@pytest.fixture(scope="module", params=["", "launcher"], ids=["launcher", "fork"])
def shared_sandbox(request):
    with Sandbox() as shared:
        yield request.param, shared


@pytest.fixture
def sandbox(shared_sandbox, monkeypatch):
    """Shared, so that every test also shows that earlier runs left it fit for use."""
    disabled, shared = shared_sandbox
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", disabled)
    return shared


@pytest.fixture(params=["", "landlock4", "notify", "launcher", "landlock,seccomp,launcher"])
def any_sandbox(request, monkeypatch):
    """A sandbox on each kind of machine, from the newest kernel to one with no protection."""
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", request.param)
    with Sandbox() as each:
        yield each


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture
def survivors():
    """The live processes that have a word among their arguments."""

    def find(word):
        processes = psutil.process_iter(["cmdline"])
        return [each for each in processes if str(word) in (each.info["cmdline"] or ())]

    return find
