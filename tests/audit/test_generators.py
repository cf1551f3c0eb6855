import pytest

from tests.audit.sound import CONFIG, findings, only, written_at

GENERATORS = "generators/sum.py"
DRAW = "rng.integer(1, 99)"
PROGRAM = """\
import random, sys, time
random.seed({seed})
print(50)
print(*(random.randint(1, 99) for _ in range(50)))
"""


def use_program(space, seed, line):
    space.write({"gen.py": PROGRAM.format(seed=seed)})
    space.edit("noise n=max count=2", line)


@pytest.mark.parametrize(
    ("draw", "kind"),
    [
        ("__import__('random').Random().randint(1, 99)", "nondeterministic-generator"),
        ("7", "ignored-seed"),
    ],
)
def test_a_faulty_function(sound, draw, kind):
    sound.edit(DRAW, draw, GENERATORS)
    finding = only(sound, kind)
    assert written_at(sound, finding) == "- noise n=max count=2"
    assert "noise" in finding["message"]


def test_the_global_generators_are_seeded(sound):
    draw = "__import__('random').randint(1, 49) + __import__('numpy').random.randint(50)"
    sound.edit(DRAW, draw, GENERATORS)
    assert findings(sound) == []


@pytest.mark.parametrize(
    ("seed", "line", "kind", "advice"),
    [
        ("int(time.time())", "run: gen.py", "nondeterministic-generator", "clock"),
        ("1", "{run: 'gen.py {seed}', count: 2}", "ignored-seed", "that argument"),
        ("1", "{run: gen.py, count: 2}", "ignored-seed", "Add {seed}"),
    ],
)
def test_a_faulty_program(sound, seed, line, kind, advice):
    use_program(sound, seed, line)
    finding = only(sound, kind)
    assert written_at(sound, finding) == f"- {line}"
    assert advice in finding["advice"]


def test_a_seeded_program(sound):
    use_program(sound, "sys.argv[1]", "{run: 'gen.py {seed}', count: 2}")
    assert findings(sound) == []


def test_repeats_that_agree_by_chance_are_only_duplicates(sound):
    sound.edit("rng.integer(1, 99) for _ in range(n)]", "rng.integer(1, 2)] * n", GENERATORS)
    sound.edit("count=2", "count=2 seed=1")
    for seed in range(1, 9):
        found = [one["kind"] for one in findings(sound)]
        if found:
            break
        sound.edit(f"seed={seed}", f"seed={seed + 1}")
    assert found == ["duplicate-tests"]


def test_a_copy_of_an_included_test(sound):
    sound.edit("- noise", "- random n=1 a=0\n      - noise")
    finding = only(sound, "duplicate-tests")
    assert (written_at(sound, finding), finding["subtask"]) == ("- random n=1 a=0", "full")
    assert "same input as small/random-" in finding["message"]
    sound.edit("    includes: [small]\n", "")
    assert "duplicate-tests" not in [one["kind"] for one in findings(sound)]


def test_one_answer_for_nearly_all_tests(sound):
    sound.write({"solutions/sum/right.py": "print('NO' if int(input()) > 1 else 'YES')"})
    assert findings(sound) == []
    sound.edit("count=2", "count=8")
    finding = only(sound, "one-answer")
    assert finding["file"] == CONFIG
    assert "9 of the 10 distinct tests have the answer 'NO'" in finding["message"]
