"""Many quick runs at a time give what they give one by one."""

import os

import pytest

from harness.search.looping import looped_outputs
from tests.execution.conftest import LIMITS

SEEDS = [(str(seed),) for seed in range(6)]
START = "import random, sys\nrandom.seed(sys.argv[1])\n"


def test_a_series_has_each_runs_own_result_and_leaves_every_core_to_later_runs(desk):
    source = (
        '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", n); return n == 7; }'
    )
    inputs = [b"%d" % number for number in range(20)]
    runs = list(desk.worker.quick.run_each(desk.program(source, "c"), LIMITS, inputs))
    assert [run.output for run in runs] == inputs
    assert [number for number, run in enumerate(runs) if run.failure] == [7]
    cores = desk.program("import os; print(len(os.sched_getaffinity(0)))")
    assert desk.cold(cores)[1] == b"%d\n" % len(os.sched_getaffinity(0))


@pytest.mark.parametrize(
    "body",
    [
        "print(random.random(), 'é')",
        "sys.stdout.buffer.write(random.randbytes(9))\nsys.exit(0)",
        "seen = []\nclass A:\n  def f(self): self.x = 1\nseen.append(random.random()); print(seen)",
        "import numpy as np\nprint(*np.random.default_rng(int(sys.argv[1])).integers(0, 99, 3))",
        "if __name__ == '__main__' and sys.argv[1] != '2': print(random.random())",
    ],
)
def test_a_loaded_generator_prints_what_fresh_ones_do(desk, body):
    program = desk.program(START + body)
    fresh = [desk.quick(program, arguments=seed)[1] for seed in SEEDS]
    assert looped_outputs(desk.worker, program, LIMITS, SEEDS) == fresh


def test_a_loaded_generator_stops_before_a_run_that_fails(desk):
    program = desk.program(START + "print(sys.argv[1])\nassert sys.argv[1] != '2'")
    assert looped_outputs(desk.worker, program, LIMITS, SEEDS) == [b"0\n", b"1\n"]


@pytest.mark.parametrize(
    "body",
    [
        "import os; os.write(1, b'1')",
        "open(1, 'w').write('1')",
        "print(1, file=sys.__stdout__)",
        "from sys import stdin; stdin.read()",
        "random.count = getattr(random, 'count', 0) + 1",
        "random.random = lambda: 1",
        "import atexit; atexit.register(print, 1)",
        "import numpy as np; np.arange(3).tofile(sys.stdout, ' ')",
    ],
)
def test_a_generator_that_could_tell_is_not_kept_loaded(desk, body):
    assert looped_outputs(desk.worker, desk.program(START + body), LIMITS, SEEDS) == []
