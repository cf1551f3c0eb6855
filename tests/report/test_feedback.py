"""`grade --feedback`: what a student's page holds, and which files are written."""

import re
import unicodedata
from pathlib import Path

import pytest

import harness
from harness.report.feedback import file_names
from harness.report.redaction import redacted
from tests.contest.test_grade import ADD, THREE
from tests.support import FIRST_THREE, RIGHT, read

GRADE = ("grade", "tests", "class", "--feedback", "out")
SECRET = {"tests/add/hidden.in": "777001 5\n", "tests/add/hidden.out": "777006\n"}
ECHO = "import sys; line = input(); print(line); print(line, file=sys.stderr)\n"


@pytest.fixture
def coach(space):
    space.write(SECRET | {"class/s1/add.py": THREE})
    return space


@pytest.mark.parametrize("source", [ECHO, "raise ValueError(input())\n", THREE])
def test_a_secret_test_is_shown_only_when_asked_and_a_sample_always(coach, source):
    coach.write({"tests/add/sample.in": "555001 5\n", "tests/add/sample.out": "555006\n"})
    coach.write({"class/s1/add.py": source})
    coach.run(*GRADE)
    page = Path("out/s1.html").read_text()
    assert "555001" in page
    assert "555006" in page
    assert "77700" not in page
    coach.run(*GRADE, "--show-tests")
    page = Path("out/s1.html").read_text()
    assert "777001" in page
    assert "777006" in page


@pytest.mark.parametrize("options", [(), ("--show-tests",)])
def test_a_page_has_nothing_of_other_students_or_of_the_coachs_paths(space, options):
    space.write(SECRET | {"class/add/Student One.py": ADD + "# first alone\n"})
    space.write({"class/add/Student Two.py": ADD + "# second alone\n"})
    space.write({"class/add/Student Three.py": ")\n", "class/add/Student Four.py": ")\n"})
    space.run("grade", "tests", space.folder / "class", "--feedback", "out", "--similar", *options)
    pages = {name: page.decode() for name, page in space.files("out").items()}
    assert len(pages) == 4
    for name, page in pages.items():
        assert [other for other in pages if other.removesuffix(".html") in page] == [name]
        assert ("first alone" in page) == (name == "Student One.html")
        assert str(space.folder) not in page


def test_file_names_are_safe_and_distinct():
    plain = ["s1", "Student One (101)", "José", "田中太郎", "नमस्ते"]
    assert file_names(plain) == [f"{name}.html" for name in plain]
    odd = ["ann", "Ann", "a/b", "a\\b", "a_b", "..", ".x", "", "-rf", "CON", "nul.a", "a:b", "a\nb"]
    odd += ["\udcff", "\udcfe", "a\u202eb", "é" * 200, "é" * 201, "ü", "u\u0308", "$(x)"]
    odd += [file_names(["a/b"])[0].removesuffix(".html")]
    names = file_names(odd)
    assert len({unicodedata.normalize("NFC", name).casefold() for name in names}) == len(odd)
    for name in names:
        assert name.isprintable()
        assert not set(name) & set('/\\:*?"<>|$')
        assert not name.upper().startswith((".", "-", "CON", "NUL"))
        assert len(name.encode()) < 255
    assert file_names(odd[::-1]) == names[::-1]


def test_only_its_own_unchanged_pages_are_replaced(coach):
    coach.write({"out/notes.txt": "mine", "out/index.html": "mine"})
    assert coach.run(*GRADE).code == 0
    coach.write({"class/s1/add.py": "# second try\n" + ADD})
    assert coach.run(*GRADE).code == 0
    page = coach.files("out")["s1.html"]
    assert b"second try" in page
    for content in (page.replace(b"</h1>", b"</h1>Well done"), b"mine"):
        coach.write({"out/s1.html": content})
        before = coach.files("out")
        ran = coach.run(*GRADE, "--resume")
        assert (ran.code, coach.files("out")) == (2, before)
        assert "out/s1.html: is in the way" in ran.err


def test_late_submissions_cost_no_earlier_page(coach):
    coach.write({"tests/more/1.in": "1 2\n", "tests/more/1.out": "3\n", "class/s2/add.py": ADD})
    coach.write({"late/s1/more.py": ADD, "late/s3/add.py": ADD})
    coach.run(*GRADE)
    before = coach.files("out")
    ran = coach.run("grade", "tests", "late", "--feedback", "out")
    after = coach.files("out")
    assert sorted(after) == ["s1.html", "s1~earlier1.html", "s2.html", "s3.html"]
    assert (after["s1~earlier1.html"], after["s2.html"]) == (before["s1.html"], before["s2.html"])
    assert "not in this run: out/s2.html" in " ".join(ran.err.split())
    assert "as out/s1~earlier1.html" in " ".join(ran.err.split())
    for _ in range(2):
        coach.run("grade", "tests", "class", "late", "--feedback", "out", "--resume")
        assert coach.files("out").keys() == after.keys()


@pytest.mark.parametrize("scoring", ["sum", "groups"])
def test_only_a_test_that_is_named_a_sample_is_shown(space, scoring):
    for name in ("0-01", "0-02", "1-01", "1-02", "counter_example", "sampled_big", "sample1"):
        number = 555001 if name == "sample1" else 777001
        space.write({f"tests/add/{name}.in": f"{number} 5\n", f"tests/add/{name}.out": "5\n"})
    space.write({"class/s1/add.py": ECHO})
    space.run(*GRADE, "--scoring", scoring)
    page = Path("out/s1.html").read_text()
    assert ("555001" in page, "777001" in page) == (True, False)


def test_what_a_statement_shows_as_samples_is_no_secret(space):
    config = (
        "version: 1\nlimits: {time: 5s, memory: 256MiB}\nsubtasks:\n"
        "  - {name: examples, points: 0, tests: [{file: 1.in}]}\n"
        "  - {name: all, points: 100, tests: [{file: 2.in}]}\n"
    )
    space.write({"p.yaml": config, "round.yaml": "problems: {P: p.yaml}", "class/s1/p.py": ECHO})
    space.write({"1.in": "555001\n", "1.ans": "1\n", "2.in": "777001\n", "2.ans": "1\n"})
    space.run("grade", "round.yaml", *GRADE[2:])
    page = Path("out/s1.html").read_text()
    assert ("555001" in page, "777001" in page) == (True, False)


def test_a_packages_samples_are_shown_and_its_recipes_are_not(good):
    good.write({"tests/p/problem.yaml": "name: P\n", "tests/p/.timelimit": "5"})
    good.write({"tests/p/data/sample/1.in": "555001\n", "tests/p/data/sample/1.ans": "555002\n"})
    good.write({"tests/p/data/secret/1.in": "777001\n", "tests/p/data/secret/1.ans": "777002\n"})
    good.write({"class/s1/p.py": ECHO, "class/s1/sum.py": read(FIRST_THREE)})
    good.write({"round.yaml": "version: 1\nproblems: {P: tests/p, S: sum}\n"})
    assert good.run("grade", "round.yaml", *GRADE[2:], "--all-tests").code == 0
    page = Path("out/s1.html").read_text().partition("</style>")[2]
    assert "555002" in page
    assert not re.search(r"77700|same-|value=7", page)


@pytest.mark.parametrize("error", ["WrongAnswer", "ValueError"])
def test_a_dialogue_and_a_tools_words_are_secret_too(coach, error):
    talk = "from harness.authoring import WrongAnswer\ndef interact(given, solution):\n"
    talk += (
        f"    n = given.integer(); solution.send(n); solution.integer(); raise {error}(str(n))\n"
    )
    coach.write({"talk.py": talk, "class/s1/add.py": "print(input())\n"})
    for options in ((), ("--show-tests",)):
        coach.run(*GRADE, "--interactor", "talk.py", *options)
        assert ("777001" in Path("out/s1.html").read_text()) == bool(options)


@pytest.mark.parametrize("folder", ["class/out", "tests/out", "class", "class/s1", "a/b"])
def test_pages_are_not_taken_for_students_or_problems(coach, folder):
    for _ in range(2):
        ran = coach.run("grade", "tests", "class", "--feedback", folder, "--json", "--resume")
        assert (ran.code, len(ran.json["problems"])) == (0, 1)
        assert [one["name"] for one in ran.json["students"]] == ["s1"]
        assert Path(folder, "s1.html").is_file()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--feedback", "class/s1/add.py"), "add.py is not a folder"),
        (("--feedback", "class/s1/add.py/out"), "add.py is not a folder"),
        (("--show-tests",), "--show-tests needs --feedback"),
    ],
)
def test_bad_options_are_refused_before_grading(coach, options, message):
    ran = coach.run("grade", "tests", "class", *options)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_a_test_that_the_samples_include_stays_secret(good):
    samples = "  - {name: samples, points: 0, includes: [full], tests: [random n=2]}\n"
    good.edit("solutions:\n", samples + "solutions:\n")
    (submission,) = redacted(harness.judge("sum", RIGHT)).submissions
    assert [test.name[:8] for test in submission.tests] == ["1", "2", "3", "4", "samples/"]
