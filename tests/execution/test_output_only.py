"""A submission is a folder or a zip of outputs."""

import io
import zipfile
from pathlib import PurePath

import pytest

from harness.judging.outputs import OutputNames
from harness.model.errors import ConfigError
from harness.model.limits import Limits
from harness.problem.definition import FixedFiles, Problem, Subtask, Test
from harness.watch.watchlist import Watched, Watchlist

CONFIG = "configs/sums.yaml"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def sums(space):
    space.write(
        {
            CONFIG: """\
                version: 1
                type: output-only
                limits: {time: 1s, memory: 256MiB, output: 1KiB}
                input: a b
                constraints: 1 <= a, b <= 9
                reference: sum.py
                subtasks:
                  - {name: all, points: 100, scoring: sum, tests: [{file: 1.in}, {file: 2.in}]}
                """,
            "1.in": "1 2\n",
            "2.in": "3 4\n",
            "sum.py": "print(sum(map(int, input().split())))\n",
        }
    )
    return space


def scores(ran):
    return {one["source"]: one["score"] for one in ran.json["submissions"]}


def matched(tests, files):
    own = tuple(Test(name, FixedFiles(PurePath(name), None)) for name in tests.split())
    problem = Problem("maze", "", PurePath(), PurePath(), Limits(), (Subtask("all", 1, own),))
    found = OutputNames(problem).match(map(PurePath, files.split()))
    return " ".join(str(found.get(name, "-")) for name in tests.split())


@pytest.mark.parametrize(
    ("tests", "files", "expected"),
    [
        ("a/1 a/2 a/10", "10.OUT 01.ans output_2.txt", "01.ans output_2.txt 10.OUT"),
        ("a/1 a/2 a/3", "maze2.out 3.in.out test-1", "test-1 maze2.out 3.in.out"),
        ("a/input_000 a/input_001", "output_001.txt output0.txt", "output0.txt output_001.txt"),
        ("a/1 b/1", "top/b/1.out A/1.ans", "A/1.ans top/b/1.out"),
        ("a/1 b/1", "b_1.out", "- b_1.out"),
        ("a/1 b/2", "b/1.out", "- -"),
        ("a/1 a/01", "01.out 1.out", "1.out 01.out"),
        ("a/1 a/2", "1.in input_2.txt 1.cpp notes.txt 3.out a.out", "- -"),
        ("a/1 a/2", "1.out 1.ans 2.ans", "1.out -"),
        ("a/1 a/2", "solution_1.txt result2.txt", "solution_1.txt result2.txt"),
        ("a/0 a/1", "0.out 1.out 2.out", "0.out 1.out"),
        ("a/input", "output.txt", "output.txt"),
        ("a/small a/big", "BIG.txt", "- BIG.txt"),
        ("a/small a/big", "2.out output1.txt", "output1.txt 2.out"),
        ("a/1 b/1 b/2", "a/01.out b/02.out b/03.out", "a/01.out b/02.out b/03.out"),
        ("a/01 a/02 a/05", "01.out 03.out", "01.out - -"),
    ],
)
def test_files_are_matched_as_people_name_them(tests, files, expected):
    assert matched(tests, files) == expected


@pytest.mark.parametrize(
    ("tests", "files", "fault"),
    [
        ("a/1 b/1", "1.out", "'1.out' fits several tests: a/1, b/1"),
        ("a/1 a/2", "1.out old/1.txt", "both '1.out' and 'old/1.txt' are outputs for a/1"),
        ("a/1 a/2", "0.out 1.out", "all may be off by one"),
        ("a/000 a/001", "1.out 2.out", "called 2, so with '2.out' all may be off by one"),
        ("a/x a/1 a/2", "01.out 02.out", "'01.out' fits several tests: a/1, a/x"),
    ],
)
def test_what_could_mean_two_things_is_refused(tests, files, fault):
    with pytest.raises(ConfigError, match=fault):
        matched(tests, files)


def test_each_way_of_handing_in_scores_alike(sums):
    right = {"1.out": "3\r\n".encode("utf-16"), "2.OUT": b"\xef\xbb\xbf7"}
    litter = {"__MACOSX/top/._1.out": "x", "top/.DS_Store": "x", "top/main.cpp": "x"}
    wrapped = zipped({f"top/{name}": right[name] for name in right} | litter)
    sums.write({f"mine/{name}": right[name] for name in right} | {"mine.ZIP": wrapped})
    ran = sums.run("judge", "sums", "mine", "mine.ZIP", "sum.py", "--json")
    assert (ran.code, scores(ran)) == (0, {"mine": 100, "mine.ZIP": 100, "sum.py": 100})
    assert "mine.ZIP: passed over what is no test's output: top/main.cpp" in ran.err
    assert scores(sums.run("judge", "sums", "mine/1.out", "mine/2.OUT", "--json")) == {"mine": 100}


def test_a_missing_a_wrong_and_a_huge_output_each_cost_their_test(sums):
    files = {"ann/1.out": "3", "bob/1.out": "4", "bob/2.out": "7" + " " * 2000, "cy/read.me": ""}
    sums.write({f"class/{name}": files[name] for name in files} | {"class/dee.zip": "no zip"})
    ann, bob, cy, dee = sums.run("judge", "sums", "class", "--json").json["submissions"]
    assert (ann["score"], ann["message"]) == (50, "there is no output, such as all/2.out")
    assert [test["verdict"] for test in bob["tests"]] == ["WA", "OLE"]
    assert (cy["verdict"], "it holds no test's output" in cy["message"]) == ("SKIPPED", True)
    assert (dee["verdict"], "cannot read the zip" in dee["message"]) == ("SKIPPED", True)
    assert not ann.get("shrink")


def test_a_link_out_of_the_submission_is_no_output(sums):
    sums.write({"mine/1.out": "3", "secret.txt": "7"})
    (sums.folder / "mine/2.out").symlink_to("../secret.txt")
    assert scores(sums.run("judge", "sums", "mine", "--json")) == {"mine": 50}


def test_folders_of_outputs_are_the_reference_and_solutions(sums):
    sums.write({"best/1.out": "3", "best/2.out": "7", "half/1.out": "3", "new/1.in": "5 5\n"})
    sums.edit("reference: sum.py", "reference: best\nsolutions: {half: 50, sum.py: AC}", CONFIG)
    assert "3 solutions as expected" in sums.run("verify", "sums").out
    assert "no `reference`" in sums.run("judge", "sums", "sum.py", "--input", "new/1.in").err
    assert "is a folder" in sums.run("stress", "sums", "half").err
    assert sums.folder / "half/1.out" in Watchlist(Watched(("sums",))).scan()
    (sums.folder / "best/2.out").unlink()
    assert "the reference failed with WA: there is no output" in sums.run("verify", "sums").err


def test_a_changed_output_is_watched_and_judged_again(sums):
    sums.write({"mine/1.out": "3", "mine/solve.py": ""})
    assert sums.folder / "mine/1.out" in Watchlist(Watched(("sums",), ("mine",))).scan()
    assert scores(sums.run("judge", "sums", "mine", "--resume", "--json")) == {"mine": 50}
    sums.write({"mine/1.out": "4"})
    assert scores(sums.run("judge", "sums", "mine", "--resume", "--json")) == {"mine": 0}


def test_a_generated_folder_takes_outputs_and_copies_of_a_test_have_their_own(sums):
    sums.write({"2.in": "1 2\n", "mine/all/01.out": "3"})
    assert sums.run("generate", "sums", "--out", "out", "--numbered").code == 0
    ran = sums.run("judge", "out", "mine", "--json")
    assert scores(ran) == scores(sums.run("judge", "sums", "mine", "--json")) == {"mine": 50}


def test_places_are_refused_where_auto_may_have_moved_them(sums):
    sums.edit("{file: 1.in}, ", "'auto', ", CONFIG)
    sums.write({"mine/01.out": "2", "mine/02.out": "18"})
    ran = sums.run("judge", "sums", "mine", "--json")
    assert "judge on the folder that `generate --numbered` wrote" in str(ran.json)


def test_a_kattis_package_takes_the_same_outputs_also_for_an_included_test(sums):
    two = "{file: 7.in}], includes: [one]}\n  - {name: one, points: 10, tests: ["
    sums.edit("{file: 1.in}, ", two, CONFIG)
    sums.edit("1KiB", "1MiB", CONFIG)
    sums.write({"7.in": "1 2\n", "mine/2.out": "7"})
    assert sums.run("export", "sums", "--format", "kattis", "--out", "out").code == 0
    for problem in ("sums", "out"):
        assert scores(sums.run("judge", problem, "mine", "--json")) == {"mine": 60}


def test_stress_takes_a_program(sums):
    sums.write({"off.py": "print(min(sum(map(int, input().split())), 17))\n"})
    failure = sums.run("stress", "sums", "off.py", "--iterations", "999", "--json").json["failure"]
    assert (sums.folder / failure["input_file"]).read_text() == "9 9\n"


@pytest.mark.parametrize("by_problem", [False, True])
def test_grade_takes_a_classs_outputs_beside_its_programs(sums, by_problem):
    def place(student, problem):
        return f"class/{problem}/{student}" if by_problem else f"class/{student}/{problem}"

    program = (sums.folder / "sum.py").read_text()
    sums.write(
        {
            "round.yaml": "version: 1\nproblems: {1: sums, 2: add}\n",
            "add/1.in": "1 2\n",
            "add/1.ans": "3\n",
            f"{place('ann', 'sums')}/1.out": "3",
            f"{place('ann', 'sums')}/2.out": "7",
            f"{place('ann', 'sums')}/solve.py": program,
            f"{place('ann', 'add')}/main.py": program,
            f"{place('ann', 'add')}/1.out": "9",
            f"{place('bob', 'sums')}.zip": zipped({"out/output_2.txt": "7"}),
            f"{place('cy', 'sums')}.py": program,
        }
    )
    ran = sums.run("grade", "round.yaml", "class", "--json")
    assert "solve.py" not in ran.err
    standings = ran.json
    totals = {one["name"]: one["total"] for one in standings["students"]}
    assert totals == {"ann": 200, "bob": 50, "cy": 0}
    assert [one["reason"] for one in standings["unmatched"]] == [
        "1 takes outputs, and not a program"
    ]


def test_grade_takes_outputs_that_a_course_site_has_renamed(sums):
    sums.write({"round.yaml": "version: 1\nproblems: {A: sums}\n"})
    sums.write({"class/ann_4101_9001_A_1.out": "3", "class/ann_4101_9002_output_2.txt": "7"})
    sums.write({"class/Bob B_12_assignsubmission_file_2.out": "7"})
    students = sums.run("grade", "round.yaml", "class", "--json").json["students"]
    assert {one["name"]: one["total"] for one in students} == {"ann": 100, "Bob B": 50}


def test_grade_takes_a_label_in_an_outputs_name_and_reports_a_misnamed_one(sums):
    contest = "version: 1\nproblems: {A: sums, B: add}\n"
    sums.write({"round.yaml": contest, "add/1.in": "1 2\n", "add/1.ans": "3\n"})
    sums.write({"class/ann/A_2.txt": "7", "class/ann/a.out": "", "class/bob/A/first.out": "3"})
    standings = sums.run("grade", "round.yaml", "class", "--json").json
    ann, bob = standings["students"]
    assert (ann["total"], standings["unmatched"]) == (50, [])
    assert "it holds no test's output" in bob["problems"]["A"]["message"]
