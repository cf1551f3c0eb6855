import codecs

import pytest
from msgspec.structs import replace

import harness
from harness.authoring import Rng
from harness.model.errors import Place
from harness.problem.config import read_config
from harness.problem.recipes import keywords, parse_recipe


def load(space, seed=None):
    return read_config(space.folder / "configs/sum.yaml", ["python"], seed)


def seeds(problem):
    return {test.name: test.seed for subtask in problem.subtasks for test in subtask.tests}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
    ids=["BOM", "CRLF", "UTF-16", "no last newline"],
)
def test_how_a_config_was_saved_changes_nothing(good, save):
    before = load(good)
    path = good.folder / "configs/sum.yaml"
    path.write_bytes(save(path.read_text()))
    after = load(good)
    assert after.spec.fingerprint == before.spec.fingerprint
    assert [replace(one, spec=None) for one in after.subtasks] == [
        replace(one, spec=None) for one in before.subtasks
    ]
    assert [one.name for one in harness.load_problem("sum").subtasks] == ["small", "full"]


def test_yaml_does_not_choose_the_types(space):
    config = """\
        version: 1
        title: 1.10
        limits: {time: 1.5s, memory: 64 MB}
        checker: {use: floats, absolute: 1e-6, ignore_case: yes}
        subtasks:
          - {name: no, points: 010, tests: [{file: a.in}], args: {a: 010, b: no, c: 1e-6, d: "5"}}
          - {name: 010, points: 2.5, includes: [no]}
          - {name: null, points: 1e1, includes: [010]}
        """
    space.write({"configs/sum.yaml": config, "a.in": ""})
    problem = load(space)
    assert problem.title == "1.10"
    assert (problem.limits.time_ms, problem.limits.memory_bytes) == (1500, 64 << 20)
    assert problem.checker.options == (("absolute", "0.000001"),)
    assert problem.checker.ignore_case
    assert [(one.name, one.points, one.includes) for one in problem.subtasks] == [
        ("no", 10, ()),
        ("010", 2.5, ("no",)),
        ("null", 10, ("no", "010")),
    ]
    assert dict(problem.subtasks[0].arguments) == {"a": 10, "b": "no", "c": 1e-6, "d": "5"}


def test_anchors_merges_and_listed_constraints(good):
    before = load(good).subtasks[0].spec.fingerprint
    good.edit("constraints: n <= 3", "constraints:\n      - n <= 3")
    good.edit("  - name: full", "  - &full\n    name: full")
    good.edit("solutions:", "  - {<<: *full, name: again}\nsolutions:")
    problem = load(good)
    assert problem.subtasks[0].spec.fingerprint == before
    assert (problem.subtasks[2].name, problem.subtasks[2].points) == ("again", 70)


def test_names_and_seeds_are_pinned(good):
    assert seeds(load(good)) == {
        "small/sample": None,
        "small/random-4c7be53dca": 401931760,
        "small/random-af662d3c2e": 1407164544,
        "full/same-2f3c61c7fa": 2028989679,
    }


def test_adding_a_line_or_raising_a_count_changes_no_other_test(good):
    before = seeds(load(good))
    good.edit("- random count=2", "- random n=2\n      - random count=5")
    good.edit("value=7", "value=6,7")
    after = seeds(load(good))
    assert before.items() < after.items()
    assert len(after) == len(before) + 5


def test_the_problems_seed_changes_every_generated_test(good):
    assert seeds(load(good)).keys() & seeds(load(good, seed=1)).keys() == {"small/sample"}


def test_a_repeated_recipe_counts_once_and_is_reported(good):
    good.edit("- random count=2", "- random count=2\n      - random")
    problem = load(good)
    assert len(problem.subtasks[0].tests) == 3
    assert "sum.yaml:18 repeats a test of line 17" in problem.findings[0].message


def test_what_a_generator_is_called_with(good):
    line = parse_recipe('f n=min,max a=max big=10^18 p=0.5 s=top t="a, b" on=true r=2..4', Place())
    spec = load(good).subtasks[0].spec
    first, second = (keywords(recipe, spec, Rng(1), Place()) for recipe in line.recipes)
    assert first.pop("r") in (2, 3, 4)
    assert first == {"n": 1, "a": 100, "big": 10**18, "p": 0.5, "s": "top", "t": "a, b", "on": True}
    assert second["n"] == 3
    assert {keywords(line.recipes[0], spec, Rng(seed), Place())["r"] for seed in range(40)} == {
        2,
        3,
        4,
    }


def test_a_workspace_is_found_from_below_and_hides_bundled_names(good, monkeypatch):
    (good.folder / "configs/coffee.yaml").write_text(
        (good.folder / "configs/sum.yaml").read_text().replace("same n=max value=7", "random")
    )
    good.write({"configs/training.yaml": "epochs: 3\n"})
    monkeypatch.chdir(good.folder / "solutions")
    assert harness.load_problem("sum").title == "Sum"  # though a folder here has that name
    listed = {one["name"]: one["bundled"] for one in good.run("list", "--json").json["problems"]}
    assert listed == {"coffee": False, "sum": False, "logo": True, "triangle": True}


def test_a_config_elsewhere_starts_from_its_own_folder(space):
    config = """\
        version: 1
        limits: {time: 1s, memory: 64MiB}
        subtasks:
          - name: all
            points: 1
            tests:
              - file: data/*.in
        """
    space.write({"far/task.yml": config, "far/data/10.in": "", "far/data/9.in": ""})
    problem = read_config(space.folder / "far/task.yml", [])
    assert list(seeds(problem)) == ["all/9", "all/10"]


def test_a_list_of_one_recipe_needs_no_quotes(good):
    good.edit("\n      - same n=max value=7", " [same n=max value=7]")
    assert good.run("list", "--json").json["problems"][0]["tests"] == 4
