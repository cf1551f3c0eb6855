"""The JSON Schema for editors says what the config's parser does."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from harness.execution.task_types import TASK_TYPES
from harness.problem.config import read_config
from harness.problem.schema import schema_text

ROOT = Path(__file__).resolve().parents[2]
SCHEMA_FILE = ROOT / "configs/harness.schema.json"
SCHEMA = json.loads(SCHEMA_FILE.read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
LANGUAGES = ("cpp", "python")

COMMON = """\
version: 1
title: 2048
statement: file.txt
limits: {time: 1.5s, memory: 1 GB, output: 1MiB, jury_time: 1m, time_factor: {python: 2.5}}
input: [ "n" ]
constraints: 1 <= n <= 9
reference: tool.py
brute: tool.py
seed: 10^3
random_version: 1
graders: {cpp: [file.txt], python: tool.py}
validator: {run: tool.py, protocol: kattis}
solutions: {tool.py: [WA, RE], file.txt: {"1": AC}}
subtasks:
  - {name: 1, points: 0.5, tests: random, validator: tool.py}
  - name: last
    points: 1e2
    constraints: n <= 3
    scoring: sum
    includes: 1
    requires: [1]
    args: {deep: true}
    validator: {run: tool.py, protocol: testlib}
    tests:
      - random n=max
      - file: file.txt
      - {run: tool.py, count: 2, seed: 5}
"""
ENDINGS = [
    "checker: lines\nfiles: {input: a.in, output: a.out}",
    "checker: tool.py",
    "checker: {use: floats, absolute: 1e-6, relative: 0.1, ignore_case: yes}",
    "checker: {use: unordered, by: tokens}",
    "checker: {run: tool.py, protocol: dmoj, type: peg, full_score: 10}",
    "interactor: {run: tool.py, protocol: testlib, full_score: 10}",
    "interactor: tool.py",
]
"""With each of these in turn, the parser reads every kind of map and choice that it has."""


def test_the_committed_file_is_current():
    assert SCHEMA_FILE.read_text() == schema_text(TASK_TYPES), "run `make schema`"


def keys_in(part):
    if isinstance(part, dict):
        yield from part.get("properties", {}).items()
        part = list(part.values())
    for item in part if isinstance(part, list) else ():
        yield from keys_in(item)


def test_it_is_a_schema_that_explains_every_key():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert {bool(value.get("description")) for _, value in keys_in(SCHEMA)} == {True}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_accepts_what_the_parser_does(space, ending):
    space.write({"file.txt": "1\n", "tool.py": "check = validate = interact = None\n"})
    space.write({"a.yaml": COMMON + ending})
    read_config(space.folder / "a.yaml", LANGUAGES)
    VALIDATOR.validate(yaml.safe_load(COMMON + ending))


def test_it_accepts_the_repositorys_configs():
    patterns = (
        "configs/*.yaml",
        "harness/problem/starter/configs/*.yaml",
        "examples/**/configs/*.yaml",
    )
    configs = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert len(configs) >= 4
    for path in configs:
        VALIDATOR.validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("title:", "titel:"),
        ("time: 1.5s", "time: 2"),
        ("time: 1.5s, ", ""),
        ("scoring: sum", "scoring: max"),
        ("points: 0.5", "points: -1"),
        ("[WA, RE]", "[WA, JE]"),
        ("protocol: kattis", "protocol: dmoj"),
        ("count: 2", "count: many"),
    ],
)
def test_it_marks_a_mistake(old, new):
    assert not VALIDATOR.is_valid(yaml.safe_load(COMMON.replace(old, new)))
