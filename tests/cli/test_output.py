"""Output fits the screen, has colour only where it is wanted, and is plain in a pipe."""

import errno
import os
import re
import sys

import pytest
from rich.cells import cell_len

from tests.cli.screens import terminal
from tests.support import FIRST_THREE, RIGHT, finished

LONG = "a_name_that_goes_on_and_on_" * 4
PASTEABLE = re.compile(rf".{{0,12}}?(\S*/\S*|{LONG}:|harness .*|\w+( \w+=\S+)+)")
"""A path, a command or a recipe, alone or after a short label."""


def too_wide(text, columns=80):
    return [
        line
        for line in text.splitlines()
        if cell_len(line) > columns and not PASTEABLE.fullmatch(line)
    ]


@pytest.fixture
def wordy(good):
    """A problem in which all that a user can name or print is long, and some of it wide."""
    good.edit("title: Sum", f"title: {'長い題名 ' * 20}")
    good.edit("name: full", f"name: {LONG[:90]}")
    good.edit("full: WA", f"{LONG[:90]}: AC")
    good.edit("- random count=2", "- random count=2\n      - random count=2")
    good.write(
        {
            f"class/{LONG}.py": "print('字' * 200)\n",
            "class/crash.py": "raise ValueError('very ' * 60 + '\\x1b[31m' + 'x' * 200)\n",
            "class/bytes.py": "import os\nos.write(1, bytes(range(128, 256)))\n",
            "class/broken.py": f"def ({LONG} {LONG}\n",
            f"class/{LONG}.unknown": "",
            f"solutions/sum/{LONG}.py": "",
            f"{LONG}.in": f"1\n{'9' * 200} \n",
            "wrong.out": "字" * 100,
        }
    )
    return good


COMMANDS = [
    f"new {LONG[:64]}",
    "list",
    "verify -v",
    "judge sum class -v",
    "judge sum class/bytes.py --all-tests",
    f"stress sum class/{LONG}.py",
    "shrink sum class/crash.py configs/sum/sample.in",
    f"slowest sum {RIGHT} --budget 500ms",
    f"mutate sum {RIGHT} --iterations 5",
    f"generate sum --out out/{LONG}",
    f"validate sum {LONG}.in configs/sum/sample.in",
    "check sum configs/sum/sample.in wrong.out",
    "export sum --format dmoj --out package",
]
BAD_COMMANDS = [
    f"judge {LONG} x.py",
    f"judge sum x.py --time-limit {LONG}",
    f"judge --{LONG}",
    "export sum",
    LONG,
]


@pytest.mark.slow
def test_every_command_fits_a_pipe(wordy):
    for command in COMMANDS + BAD_COMMANDS:
        ran = wordy.run(*command.split())
        printed = ran.out + ran.err
        assert printed and ran.code in ((2,) if command in BAD_COMMANDS else (0, 1)), printed
        assert too_wide(printed) == [], command
        assert all(line.isprintable() for line in printed.split("\n")), command
        if command.startswith("new"):
            os.remove(f"configs/{LONG[:64]}.yaml")


def test_a_scoreboard_names_the_columns_that_it_has_no_room_for(good):
    good.edit("name: full", f"name: {'f' * 50}")
    good.edit("full: WA", "")
    printed = good.run("judge", "sum", RIGHT, FIRST_THREE).out
    assert f"No room for {'f' * 50}, time, memory; --csv" in printed


def on_terminal(space, command, columns=80, **settings):
    hidden = ("NO_COLOR", "COLUMNS", "FORCE_COLOR")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    environment |= {"TERM": "xterm"} | settings
    with terminal(columns) as (screen, tty):
        process = space.start(*command.split(), stdout=tty, stderr=tty, env=environment)
        os.close(tty)
        try:
            return screen.until()
        finally:
            finished(process)


@pytest.mark.slow
@pytest.mark.parametrize("columns", [60, 80])
def test_a_terminal_gets_colour_and_a_bar_within_its_width(wordy, columns):
    printed = on_terminal(wordy, "judge sum class", columns)
    assert "\x1b[1;31mWA" in printed and "━" in printed and "warning: " in printed
    assert too_wide(re.sub(r"\x1b\[[\d;?]*\w", "", printed), columns) == []


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_no_color_is_honoured(good, setting):
    printed = on_terminal(good, f"judge sum {FIRST_THREE}", **setting)
    unwanted = r"\x1b" if "TERM" in setting else r"\x1b\[[\d;]*m"
    assert "WA 30/100" in printed and not re.search(unwanted, printed)


def test_a_real_pipe_is_plain_whatever_the_environment(good):
    environment = os.environ | {"TERM": "xterm", "FORCE_COLOR": "1", "COLUMNS": "200"}
    ran = finished(good.start("judge", "sum", FIRST_THREE, env=environment))
    assert "WA 30/100" in ran.out and "\x1b" not in ran.out
    assert ran.err == ""


def test_a_path_with_spaces_stays_on_one_line(good):
    folder = "a folder with a long name " * 4 + "x"
    good.write({f"{folder}/1.in": "1\n5\n", f"{folder}/1.ans": "6\n", f"{folder}/a.yaml": "["})
    assert f"  input     '{folder}/1.in'" in good.run("judge", folder, RIGHT).out.splitlines()
    assert good.run("verify", f"{folder}/a.yaml").err.startswith(f"error: {folder}/a.yaml:")


def test_the_caret_stays_under_a_difference_in_wide_text(space):
    space.write({"t/1.in": "", "t/1.ans": b"\x01" * 25 + b" A\n", "out": b"\x01" * 25 + b" B\n"})
    expected, got, caret = space.run("check", "t", "t/1.in", "out", "t/1.ans").out.splitlines()[-3:]
    assert (expected[len(caret) - 1], got[len(caret) - 1], caret[-1]) == ("A", "B", "^")
    assert len(got) <= 80


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "told"),
    [
        ("1\n0\n", "It has 2 tokens; shrinking found none with fewer"),
        ("2\n4 5\n", "Shrunk from 3 to 2 tokens"),
    ],
)
def test_it_claims_to_have_shrunk_only_what_it_has(good, given, told):
    good.write({"wrong.py": "print(-1)\n", "given.in": given})
    assert told in good.run("shrink", "sum", "wrong.py", "given.in").out


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_full_stdout_is_one_error(good, more):
    with open("/dev/full", "w") as full:
        ran = finished(good.start("list", *more, stdout=full))
    assert (ran.code, ran.err) == (3, "judge error (JE): No space left on device\n")


def test_another_full_disk_does_not_silence_stdout(good, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("harness.api.problems.list_problems", fail)
    assert good.run("list", "--json").json["error"]["message"] == "No space left on device"


@pytest.mark.parametrize(
    ("marker", "command"),
    [
        ("pyvenv.cfg", "'/my env/python' -m pip install"),
        ("pipx_metadata.json", "pipx inject judge-harness"),
        ("uv-receipt.toml", "uv pip install --python '/my env/python'"),
    ],
)
def test_a_missing_extra_is_added_to_this_installation(good, monkeypatch, marker, command):
    good.write({f"judge-harness/{marker}": ""})
    monkeypatch.setattr(sys, "prefix", str(good.folder / "judge-harness"))
    monkeypatch.setattr(sys, "executable", "/my env/python")
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = good.run("judge", "sum", RIGHT, "--scheduler", "tcp://127.0.0.1:1")
    assert (ran.code, ran.err.splitlines()[-1]) == (2, f"  run: {command} 'dask[distributed]'")


def test_verbose_shows_each_tests_share_and_the_checkers_message(good):
    long = "a message that is too long to stand beside the name of its test"
    good.write(
        {
            "checkers/sum.py": f"""\
                def check(given, output, answer):
                    if output.integer() == answer.integer():
                        return 1, "spot on"
                    return 0.375, "{long}"
                """
        }
    )
    out = good.run("judge", "sum", FIRST_THREE, "-v").out
    assert re.search(r"(?m)^small/sample +AC +1 .*iB +spot on$", out), out
    assert re.search(rf"(?m)^full/same-\w+ +PARTIAL +0.375 .*iB\n  {long}$", out), out
