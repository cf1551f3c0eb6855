"""`export --format domjudge`. DOMjudge is not here, so its zips are read back as it reads them."""

import os
import re
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.formats.export.judges import bapctools, needs_judges
from tests.formats.export.problems import EXAMPLES, ONE_SUBTASK, Example, echo
from tests.formats.export.test_cms_export import ALL, marked
from tests.formats.export.test_in_place import scores

KINDS = ["floats", "shares", "groups", "relayed", "testlib", "passes", "talking passes"]


def export(space, out="p.zip"):
    return space.run("export", "p", "--format", "domjudge", "--out", out, "--json")


def pass_fail(example):
    """Only a solution that passes every test in full is accepted."""
    return {name: 100 * (one[1] == "AC") for name, one in example.solutions.items()}


@pytest.mark.parametrize("name", marked(KINDS, quick=["floats"]))
def test_only_what_passes_in_full_is_accepted(space, name):
    ALL[name].write(space)
    ran = export(space)
    assert any("pass-fail" in warning for warning in ran.json["warnings"])
    assert scores(space, "p.zip") == pass_fail(ALL[name])
    accepted = {one["source"] for one in ran.json["solutions"] if "/accepted/" in one["path"]}
    assert accepted == {f"solutions/{x}" for x, score in pass_fail(ALL[name]).items() if score}


@needs_judges
@pytest.mark.slow
@pytest.mark.parametrize("name", ["testlib", "talking passes"])
def test_bapctools_gives_each_solution_the_verdict_of_its_folder(space, tmp_path, name):
    ALL[name].write(space)
    filed = [Path(one["path"]) for one in export(space, "out/p").json["solutions"]]
    _, validated, ran = bapctools(Path("out/p"), tmp_path, "upgrade", "validate", "run")
    assert re.search(r"^Input validation: Done$", validated, re.M), validated
    verdicts = dict(re.findall(r"^\w+/(\S+): +([A-Z]+) ", ran, re.M))
    assert verdicts == {one.name: "AC" if "accepted" in one.parts else "WA" for one in filed}, ran
    assert {name for name in verdicts if verdicts[name] == "AC"} == {"right.py"}


def test_the_zip_is_laid_out_as_the_import_wants(space):
    EXAMPLES["shares"].write(space)
    assert export(space).json["max_score"] == 1
    with zipfile.ZipFile("p.zip") as archive:
        names = archive.namelist()
        ini = archive.read("domjudge-problem.ini").decode()
        settings = yaml.safe_load(archive.read("problem.yaml"))
    assert ini == 'externalid = "p"\nshort-name = "p"\ntimelimit = 2\n'
    assert (settings["validation"], settings["limits"]) == ("custom", {"memory": 256, "output": 64})
    validator = [name.split("/", 2)[2] for name in names if "output_validators/output/" in name]
    assert validator == ["", "build", "files.tar", "run"]  # DOMjudge drops the folders' names.
    assert len([name for name in names if name.startswith("data/sample/")]) == 3


def test_a_test_is_checked_under_each_subtasks_args(space):
    config = """\
        reference: solutions/a.py
        checker: check.py
        subtasks:
          - {name: lax, points: 0, args: {within: 2}, tests: ["random n=5"]}
          - {name: strict, points: 100, includes: [lax], args: {within: 1}}
        """
    check = """\
        def check(given, output, answer, within):
            return abs(output.integer() - answer.integer()) <= within
        """
    solutions = {"a.py": (echo(), "AC", 100), "b.py": ("print(6)", "AC", 100)}
    example = Example(config, solutions | {"c.py": ("print(7)", "WA", 0)}, {"check.py": check})
    example.write(space)
    assert not any("pass-fail" in warning for warning in export(space).json["warnings"])
    assert scores(space, "p.zip") == example.scores


def test_a_zip_replaces_only_an_unedited_export_of_the_same_problem(space):
    EXAMPLES["floats"].write(space)
    assert export(space).code == 0
    first = Path("p.zip").read_bytes()
    assert (export(space).code, Path("p.zip").read_bytes()) == (0, first)
    with zipfile.ZipFile("p.zip", "a") as archive:
        archive.writestr("attachments/notes.txt", "mine")
    space.write({"other.zip": "mine"})
    for name in ("p.zip", "other.zip"):
        before, ran = Path(name).read_bytes(), export(space, name)
        assert (ran.code, Path(name).read_bytes()) == (2, before)
        assert "is in the way" in ran.json["error"]["message"]


def test_a_folder_gets_the_package_and_its_zip(space):
    EXAMPLES["floats"].write(space)
    assert export(space, "out").json["zip"] == "out/p.zip"
    with zipfile.ZipFile("out/p.zip") as archive:
        assert archive.read("problem.yaml") == Path("out/problem.yaml").read_bytes()


@pytest.mark.parametrize(
    ("more", "key"),
    [
        ("graders: {python: [g.py]}", "graders"),
        ("files: {input: a.in}", "files"),
        ("type: output-only", "type"),
    ],
)
def test_what_domjudge_cannot_do_is_refused_by_name(space, more, key):
    config = f"reference: solutions/a.py\n{more}\n{ONE_SUBTASK}"
    Example(config, {"a.py": (echo(), "AC", 100)}, {"g.py": ""}).write(space)
    assert f"{key}: cannot be exported" in export(space).json["error"]["message"]
    assert not os.path.exists("p.zip")
