"""`grade`, and the other commands on a contest."""

import csv

import pytest

import harness
from harness.contest.reading import read_contest
from harness.execution.jobs import RunTests
from harness.execution.scheduler import Scheduler
from harness.model.errors import ConfigError
from harness.session.session import Options, open_session
from harness.watch.watchlist import Watched, Watchlist
from tests.contest.test_students import zipped

ADD, THREE, NONE = "print(sum(map(int, input().split())))\n", "print(3)\n", "print()\n"
TESTS = {
    "add/1.in": "1 2\n",
    "add/1.out": "3\n",
    "add/2.in": "2 2\n",
    "add/2.out": "4\n",
    "times/1.in": "1 3\n",
    "times/1.out": "3\n",
    "times/2.in": "4 5\n",
    "times/2.out": "20\n",
}


@pytest.fixture
def coach(space):
    space.write({f"tests/{name}": text for name, text in TESTS.items()})
    return space


def rows(ran):
    return [(one["rank"], one["name"], one["total"]) for one in ran.json["students"]]


def listed(wanted):
    with open_session(Options(), print) as session:
        contest = read_contest(wanted, session.store)
    return contest.title, [(one.label, one.name) for one in contest.problems]


def test_standings_in_json_and_csv(coach):
    files = {"s1/add.py": ADD, "s1/Times.py": THREE, "=s2/add.py": THREE, "s3/times.py": THREE}
    coach.write({"class.zip": zipped(files)})
    ran = coach.run("grade", "tests", "class.zip", "--json", "--csv", "r.csv")
    assert (ran.code, rows(ran)) == (0, [(1, "s1", 150), (2, "=s2", 50), (2, "s3", 50)])
    assert ran.json["problems"][0] == {"label": "add", "name": "add", "max_score": 100}
    second = ran.json["students"][1]
    assert set(second) == {"name", "total", "rank", "problems"}
    assert second["problems"]["times"] is None
    assert second["problems"]["add"]["source"] == "class.zip/=s2/add.py"
    with open("r.csv", encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[:3] == [
            ["rank", "student", "total", "add", "times", "note"],
            ["1", "s1", "150", "100", "50", ""],
            ["2", "'=s2", "50", "50", "0", ""],
        ]


def test_an_unmatched_file_is_listed_and_fails_the_run(coach):
    coach.write({"class/s1/add.py": THREE, "class/s1/final.py": ADD})
    ran = coach.run("grade", "tests", "class")
    assert ran.code == 1
    assert "1 s1 * 50 WA 50 ." in " ".join(ran.out.split())
    assert "class/s1/final.py: it names no problem" in ran.out


def test_the_contest_is_no_student(coach):
    coach.write({"s1/add.py": ADD})
    assert rows(coach.run("grade", "tests", ".", "--json")) == [(1, "s1", 100)]


def test_judge_says_that_a_contest_is_not_one_problem(coach):
    coach.write({"round.yaml": "problems: {A: tests/add}", "add.py": ADD})
    ran = coach.run("judge", "round.yaml", "add.py")
    assert (ran.code, "this is a contest" in ran.err) == (2, True)


def test_a_source_that_cannot_be_graded_has_no_score(coach):
    coach.write({"class/s1/add.xyz": "?", "class/s1/add.py": THREE, "class/s2/add.py": NONE})
    ran = coach.run("grade", "tests", "class", "--json")
    assert (ran.code, rows(ran)) == (1, [(1, "s2", 0), (None, "s1", None)])
    got = ran.json["students"][1]["problems"]["add"]
    assert got["score"] is None
    assert "'.xyz'" in got["message"]
    assert "--language" not in got["message"]


def test_the_best_or_the_last_attempt_counts(coach):
    coach.write({"c/s1/add.py": NONE, "c/s1/add-2.py": ADD, "c/s1/add-10.py": THREE})
    assert harness.grade("tests", "c").students[0].total == 100
    assert harness.grade("tests", ["c"], attempt="last").students[0].total == 50
    with pytest.raises(ConfigError, match="best or last"):
        harness.grade("tests", "c", attempt="first")


def test_resume_repeats_only_what_changed(coach, own_cache):
    coach.write({"class/s1/add.py": ADD, "class/s1/times.py": THREE})
    coach.run("grade", "tests", "class")
    coach.write({"class/s1/times.py": NONE})
    ran = coach.run("grade", "tests", "class", "--resume", "--json")
    assert (ran.json["runs"], ran.json["reused_runs"], rows(ran)) == (4, 2, [(1, "s1", 100)])


def test_all_problems_share_one_queue(coach, monkeypatch):
    queues, as_done = [], Scheduler.as_done

    def recorded(self, work, **options):
        jobs = []
        queues.append(jobs)
        noted = (jobs.append(item and item[1]) or item for item in work)
        return as_done(self, noted, **options)

    monkeypatch.setattr(Scheduler, "as_done", recorded)
    coach.write({"class/s1/add.py": ADD, "class/s1/times.py": THREE})
    coach.run("grade", "tests", "class")
    runs = [sum(len(job.runs) for job in jobs if isinstance(job, RunTests)) for jobs in queues]
    assert [count for count in runs if count] == [4]


def test_a_contest_file_gives_labels_points_limits_and_aliases(coach):
    entry = "{problem: ../tests/add, points: 30, time_limit: 3s, aliases: [task3]}"
    coach.write({"r/round.yaml": f"version: 1\nproblems:\n  C: {entry}\n", "c/s1/task3.py": THREE})
    ran = coach.run("grade", "r/round.yaml", "c", "--json")
    assert ran.json["problems"] == [{"label": "C", "name": "add", "max_score": 30}]
    got = ran.json["students"][0]["problems"]["C"]
    assert (got["score"], got["max_score"], got["time_limit_ms"]) == (15, 30, 3000)


POLYGON = """\
    <contest><names><name language="english" value="Round"/></names><problems>
    <problem index="a" url="https://example.org/p/x/times"/>
    <problem index="b" url="https://example.org/p/x/add"/>
    </problems></contest>"""


@pytest.mark.parametrize(
    ("name", "text", "title", "labels"),
    [
        ("contest.yaml", "title: Round\nproblems: {A: times, B: add}", "Round", "A B"),
        ("problems.yaml", "\ufeff- {id: times, label: A}\r\n- {id: add, label: B}", "tests", "A B"),
        ("contest.xml", POLYGON, "Round", "A B"),
        ("contest.yaml", "name: r\ndescription: Round\ntasks: [times, add]", "Round", "times add"),
    ],
)
def test_each_kind_of_contest_file(coach, name, text, title, labels):
    coach.write({f"tests/{name}": text})
    expected = title, list(zip(labels.split(), ["times", "add"], strict=True))
    assert listed(f"tests/{name}") == listed("tests") == expected


def test_a_zip_of_problems_is_a_contest(space):
    space.write({"r.zip": zipped({f"round/{name}": text for name, text in TESTS.items()})})
    assert listed("r.zip") == ("r", [("add", "add"), ("times", "times")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("problems:\n  A: tests/ad", "round.yaml:2"),
        ("problems:\n  A: {problem: tests/add, point: 3}", "points"),
        ("problems:\n  A: tests/add\n  a: tests/times", "both have the label"),
        ("problems:\n  ../A: tests/add", "cannot be a folder's name"),
        ("problems: {}", "no problems"),
        ("version: 2\nproblems: {A: tests/add}", "version 1"),
        ("- {id: gone}", "no folder or zip 'gone'"),
        ("subtasks: []", "one problem"),
    ],
)
def test_a_bad_contest_file_is_refused(coach, text, cause):
    coach.write({"round.yaml": text, "class/s1/add.py": ADD})
    ran = coach.run("grade", "round.yaml", "class")
    assert (ran.code, cause in ran.err) == (2, True), ran.err


@pytest.mark.slow
def test_verify_and_generate_take_a_contest(good, coach):
    good.write({"round.yaml": "problems:\n  A: {problem: sum, time_limit: 3s}\n  B: tests/add\n"})
    ran = good.run("verify", "round.yaml", "--json")
    limits = [(one["problem"], one["time_limit_ms"]) for one in ran.json["problems"]]
    assert (ran.code, limits) == (0, [("sum", 3000), ("add", 2000)])
    assert good.run("generate", "round.yaml", "--out", "made").code == 0
    good.write({"class/s1/a.py": "input()\n" + ADD, "class/s1/b.py": NONE})
    assert rows(good.run("grade", "made", "class", "--json")) == [(1, "s1", 100)]


def test_watching_a_contest_watches_its_problems(good):
    good.write({"round.yaml": "problems: {A: sum}"})
    watched = set(Watchlist(Watched(("round.yaml",))).scan())
    assert {good.folder / "round.yaml", good.folder / "solutions/sum/right.py"} <= watched


def test_judge_takes_a_zip_and_leaves_out_installed_packages(coach):
    files = {"s1/add.py": "import util\n", "s1/util.py": "def f(): pass\n", "s2.py": THREE}
    files["s1/add.py"] += ADD
    files |= {"s1/env/pyvenv.cfg": "", "s1/env/bin/x.py": THREE, "s1/node_modules/x/i.js": ""}
    files |= {"s1/cmake-build-debug/x.py": THREE, "s1/add.xcodeproj/project.pbxproj": ""}
    coach.write({"c.zip": zipped(files), **{f"c/{name}": text for name, text in files.items()}})
    for wanted in ("c", "c.zip"):
        judged = coach.run("judge", "tests/add", wanted, "--json").json["submissions"]
        got = {one["source"]: one["verdict"] for one in judged}
        assert got == {f"{wanted}/s1/add.py": "AC", f"{wanted}/s2.py": "WA"}
