"""`export --format cms`. CMS itself is not here, so tasks are read back and their programs run."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.formats.export.olympiad import OLYMPIAD
from tests.formats.export.problems import EXAMPLES, ONE_SUBTASK, Example, echo
from tests.formats.export.test_in_place import scores
from tests.formats.packages import RIGHT, judged
from tests.formats.test_cms import TWO_WAY_MANAGER
from tests.formats.test_cms import write as write_task
from tests.support import needs_cpp

ALL = EXAMPLES | OLYMPIAD


def marked(names, quick=()):
    def marks(name):
        is_compiled = any(file.endswith((".c", ".cpp")) for file in ALL[name].files)
        return [needs_cpp] * is_compiled + [pytest.mark.slow] * (name not in quick)

    return [pytest.param(name, marks=marks(name)) for name in names]


def export(space, example=None):
    if example:
        example.write(space)
    ran = space.run("export", "p", "--format", "cms", "--out", "out", "--json")
    assert ran.code == 0, ran
    return yaml.safe_load(Path("out/task.yaml").read_text())


@pytest.mark.parametrize("name", marked(ALL, quick=["files", "interactive"]))
def test_a_task_scores_as_its_config_does(space, name):
    export(space, ALL[name])
    assert scores(space, "out") == ALL[name].scores


@pytest.mark.parametrize("name", marked(OLYMPIAD))
def test_the_configs_have_these_scores(space, name):
    OLYMPIAD[name].write(space)
    assert scores(space, "p") == OLYMPIAD[name].scores


def test_a_sum_is_a_group_for_each_test_and_requires_adds_tests(space):
    task = export(space, EXAMPLES["dependencies"])
    assert list(zip(task["subtask_names"], task["score_type_parameters"], strict=True)) == [
        ("samples", [0, "(000)$"]),
        ("needs later", [8, "(001|002|003)$"]),
        ("later", [8, "(002)$"]),
        ("later", [8, "(003)$"]),
        ("each", [16, "(002|003|004)$"]),
        ("each", [16, "(002|003|005)$"]),
        ("needs samples", [44, "(000|006)$"]),
    ]
    assert task["score_mode"] == "max"
    assert sorted(os.listdir("out/att")) == ["p.input0.txt", "p.output0.txt"]


def test_thirds_of_the_points_are_read_back_exactly(space):
    config = "reference: solutions/a.py\n" + ONE_SUBTASK.replace("1,2", "1,2,3")
    export(space, Example(config, {"a.py": (echo(), "AC", 100)}, {}))
    (only,) = space.run("judge", "out", "solutions/a.py", "--json").json["submissions"]
    assert [(one["name"], one["score"]) for one in only["subtasks"]] == [("all", 100)]


def test_contestants_see_neither_a_checkers_message_nor_what_it_prints(space):
    export(space, EXAMPLES["shares"])
    space.write({"got": "-2\n", "box/empty": ""})
    files = ["out/input/input1.txt", "out/output/output1.txt", "got"]
    ended = subprocess.run(
        ["out/check/checker", *files], capture_output=True, env={"TMPDIR": "box"}
    )
    assert (ended.returncode, ended.stdout) == (0, b"0.5\n")
    assert ended.stderr == b"translate:partial\nADMIN_MESSAGE: negated\n"
    assert os.listdir("box") == ["empty"]


def test_a_checkers_crash_is_the_judges_error(space):
    crash = "def check(given, output, answer):\n    return 1 / output.integer()\n"
    config = "reference: solutions/a.py\nchecker: check.py\n" + ONE_SUBTASK
    export(space, Example(config, {"a.py": ("print(1)", "AC", 100)}, {"check.py": crash}))
    space.write({"zero.py": "print(0)"})
    ran = space.run("judge", "out", "zero.py")
    assert ran.code == 3
    assert "JE" in ran.out


OWN_PROCESS = {
    "talk.py": "import os\nprint(os.getpid(), flush=True)\nexit(42 if input() == 'yes' else 43)\n",
    "talk.c": "#include <stdio.h>\n#include <unistd.h>\n"
    'int main(void) { printf("%d\\n", getpid()); fflush(stdout); return getchar() - 79; }\n',
}


@pytest.mark.parametrize("file", ["talk.py", pytest.param("talk.c", marks=needs_cpp)])
def test_an_interactor_runs_in_the_managers_one_process(space, file):
    config = f"interactor: {{run: {file}, protocol: kattis}}\n{ONE_SUBTASK}"
    export(space, Example(config, {}, {file: OWN_PROCESS[file]}))
    os.mkfifo("up")
    os.mkfifo("down")
    with (
        open("out/input/input0.txt") as given,
        subprocess.Popen(
            ["out/check/manager", "up", "down"], stdin=given, stdout=subprocess.PIPE, env={}
        ) as manager,
    ):
        with open("down") as heard, open("up", "w") as said:  # in the order that isolate opens them
            assert int(heard.readline()) == manager.pid
            print("yes", file=said)
        assert manager.communicate(timeout=60)[0] == b"1.0\n"


@needs_cpp
@pytest.mark.slow
def test_a_stub_is_built_as_cms_builds_it_and_contestants_get_only_their_header(space):
    task = export(space, OLYMPIAD["stub"])
    assert (task["user_io"], task["score_mode"]) == ("std_io", "max_subtask")
    assert os.listdir("out/att") == ["task.h"]
    with zipfile.ZipFile("p.pyz", "w") as packed:
        packed.write("out/sol/stub.py", "__main__.py")
        packed.write("solutions/half.py", "p.py")
    ended = subprocess.run([sys.executable, "-I", "p.pyz"], input=b"7\n", capture_output=True)
    assert ended.stdout == b"-7\n", ended.stderr


def test_an_imported_task_goes_back_with_its_own_manager(space):
    files = {"check/manager.py": TWO_WAY_MANAGER}
    write_task(space, "num_processes: 2\n", files, gen=None, saved=[3])
    assert space.run("import", "t").code == 0
    assert space.run("export", "twice", "--format", "cms", "--out", "out").code == 0
    right = "import sys\nprint(int(input()) + (1 if sys.argv[1] == '1' else 3))\n"
    assert [one["verdict"] for one in judged(space, "out", right, RIGHT)] == ["AC", "WA"]


def test_a_tests_weight_is_its_groups_points(space):
    tests = "[{file: 1.in, weight: 3}, {file: 2.in}]"
    config = f"subtasks: [{{name: all, points: 100, scoring: sum, tests: {tests}}}]\n"
    files = {"1.in": "1\n", "2.in": "2\n", "1.ans": "1\n", "2.ans": "2\n"}
    task = export(space, Example(config, {"a.py": (echo(), "AC", 100)}, files))
    assert task["score_type_parameters"] == [[75, "(000)$"], [25, "(001)$"]]


def test_output_only(space):
    config = "type: output-only\nreference: solutions/a.py\n" + ONE_SUBTASK
    assert export(space, Example(config, {"a.py": (echo(), "AC", 100)}, {}))["output_only"]
    space.write({"mine/output_001.txt": "2\n"})
    assert space.run("judge", "out", "mine", "--json").json["submissions"][0]["score"] == 50


def test_each_language_of_the_statement_is_under_the_name_that_cms_knows(space):
    config = "reference: solutions/a.py\nstatement: {sv: a.pdf, en: b.pdf}\n" + ONE_SUBTASK
    files = {"a.pdf": "%PDF-1.4 sv", "b.pdf": "%PDF-1.4 en"}
    task = export(space, Example(config, {"a.py": (echo(), "AC", 100)}, files))
    assert task["primary_language"] == "sv"
    written = {path.name: path.read_text() for path in Path("out/statement").iterdir()}
    assert written == {"swedish.pdf": "%PDF-1.4 sv", "english.pdf": "%PDF-1.4 en"}


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("graders: {cpp: [g.cpp, g.hpp]}", "graders.cpp: cannot be exported: CMS builds"),
        ("graders: {go: [g.go]}", "graders.go: cannot be exported: only graders in"),
        ("type: multi-pass\nchecker: tokens\nfiles: {input: a.in}", "files: cannot be exported"),
        (
            "type: output-only\nchecker: check.py\nsubtasks:\n"
            "- {name: a, points: 1, tests: ['random n=1']}\n"
            "- {name: b, points: 1, requires: [a], tests: ['random n=2']}",
            "would be in CMS twice",
        ),
    ],
)
def test_what_cms_cannot_do_is_refused_by_name(space, more, cause):
    config = f"reference: solutions/a.py\n{more}\n" + ONE_SUBTASK * ("subtasks" not in more)
    files = dict.fromkeys(("g.cpp", "g.hpp", "g.go"), "")
    files["check.py"] = (
        "def check(given, output, answer):\n    return output.integer() > 0 or 0.5\n"
    )
    Example(config, {"a.py": (echo(), "AC", 100)}, files).write(space)
    ran = space.run("export", "p", "--format", "cms", "--out", "out")
    assert ran.code == 2
    assert cause in " ".join(ran.err.split())
    assert not os.path.exists("out")
