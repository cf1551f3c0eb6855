"""Judging many tiny tests beside `oj test`, and `--help` beside oj's."""

import os
import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import BRIEF_FACTOR, HARNESS, Row, built, command_ms, in_turn, ms_of
from peers import OJ

_OJ_LIMITS = "-t", 1, "--mle", 256
_LIBRARIES = "import click, msgspec, platformdirs, rich.console, yaml"
"""What `judge` imports of others' code. With the spawn loop, this is its floor."""


def judge(scratch: Path, rounds: int) -> Iterator[Row]:
    """Whole commands. The tests are all different, and harness's cache starts empty each time."""
    program = built("sum.cpp", scratch)
    few, many = _tests(scratch, 500), _tests(scratch, 5000)

    def ours(tests: Path, jobs: int) -> float:
        command_ms(HARNESS, "clean", cwd=scratch)
        limits = "--time-limit", "1s", "--memory-limit", "256MiB", "--require-sandbox"
        return command_ms(HARNESS, "judge", tests, program, *limits, "-j", jobs, cwd=scratch)

    one, two, oj, bare, python = in_turn(
        2 * rounds + 1,
        partial(ours, few, 1),
        partial(ours, few, 2),
        partial(command_ms, OJ, "test", "-c", program, "-d", few, *_OJ_LIMITS, cwd=scratch),
        partial(ms_of, partial(_spawn_each, program, few)),
        partial(command_ms, sys.executable, "-c", _LIBRARIES, cwd=scratch),
    )
    yield Row("judge 500 tests, -j 1", one, "oj test", oj, at_least=7)
    yield Row("judge 500 tests, -j 1", one, "posix_spawn", bare, at_most=2)
    yield Row("judge 500 tests, -j 1", one, "+ libraries", bare + python)
    yield Row("judge 500 tests, -j 2", two, "-j 1", one, at_least=1.7)
    many_one, many_two = in_turn(rounds, partial(ours, many, 1), partial(ours, many, 2))
    yield Row("judge 5,000 tests, -j 1", many_one, "500 tests", one, at_most=11)
    yield Row("judge 5,000 tests, -j 2", many_two, "-j 1", many_one)


def start(scratch: Path, rounds: int) -> Iterator[Row]:
    commands = [partial(command_ms, program, "--help", cwd=scratch) for program in (HARNESS, OJ)]
    ours, theirs = in_turn(BRIEF_FACTOR * rounds, *commands)
    yield Row("--help", ours, "oj", theirs, at_least=2)


def _tests(scratch: Path, count: int) -> Path:
    folder, rng = scratch / f"tests{count}", random.Random(count)
    folder.mkdir()
    for number in range(count):
        a, b = rng.randrange(10**9), rng.randrange(10**9)
        (folder / f"{number}.in").write_text(f"{a} {b}\n")
        (folder / f"{number}.out").write_text(f"{a + b}\n")
    return folder


def _spawn_each(program: Path, tests: Path) -> None:
    """The floor: one run at a time, with no limits, no sandbox, no comparison."""
    for given in tests.glob("*.in"):
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, given, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        ]
        os.waitpid(os.posix_spawn(program, [program], {}, file_actions=streams), 0)
