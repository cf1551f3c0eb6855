"""Judging many tiny tests beside `oj test`, and `--help` beside oj's."""

import os
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import BRIEF_FACTOR, HARNESS, Row, built, command_ms, in_turn, ms_of
from peers import OJ


def judge(scratch: Path, rounds: int) -> Iterator[Row]:
    """Whole commands. The tests are all different, and harness's cache starts empty each time."""
    program = built("sum.cpp", scratch)
    few, many = _tests(scratch, 500), _tests(scratch, 5000)

    def ours(tests: Path, jobs: int) -> float:
        command_ms(HARNESS, "clean", cwd=scratch)
        limits = "--time-limit", "1s", "--memory-limit", "256MiB", "--require-sandbox"
        return command_ms(HARNESS, "judge", tests, program, *limits, "-j", jobs, cwd=scratch)

    for jobs in (1, 2):
        options = "-c", program, "-d", few, "-t", 1, "--mle", 256
        parallel = ("-j", jobs) if jobs > 1 else ()
        small, theirs, large, bare = in_turn(
            rounds,
            partial(ours, few, jobs),
            partial(command_ms, OJ, "test", *options, *parallel, cwd=scratch),
            partial(ours, many, jobs),
            partial(ms_of, partial(_spawn_each, program, few)),
        )
        yield Row(f"judge 500 tests, -j {jobs}", small, "oj test", theirs, at_least=3)
        yield Row(f"judge 500 tests, -j {jobs}", small, "posix_spawn", bare)
        yield Row(f"judge 5,000 tests, -j {jobs}", large, "500 tests", small, at_most=11)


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
