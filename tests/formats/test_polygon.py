"""Polygon's packages. Their programs here speak testlib's protocol without the header."""

import pytest

from harness.checking.protocols import flags, taken_by
from harness.model.checkers import Protocol
from tests.formats.packages import ECHO, RIGHT, judged, refusal, scores, surprises, wrong_on

XML = """\
<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="twice">
  <names><name language="english" value="Twice"/></names>
  <judging input-file="" output-file="" run-count="1">
    <testset name="tests">
      <time-limit>5000</time-limit><memory-limit>134217728</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" group="1" points="30"/>
        <test method="generated" cmd="gen 20" group="2" points="10"/>
        <test method="generated" cmd="gen 30 3" from-file="3" group="2" points="60"/>
      </tests>
      <groups>
        <group name="1" points="30" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files>
    <resources></resources>
    <executables><executable><source path="files/gen.sh"/><binary path="files/gen.exe"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.sh"/></checker>
    <validators><validator><source path="files/val.sh"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
"""
PACKAGE = {
    "p/problem.xml": XML,
    "p/tests/01": b"1\r\n",
    "p/files/gen.sh": '#!/bin/sh\nif [ "$2" ]; then echo "$1" > "$2"; else echo "$1"; fi\n',
    "p/files/val.sh": '#!/bin/sh\nread n\n[ "$4" != 1 ] || [ "$n" -le 5 ]\n',
    "p/files/check.sh": '#!/bin/sh\nif [ "$(cat "$2")" = 30 ]; then echo points 15 >&2; exit 7; fi\ncmp -s "$2" "$3"\n',
    "p/solutions/main.py": RIGHT,
}


def edited(space, old, new):
    space.write(PACKAGE)
    space.edit(old, new, "p/problem.xml")


def test_missing_tests_and_answers_are_generated(space):
    space.write(PACKAGE)
    before = space.files("p")
    assert space.run("generate", "p", "--out", "out").code == 0
    files = space.files("out")
    del files["manifest.json"], files["judging/files/check.sh"]
    assert files == {
        "1/01.in": b"1\n",
        "1/01.ans": b"2\n",
        "2/02.in": b"20\n",
        "2/02.ans": b"40\n",
        "2/03.in": b"30\n",
        "2/03.ans": b"60\n",
    }
    assert space.files("p") == before
    assert space.run("validate", "p", "out/2/02.in", "--json").json["files"][0]["subtasks"] == ["2"]


def test_groups_dependencies_and_the_checkers_points(space):
    space.write(PACKAGE)
    half = "n = int(input())\nprint(30 if n == 30 else 2 * n)"
    assert scores(space, "p", wrong_on(1), wrong_on(20), half) == [0, 90, 55]
    space.edit('run-count="1"', 'treat-points-from-checker-as-percent="true"', "p/problem.xml")
    assert scores(space, "p", half) == [49]


def test_verify_holds_solutions_to_their_tags(space):
    tags = {"a.py": "wrong-answer", "b.py": "time-limit-exceeded", "c.py": "do-not-run"}
    listed = "".join(
        f'<solution tag="{tag}"><source path="solutions/{name}"/></solution>'
        for name, tag in tags.items()
    )
    extra = '<solution tag="rejected"><source path="solutions/d.py"/><extra-tags><extra-tag group="1" tag="accepted"/></extra-tags></solution>'
    edited(space, "</solutions>", f"{listed}{extra}</solutions>")
    space.write({f"p/solutions/{name}": wrong_on(1) for name in ("a.py", "b.py", "d.py")})
    assert surprises(space.run("verify", "p", "--json", "--budget", "1ms")) == {"b.py", "d.py"}


def test_an_extra_tag_replaces_the_main_one_on_its_group(space):
    sources = {"fits.py": wrong_on(20), "both.py": wrong_on(1, 20), "neither.py": RIGHT}
    extra = '<extra-tags><extra-tag group="2" tag="wrong-answer"/></extra-tags>'
    listed = "".join(
        f'<solution tag="accepted"><source path="solutions/{name}"/>{extra}</solution>'
        for name in sources
    )
    edited(space, "</solutions>", f"{listed}</solutions>")
    space.write({f"p/solutions/{name}": text for name, text in sources.items()})
    ran = space.run("verify", "p", "--json", "--budget", "1ms")
    assert surprises(ran) == {"both.py", "neither.py"}


def test_an_interactors_output_is_checked_against_the_main_solutions(space):
    edited(
        space, "<validators>", '<interactor><source path="files/talk.sh"/></interactor><validators>'
    )
    space.write({"p/files/talk.sh": '#!/bin/sh\ncat "$1"\nread got\necho "$got" > "$2"\n'})
    assert [one["verdict"] for one in judged(space, "p", RIGHT, ECHO)] == ["AC", "WA"]


def test_a_grader_and_file_names(space):
    grader = '<file path="files/start.py" for-types="python.*" main="true"><assets><asset name="solution"/></assets></file>'
    edited(space, "<resources>", f"<resources>{grader}")
    space.edit('input-file=""', 'input-file="task.in"', "p/problem.xml")
    function = "def twice(n): return 2 * n"
    space.write(
        {
            "p/files/start.py": "import solution\nprint(solution.twice(int(open('task.in').read())))",
            "p/solutions/main.py": function,
        }
    )
    assert scores(space, "p", function) == [100]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('run-count="1"', 'run-count="0"', "expected from 2 to 1,000 passes"),
        ("<validators>", "<scorer/><validators>", "<scorer> is not supported"),
        ('tag="main"', 'tag="accepted"', "the test 1/01 has no answer"),
        ('cmd="gen 20"', 'cmd="other 20"', "so is its generator 'other'"),
        ('cmd="gen 20"', "", "there is no tests/02"),
        ("tests/%02d</", "../%02d</", "lies outside the package"),
        ('<dependency group="1"/>', '<dependency group="9"/>', "no such group"),
        ("</problem>", "", "bad XML"),
        (
            "<problem ",
            '<!DOCTYPE p [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><problem ',
            "problem.xml:2: the XML declares entities",
        ),
        ("<names>", "<a>" * 60, "nested 50 deep"),
    ],
)
def test_what_cannot_be_judged_is_named(space, old, new, words):
    edited(space, old, new)
    assert words in refusal(space, "p")


def test_programs_built_with_testlib_get_only_the_args_that_it_takes():
    arguments = (("group", 1), ("n", 5))
    header = b'#include "testlib.h"\n'
    assert flags(arguments, Protocol.TESTLIB) == ("--group", "1", "--n=5")
    assert taken_by(header, arguments) == ()
    assert taken_by(header + b"checker.group()", arguments) == (("group", 1),)
    assert taken_by(b"import sys", arguments) == arguments
