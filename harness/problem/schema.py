"""The keys of a config, declared once, as JSON Schema.

The parser takes each map's known and required keys from here, through `Node.as_section`, and
`make schema` writes the whole to `configs/harness.schema.json`, for editors.
"""

from __future__ import annotations

import json
from collections.abc import Iterable

from harness.model.checkers import Arithmetic, Points, Protocol, Spacing
from harness.model.findings import IGNORABLE
from harness.model.verdicts import Verdict
from harness.portable.comparisons import METHODS
from harness.problem.definition import Blame, Say, Scoring
from harness.problem.document import Schema
from harness.spec.spec import RANDOM_VERSIONS

CONFIG_VERSION = 1
MAX_SUBTASKS = 1000
EXPECTABLE = [verdict for verdict in Verdict if verdict not in (Verdict.SKIPPED, Verdict.JE)]
OTHERS = "..."
"""Ends a list of expected verdicts, to allow any other failure besides."""
JUDGES = [one for one in Arithmetic if one is not Arithmetic.EXACT]
SCORES = [one for one in Points if one is not Points.REFUSED]
BLAMES = [Blame.FIRST, Blame.WORST]
PROTOCOLS = {
    "check": (Protocol.TESTLIB, Protocol.KATTIS, Protocol.CMS, Protocol.DMOJ),
    "validate": (Protocol.TESTLIB, Protocol.KATTIS, Protocol.CMS),
    "interact": (Protocol.TESTLIB, Protocol.KATTIS, Protocol.CMS, Protocol.DMOJ),
}
"""What a program may speak, by the function whose job it does."""
BRIDGED_TYPES = {
    "default": Protocol.DMOJ_PLAIN,
    "testlib": Protocol.DMOJ_TESTLIB,
    "coci": Protocol.DMOJ_TESTLIB,
    "peg": Protocol.DMOJ_PEG,
    "cms": Protocol.CMS,
}
"""The protocols of DMOJ's bridged programs, by their `type`."""


def _key(description: str, *forms: Schema) -> Schema:
    """A value that takes any of these forms."""
    return {"description": description} | (forms[0] if len(forms) == 1 else {"anyOf": forms})


def _section(*required: str, **keys: Schema) -> Schema:
    """A map with these keys and no others."""
    return _map_of(False) | {"properties": keys, "required": required}


def _map_of(values: Schema | bool) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _choice(choices: Iterable[object]) -> Schema:
    return {"enum": list(choices)}


_TEXT: Schema = {"type": "string"}
_NOTHING = {"type": "null"}
_NAME = {"type": ["string", "number", "boolean"]}
_NAMES = _NAME, _list_of(_NAME), _NOTHING
_LINES = _TEXT, _list_of(_TEXT), _NOTHING
_NUMBER = {"type": ["number", "string"], "minimum": 0, "pattern": r"^\+?[0-9.][0-9.eE^*+-]*$"}
_FRACTION = _NUMBER | {"pattern": r"^\+?[0-9.][0-9.eE^*/+-]*$"}
_WHOLE = _NUMBER | {"type": ["integer", "string"]}
_FLAG = _choice((True, False, "yes", "no", "on", "off"))
_TIME = _TEXT | {"pattern": "^[0-9.]+ *[A-Za-z]+$", "examples": ["1s", "2s", "500ms"]}
_SIZE = _TIME | {"examples": ["256MiB", "512MiB", "1GiB"]}
_VERDICT = _key(
    "AC: it passes. Any other: this failure occurs, and no other does.", _choice(EXPECTABLE)
)
_VERDICTS = _key(
    "A verdict, or any of several. With `...` last, other failures may occur too.",
    *(_VERDICT, _list_of({"anyOf": (_VERDICT, _choice([OTHERS]))}) | {"minItems": 1}),
)
_SCORE = _key(
    "A score, or a range such as 40..45.", _NUMBER | {"pattern": r"^[0-9.]+( *\.\. *[0-9.]+)?$"}
)
_EXPECTED = {"anyOf": (_VERDICTS, _SCORE)}
_RULING = {
    "full_score": _key("The score that means AC, for a program that gives points.", _FRACTION),
    "scores": _key("What a score means. By default a `share`, where 0 is WA.", _choice(SCORES)),
    "type": _key("For the `dmoj` protocol: the kind of bridged program.", _choice(BRIDGED_TYPES)),
    "keywords": _key("For a function of the `dmoj` protocol: its arguments, as JSON.", _TEXT),
}
_METHOD = _key("A built-in comparison.", _choice(METHODS))
_OPTION_MEANINGS = {
    "absolute": "a number passes within this distance of the answer's",
    "relative": "a number passes within this share of the answer's size",
    "by": "what may come in any order",
}


def _program(function: str, **more: Schema) -> Schema:
    return _section(
        *("run", "protocol"),
        run=_key("The program's source or executable, then its arguments.", _TEXT),
        protocol=_key("How it is called, and how it answers.", _choice(PROTOCOLS[function])),
        **more,
    )


PROGRAMS = {
    "check": _program("check", **_RULING),
    "validate": _program("validate"),
    "interact": _program(
        "interact",
        **_RULING,
        processes=_key("For the `cms` protocol: how many of the solution it talks with.", _WHOLE),
        fifos=_key("For the `cms` protocol: the solution gets two FIFOs as arguments.", _FLAG),
    ),
}


def _tool(function: str) -> tuple[Schema, Schema]:
    file = _key(f"A Python file with a function `{function}`.", _TEXT | {"pattern": r"\.py$"})
    return file, PROGRAMS[function]


COMPARISON = _section(
    "use",
    use=_METHOD,
    ignore_case=_key("Take upper and lower case as the same.", _FLAG),
    spacing=_key("What the white space must be like, once the tokens are right.", _choice(Spacing)),
    like=_key("Fold case and round numbers as this judge does.", _choice(JUDGES)),
    **{
        option: _key(
            f"For `{name}`: {_OPTION_MEANINGS.get(option, 'an option')}.",
            _choice(kind) if isinstance(kind, tuple) else _NUMBER,
        )
        for name, method in METHODS.items()
        for option, kind in method.options.items()
    },
)
OWN_TOOLS = {
    "checker": _key("Replaces the problem's checker here.", {"$ref": "#/properties/checker"}),
    "interactor": _key(
        "Replaces the problem's interactor here.", {"$ref": "#/properties/interactor"}
    ),
    "validator": _key(
        "A further validator, or a list of them.", {"$ref": "#/properties/validator"}
    ),
}
_OF_TESTS = {"weight": _key("Each test's part in a `sum`. 1 by default.", _FRACTION), **OWN_TOOLS}
SCRIPT_TEST = _section(
    "script",
    script=_key("A file with a generator command a line, as Polygon and task-maker keep.", _TEXT),
    answer=_key("Its generators print the answers there, as DMOJ's do.", _choice(["stderr"])),
    **_OF_TESTS,
)
FIXED_TEST = _section(
    "file",
    file=_key("A fixed input; `*` matches several. An .ans or .out by it is its answer.", _TEXT),
    **_OF_TESTS,
)
PROGRAM_TEST = _section(
    "run",
    run=_key("A program that prints an input, then its arguments. {seed} is the test's.", _TEXT),
    count=_key("How many tests to make. 1 by default.", _WHOLE),
    seed=_key("This very seed, and the next ones under a count.", _WHOLE),
    **_OF_TESTS,
)
_RECIPE = _key(
    "A recipe: `auto`, `random` or a function in generators/NAME.py, then key=value. `a,b` makes a "
    "test for each; `a..b` draws; `min` and `max` are the limits.",
    _TEXT | {"examples": ["auto", "random count=5", "random n=max"]},
)
SUBTASK = _section(
    *("name", "points"),
    name=_key("The subtask's name, which is also a folder's.", _NAME),
    points=_key("What the subtask is worth.", _FRACTION),
    constraints=_key("Further constraints, one a line.", *_LINES),
    tests=_key(
        "Recipes, files, programs and scripts, each after a dash.",
        *(_RECIPE, _list_of({"anyOf": (_RECIPE, FIXED_TEST, PROGRAM_TEST, SCRIPT_TEST)}), _NOTHING),
    ),
    scoring=_key(
        "`min` (default): the points times the worst test's share. `sum`: times the mean share.",
        _choice(Scoring),
    ),
    includes=_key("Subtasks whose tests count here too, and theirs in turn.", *_NAMES),
    requires=_key("Subtasks that must be passed in full, or this one scores 0.", *_NAMES),
    requires_passing=_key("As `requires`, but a part of each test's points is enough.", *_NAMES),
    verdict=_key("Its part in the verdict of a solution, as a Kattis group's.", _choice(Say)),
    **OWN_TOOLS,
    args=_key("Values for the checker, interactor and validators: {name: value}.", _map_of(_NAME)),
)
LIMITS = _section(
    *("time", "memory"),
    time=_key("CPU time for one test.", _TIME),
    memory=_key("Peak resident memory for one test.", _SIZE),
    output=_key("Output for one test. 64MiB by default.", _SIZE),
    time_factor=_key("Multiplies the time limit, by language: {python: 3}.", _map_of(_NUMBER)),
    jury_time=_key(
        "For one call of a generator, validator, checker or interactor. 20s by default.", _TIME
    ),
)
FILES = _section(
    input=_key("The file that solutions read, such as task.in.", _TEXT),
    output=_key("The file that solutions write, such as task.out.", _TEXT),
)
CONFIG_FILES = _section(
    **FILES["properties"], optional=_key("A solution may use stdin and stdout instead.", _FLAG)
)
_FILES = _TEXT, _list_of(_TEXT)
BUILD_OF_FILE = _section(
    language=_key("The language to build it in, or `scripts` for a `build` or `run` file.", _TEXT),
    standard=_key("The language's standard, such as gnu++14.", _NAME),
    flags=_key("Further flags for the compiler.", _TEXT),
    files=_key("Files that lie beside the source in its build.", *_FILES),
    linked=_key("Sources that are compiled with it, or that start it.", *_FILES),
    unbuffered=_key("Turn off the buffering of its stdout.", _FLAG),
)
BUILD_OF_LANGUAGE = _section(
    **BUILD_OF_FILE["properties"], prelude=_key("Text to put before a solution's own.", _TEXT)
)
_BUILD_OF_ALL = {
    "online_judge": _key("Define ONLINE_JUDGE, as by default.", _FLAG),
    "only": _key("The only languages that a solution may be in.", *_FILES),
}
CONFIG = _section(
    *("version", "limits", "subtasks"),
    version=_key("The version of this format.", _choice(range(1, CONFIG_VERSION + 1))),
    title=_key("The problem's name in reports and packages.", _NAME),
    limits=_key("What one run may use.", LIMITS),
    input=_key(
        "The input's format, a line for each of its lines: `n m`, `a[n]`, `a[n][m]`, `s:word`, "
        "`repeat n-1: u v`. Start with `|`.",
        *_LINES,
    ),
    constraints=_key(
        "One a line, as in a statement: `1 <= l <= r <= n`, `distinct(a)`, `tree(n, u, v)`. "
        "Start with `|`.",
        *_LINES,
    ),
    reference=_key("The solution that writes the answers.", _TEXT),
    brute=_key("The solution that stress compares with.", _TEXT),
    subtasks=_key(
        "The groups of tests, in the order of judging.",
        _list_of(SUBTASK) | {"minItems": 1, "maxItems": MAX_SUBTASKS},
    ),
    solutions=_key(
        "What verify expects of each solution: a verdict or a score for the whole problem, or a "
        "map from subtasks to those.",
        _map_of({"anyOf": (_EXPECTED, _map_of(_EXPECTED) | {"minProperties": 1})}),
        _NOTHING,
    ),
    share_tests=_key(
        "Each test also counts in every other scored subtask that it is valid in.", _FLAG
    ),
    ignore=_key(
        "Kinds of audit warning that do not apply here.",
        *(_choice(IGNORABLE), _list_of(_choice(IGNORABLE)), _NOTHING),
    ),
    checker=_key(
        "What accepts an output. By default `check` in checkers/NAME.py, or else `tokens`.",
        *(_METHOD, COMPARISON, *_tool("check")),
    ),
    validator=_key(
        "A rule that constraints cannot say. By default `validate` in checkers/NAME.py.",
        *(*_tool("validate"), _list_of({"anyOf": _tool("validate")})),
    ),
    interactor=_key(
        "What talks with the solution. By default `interact` in checkers/NAME.py.",
        *_tool("interact"),
    ),
    graders=_key(
        "For a function-style problem, the files built with a solution, by language: "
        "{cpp: [grader.cpp, task.h]}.",
        _map_of({"anyOf": (_TEXT, _list_of(_TEXT))}),
    ),
    build=_key(
        "How sources are built, by language or by file: {cpp: {standard: gnu++23}}.",
        _map_of(BUILD_OF_LANGUAGE) | {"properties": _BUILD_OF_ALL},
    ),
    verdict=_key(
        "As on Kattis: all the points mean AC, and none mean this one of the subtasks' failures.",
        _choice(BLAMES),
    ),
    imported=_key(
        "Treat it as a package: saved answers are trusted, tests keep their spacing, and its "
        "programs are somebody else's.",
        _FLAG,
    ),
    files=_key("Files that solutions use in place of stdin and stdout.", CONFIG_FILES),
    statement=_key(
        "The statement, a Markdown file or a ready PDF. With translations, one for each "
        "language: {en: en.md, sv: sv.md}.",
        *(_TEXT, _map_of(_TEXT) | {"minProperties": 1}),
    ),
    seed=_key("Another seed gives other tests. 0 by default.", _WHOLE),
    random_version=_key(
        "`random` never changes its output within a version.", _choice(RANDOM_VERSIONS)
    ),
    type=_key("The task type. By default it follows from the `interactor`.", _TEXT),
    passes=_key("For `multi-pass`: the most runs on one test. 2 by default.", _WHOLE),
)


def schema_text(task_types: Iterable[str]) -> str:
    """The schema's file. The task types are passed in, since their registry is a layer above."""
    keys = CONFIG["properties"] | {"type": CONFIG["properties"]["type"] | _choice(task_types)}
    heading = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "harness problem",
        "description": "A problem for harness. Paths start from the folder that holds configs/.",
    }
    return json.dumps(heading | CONFIG | {"properties": keys}, indent=2) + "\n"
