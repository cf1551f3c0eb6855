"""Generating 100 small tests with answers beside `bt generate`, both at -j 2.

Both write the answers with the same C++ solution. BAPCtools gets a Python generator script and a
small C++ validator. Ours gets a recipe, and for comparison the same script. A cold run has no
cache and no output folder, so it compiles too.
"""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import BRIEF_FACTOR, HARNESS, PROGRAMS, Row, command_ms, in_turn
from peers import BT

_CONFIG = """\
version: 1
limits: {time: 1s, memory: 256MiB}
input: |
  n m
  a[n][m]
constraints: |
  1 <= n, m <= 8
  -9 <= a <= 9
reference: fast.cpp
subtasks:
  - name: all
    points: 100
    tests:
      - %s
"""
_SOURCES = {
    "recipe": "random count=100",
    "script": "{run: 'generator.py {seed}', count: 100}",
}
_PACKAGE = {
    "problem.yaml": """\
problem_format_version: 2025-09
name: Grid
uuid: 5b0c1c52-6a3e-4d0b-9d55-0f6f2d1f7a10
limits: {time_limit: 1.0}
""",
    "generators/generators.yaml": """\
solution: /submissions/accepted/fast.cpp
version: 2025-12
data:
  sample: {data: []}
  secret:
    data:
      - grid: {generate: 'generator.cpy {seed}', count: 100}
""",
    "statement/problem.en.tex": "\\problemname{Grid}\n",
}
_COPIES = {
    "generator.py": "generators/generator.cpy",  # for CPython, which starts sooner than PyPy
    "fast.cpp": "submissions/accepted/fast.cpp",
    "validator.cpp": "input_validators/validator.cpp",
}


def generate(scratch: Path, rounds: int) -> Iterator[Row]:
    package = scratch / "grid"
    for name, text in _PACKAGE.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(text)
    for name, copy in _COPIES.items():
        (package / copy).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROGRAMS / name, package / copy)
        shutil.copy(PROGRAMS / name, scratch)
    for name, line in _SOURCES.items():
        (scratch / f"{name}.yaml").write_text(_CONFIG % line)

    def ours(name: str, cold: bool) -> float:
        cache = f"HARNESS_CACHE_DIR={scratch / f'{name}-cache'}"
        if cold:
            command_ms("env", cache, HARNESS, "clean", cwd=scratch)
            shutil.rmtree(scratch / name, ignore_errors=True)
        options = "--out", name, "-j", 2, "--require-sandbox"
        ms = command_ms("env", cache, HARNESS, "generate", f"{name}.yaml", *options, cwd=scratch)
        return _with_answers(scratch / name, ms)

    def theirs(cold: bool) -> float:
        if cold:
            for folder in (package / "data", *(scratch / "tmp").glob("bapctools*")):
                shutil.rmtree(folder, ignore_errors=True)
        path = f"PATH={Path(sys.executable).parent}:/usr/bin:/bin"  # no shim in front of Python
        # It exits with 1 to warn that there is no answer validator, which would only slow it.
        ms = command_ms("env", path, BT, "generate", "-j", 2, "--no-bar", cwd=package, code=1)
        return _with_answers(package / "data", ms)

    tools = partial(ours, "recipe"), partial(ours, "script"), theirs
    for state, count in (("cold", rounds), ("unchanged", BRIEF_FACTOR * rounds)):
        recipe, script, bt = in_turn(count, *(partial(tool, state == "cold") for tool in tools))
        yield Row(f"generate, {state}", recipe, "bt", bt, at_least=5)
        yield Row(f"generate, {state}, script", script, "bt", bt, at_least=5)


def _with_answers(folder: Path, ms: float) -> float:
    if len(list(folder.rglob("*.ans"))) != 100:
        raise SystemExit(f"{folder} does not hold 100 answers")
    return ms
