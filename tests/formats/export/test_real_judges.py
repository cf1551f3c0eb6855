"""Kattis's verifyproblem and DMOJ's judge give exported problems the scores that we give."""

import random
import shutil
from pathlib import Path

import pytest

from harness.checking.dmoj.comparisons import CHECKERS, checker
from harness.problem.workspace import bundled_workspace
from tests.formats.export.judges import (
    dmoj_batches,
    dmoj_checkers,
    dmoj_cli,
    needs_judges,
    verifyproblem,
)
from tests.formats.export.problems import EXAMPLES, PASSES, add_statement
from tests.portable.test_comparisons import pair
from tests.test_examples import EXAMPLES as WORKSPACE
from tests.test_examples import SCORES

pytestmark = [needs_judges, pytest.mark.slow]


def export(space, problem, format_name):
    ran = space.run("export", problem, "--format", format_name, "--out", f"out/{problem}", "--json")
    assert ran.code == 0, ran.err
    return {one["source"]: Path("out", problem, one["path"]) for one in ran.json["solutions"]}


def our_scores(space, problem, sources):
    ran = space.run("judge", problem, *sources, "--json")
    return {Path(one["source"]).name: one["score"] for one in ran.json["submissions"]}


@pytest.mark.parametrize("name", EXAMPLES)
def test_kattis_scores_each_kind_of_problem(space, tmp_path, name):
    EXAMPLES[name].write(space)
    export(space, "p", "kattis")
    parts = "config", "validators", "data", "submissions"
    assert verifyproblem(Path("out/p"), tmp_path, "-t", "5", "-p", *parts) == EXAMPLES[name].scores


@pytest.mark.parametrize("name", EXAMPLES)
def test_dmoj_scores_each_kind_of_problem(space, tmp_path, name):
    EXAMPLES[name].write(space)
    filed = export(space, "p", "dmoj")
    assert dmoj_cli(Path("out/p"), tmp_path, [*filed.values()], 5) == EXAMPLES[name].scores


@pytest.mark.parametrize("name", PASSES)
def test_both_judges_run_the_passes(space, tmp_path, name):
    PASSES[name].write(space)
    export(space, "p", "kattis")
    parts = "config", "validators", "data", "submissions"
    assert verifyproblem(Path("out/p"), tmp_path, "-p", *parts) == PASSES[name].scores
    shutil.rmtree("out")
    filed = export(space, "p", "dmoj")
    assert dmoj_cli(Path("out/p"), tmp_path, [*filed.values()], 5) == PASSES[name].scores


def test_kattis_compiles_a_statement_full_of_special_characters(good, tmp_path):
    add_statement(good)
    export(good, "sum", "kattis")
    verifyproblem(Path("out/sum"), tmp_path, "-p", "config", "statement")


# PyPy runs Python at another speed, so these pass other subtasks in time there than here.
SPEED_DECIDES = ("brute.py", "paint_matches.cpp", "row_deques.cpp")


@pytest.mark.parametrize("problem", ["coffee", "logo", "triangle"])
def test_verifyproblem_finds_no_error_in_a_bundled_problem(space, tmp_path, problem):
    filed = export(space, problem, "kattis")
    judged = {source: path for source, path in filed.items() if "submissions" in path.parts}
    # One of each outcome, since verifyproblem takes minutes for each on some hundreds of tests.
    steady = (one for one in sorted(judged, reverse=True) if not one.endswith(SPEED_DECIDES))
    kept = {judged[source].parent: source for source in steady}.values()
    for source in judged.keys() - kept:
        judged[source].unlink()
    theirs = verifyproblem(Path("out", problem), tmp_path, "-j", "2")
    ours = our_scores(space, problem, [bundled_workspace() / source for source in kept])
    assert theirs == ours
    assert {0, 100} <= set(ours.values())


@pytest.mark.parametrize(
    ("problem", "scores"),
    [
        ("logo", {"optimized.cpp": 100, "small_grid.py": 30, "one_axis.py": 0}),
        ("coffee", {"optimized.cpp": 100, "short_sums.cpp": 20, "one_per_corner.py": 0}),
    ],
)
def test_dmoj_scores_a_bundled_problem(space, tmp_path, problem, scores):
    sources = [path for path in export(space, problem, "dmoj").values() if path.name in scores]
    assert dmoj_cli(Path("out", problem), tmp_path, sources, 3) == scores
    assert our_scores(space, problem, sources) == scores


@pytest.mark.parametrize("problem", SCORES)
def test_dmoj_gives_an_examples_solutions_our_verdicts_and_scores(space, tmp_path, problem):
    shutil.copytree(WORKSPACE, space.folder, dirs_exist_ok=True)
    filed = export(space, problem, "dmoj")
    ours = {}
    for one in space.run("judge", problem, *filed, "--json").json["submissions"]:
        samples, *scored = [(subtask["verdict"], subtask["score"]) for subtask in one["subtasks"]]
        ours[Path(one["source"]).name] = [*scored, samples]  # the order of the batches
    theirs = dmoj_batches(Path("out", problem), tmp_path, [*filed.values()], 2)
    assert theirs == ours
    assert {name: sum(points for _, points in theirs[name]) for name in theirs} == SCORES[problem]


@pytest.mark.parametrize("name", CHECKERS)
def test_a_stand_in_rules_as_dmojs_own_checker_does(tmp_path, name):
    chance, calls, ours = random.Random(name), [], []
    for _ in range(2000):
        output, answer = (data.decode() for data in pair(chance))
        lines = len([line for line in answer.replace("\r", "\n").split("\n") if line])
        if name == "linematches" and not lines:
            continue
        keywords = {"point_value": 1, "point_distribution": [*range(1, lines + 1)]}
        keywords |= {"filter_new_line": chance.random() < 0.5, "precision": chance.choice([1, 6])}
        calls.append((name, output, answer, keywords))
        result = checker(name)(output, answer, **keywords)
        ours.append([result] * 2 if isinstance(result, bool) else [result.passed, result.points])
    theirs = dmoj_checkers(tmp_path, calls)
    assert [
        call for call, one, other in zip(calls, ours, theirs, strict=True) if one != other
    ] == []
    assert {passed for passed, _ in ours} == {False, True}


@pytest.mark.parametrize("format_name", ["kattis", "dmoj"])
def test_a_bundled_problem_scores_the_same_in_place(space, format_name):
    scores = {"optimized.cpp": 100, "small_grid.py": 30, "one_axis.py": 0}
    sources = [path for path in export(space, "logo", format_name).values() if path.name in scores]
    assert our_scores(space, "out/logo", sources) == scores
