import pytest

from tests.audit.sound import CONFIG, findings, only, without_description

VALIDATOR = """\
import sys
n, *a = map(int, sys.stdin.read().split())
assert len(a) == n
assert 1 <= n <= 50 and all(0 <= x <= 100 for x in a)
"""
TESTLIB_CHECKER = """\
import sys
output, answer = (open(name, "rb").read().split() for name in sys.argv[2:4])
sys.exit(0 if {test} else 1)
"""


def use_validator(space, source):
    without_description(space)
    space.write({"valid.py": source})
    space.add("validator: {run: valid.py, protocol: testlib}")


def use_checker(space, body):
    space.write({"check.py": f"def check(given, output, answer):\n    {body}\n"})
    space.add("checker: check.py")


def test_no_validation(sound):
    without_description(sound)
    assert only(sound, "no-validation")["file"] == CONFIG


def test_a_strict_validator(sound):
    use_validator(sound, VALIDATOR)
    assert findings(sound) == []


@pytest.mark.parametrize(
    ("old", "new", "damage"),
    [
        ("len(a) == n", "len(a) >= n", "an extra number at the end"),
        ("len(a) == n", "len(a) <= n", "the last token cut off"),
        ("0 <= x <= 100", "0 <= x", "30 digits as token 2; 30 digits as the last token"),
    ],
)
def test_a_lax_validator(sound, old, new, damage):
    use_validator(sound, VALIDATOR.replace(old, new))
    finding = only(sound, "lax-validator")
    assert finding["file"] == "valid.py"
    assert f"inputs: {damage}" in finding["message"]


def test_a_list_that_runs_to_the_end_may_be_longer_or_shorter(sound):
    use_validator(sound, "assert all(0 <= int(x) <= 100 for x in open(0).read().split())")
    sound.edit("{n}\\n", "", "generators/sum.py")
    sound.write({"solutions/sum/right.py": "print(sum(map(int, input().split())))"})
    assert findings(sound) == []


@pytest.mark.parametrize(
    "body",
    [
        "return output.integer() == answer.integer()",
        "return output.integer() >= answer.integer()",  # any bound from above is right
        "return output.integer() != answer.integer() + 1",
    ],
)
def test_a_sound_checker(sound, body):
    use_checker(sound, body)
    assert findings(sound) == []


def test_a_checker_that_accepts_nan(sound):
    sound.write(
        {
            "check.py": """\
            def check(given, output, answer):
                try:
                    return not abs(float(output.word()) - answer.integer()) > 1e-6
                except ValueError:
                    return False
            """
        }
    )
    sound.add("checker: check.py")
    finding = only(sound, "lax-checker")
    assert finding["file"] == "check.py"
    assert "outputs: NaN as the first token" in finding["message"]


@pytest.mark.parametrize(
    ("body", "damage"),
    [
        ("return int(output.word()) == answer.integer()", "nothing but garbage"),
        ("return range(9999)[output.integer()] == answer.integer()", "30 digits"),
    ],
)
def test_a_checker_that_crashes(sound, body, damage):
    use_checker(sound, body)
    finding = only(sound, "checker-crash")
    assert finding["file"] == "check.py"
    assert damage in finding["message"]
    assert "check.py:2" in finding["message"]


def test_a_checker_program_that_stops_at_the_shorter_file(sound):
    sound.write({"check.py": TESTLIB_CHECKER.format(test="all(map(bytes.__eq__, output, answer))")})
    sound.add("checker: {run: check.py, protocol: testlib}")
    message = only(sound, "lax-checker")["message"]
    assert "an empty output; the last token cut off; an extra number" in message
