"""A bench on which tests write sources, then build and run them in a real sandbox."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from harness.languages import Build, build, gather
from harness.model.limits import MIB
from harness.sandbox import Bounds, Measurement, Sandbox
from harness.store import Store, default_folder
from tests.languages.installed import needed

MEMORY_BYTES = 256 * MIB


@dataclass
class Ran:
    measurement: Measurement
    output: str
    out_of_memory: bool
    report: str


@dataclass
class Bench:
    folder: Path
    store: Store
    sandbox: Sandbox

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def build(self, language, name, content, **options):
        language = needed(language) if isinstance(language, str) else language
        program = gather(self.write(name, content), language, self.store, **options)
        return build(program, self.store, self.sandbox)

    def run(self, built: Build, given="", **options):
        bounds = Bounds(20_000, 60_000, MEMORY_BYTES, MIB)
        stdin = self.store.path(self.store.add_bytes(given.encode()))
        measurement = self.sandbox.run(built.request(bounds, stdin=stdin, **options))
        return Ran(
            measurement,
            self.sandbox.stdout.read_text(encoding="utf-8").strip(),
            built.out_of_memory(measurement, MEMORY_BYTES),
            built.crash_report(measurement),
        )

    def output(self, built, given="", **options):
        ran = self.run(built, given, **options)
        assert ran.measurement.exit_code == 0, ran.report
        return ran.output


@pytest.fixture
def store():
    with Store(default_folder()) as store:
        yield store


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def bench(tmp_path, store, sandbox):
    return Bench(tmp_path, store, sandbox)
