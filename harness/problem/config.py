"""Reads a YAML config into a `Problem`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from harness.model.checkers import Arguments, Comparison
from harness.model.errors import ConfigError, HarnessError, Place, Written
from harness.model.findings import IGNORABLE
from harness.model.limits import Limits, parse_duration_ms, parse_size_bytes
from harness.problem import schema
from harness.problem.building import read_build
from harness.problem.definition import (
    DEFAULT_JURY_TIME_MS,
    MULTI_PASS,
    OUTPUT_ONLY,
    Blame,
    Command,
    Form,
    Problem,
    PythonFile,
    Recipe,
    Say,
    Subtask,
    Variant,
)
from harness.problem.document import Node, Schema, Settings
from harness.problem.outline import Outline, outline_of
from harness.problem.passes import read_passes
from harness.problem.solutions import read_solutions
from harness.problem.subtasks import SubtaskReader
from harness.problem.tools import read_checker, read_tool, read_validators
from harness.problem.workspace import CONFIG_SUFFIXES, namesake_of, root_of
from harness.problem.yaml_parser import read_document
from harness.spec import Spec
from harness.spec.spec import RANDOM_VERSIONS

_FUNCTIONS = {"check", "interact", "validate", "draw"}


def read_config(path: Path, languages: Collection[str], seed: int | None = None) -> Problem:
    """The problem in a YAML file. `seed`, if given, replaces the config's."""
    return _problem(read_document(path), path, languages, seed)


def config_files(path: Path, languages: Collection[str]) -> tuple[list[Path], Problem | None]:
    """Each path or pattern that reading a config asks for, found or not, and the problem.

    If the config has an error there is no problem, and the list ends where the reading did.
    """
    root = root_of(path)
    usual = [root / folder / f"{path.stem}.py" for folder in ("generators", "checkers")]
    named: list[Path] = []
    problem = None
    with contextlib.suppress(HarnessError, OSError):
        document = read_document(path)
        named = document.looked_for
        problem = _problem(document, path, languages, None)
    return [path, *map(path.with_suffix, CONFIG_SUFFIXES), *usual, *named], problem


def _problem(document: Node, path: Path, languages: Collection[str], seed: int | None) -> Problem:
    if version := document.as_map().get("version"):
        _check_version(version, schema.CONFIG_VERSION)
    if "problems" in document.as_map():
        document.fail(
            "this is a contest, not one problem; name one of its problems, or see `grade`"
        )
    keys = document.as_section(schema.CONFIG)
    name, root = path.stem, root_of(path)
    if namesake := namesake_of(path):
        document.fail(f"{namesake.name} beside it is also the problem '{name}'; rename one of them")
    limits = keys["limits"].as_section(schema.LIMITS)
    own_seed = keys["seed"].as_integer() if "seed" in keys else 0
    spec = _spec(keys)

    generators_file = f"generators/{name}.py"
    generators = root / generators_file
    outline = outline_of(generators, generators_file) if generators.is_file() else None
    shares_tests = "share_tests" in keys and keys["share_tests"].as_flag()
    seed = own_seed if seed is None else seed
    is_imported = "imported" in keys and keys["imported"].as_flag()
    form = Form.SPACED if is_imported else Form.TIDY
    reader = SubtaskReader(name, root, seed, spec, outline, generators_file, shares_tests, form)
    subtasks = reader.read(keys["subtasks"])
    named = keys["ignore"].as_list() if "ignore" in keys else []
    ignored = frozenset(one.as_choice(IGNORABLE, "kind of warning") for one in named)

    task_type = Written(keys["type"].as_text(), keys["type"].place) if "type" in keys else None
    takes_outputs = task_type is not None and task_type.text == OUTPUT_ONLY

    def file(key: str, *, or_folder: bool = False) -> Path | None:
        if (node := keys.get(key)) is None:
            return None
        return node.file_named(node.as_text("a file's path"), root, or_folder=or_folder)

    talking = keys.get("interactor")
    interactor = (
        read_tool(talking, root, "interact") if talking else _usual_tool(root, name, "interact")
    )
    validators = read_validators(keys.get("validator"), root)
    if "validator" not in keys and (usual := _usual_tool(root, name, "validate")):
        validators = (usual,)
    for own in (*validators, *(own for subtask in subtasks for own in subtask.validators)):
        if isinstance(own, PythonFile) and spec is None:
            message = f"`validate` in {own.path.name} gets its values from an `input` description"
            keys.get("validator", document).fail(f"{message}; add one")
    files = keys.get("files")
    input_name, output_name = file_names(files, schema.CONFIG_FILES, interactive=bool(interactor))
    optional = files.as_map().get("optional") if files and (input_name or output_name) else None
    problem = Problem(
        name=name,
        title=keys["title"].as_text() if "title" in keys else name,
        source=path,
        root=root,
        limits=_limits(limits),
        subtasks=subtasks,
        time_factors=_time_factors(limits.get("time_factor"), languages),
        jury_time_ms=_duration_ms(limits.get("jury_time"), DEFAULT_JURY_TIME_MS),
        spec=spec,
        checker=_checker(keys.get("checker"), root, name, interactor),
        interactor=interactor,
        validators=validators,
        generators=PythonFile(generators) if outline else None,
        has_repair=bool(spec and outline and _has_repair(outline, subtasks)),
        reference=file("reference", or_folder=takes_outputs),
        brute=file("brute"),
        solutions=read_solutions(keys.get("solutions"), root, subtasks, or_folder=takes_outputs),
        graders=_graders(keys.get("graders"), root, languages),
        input_name=input_name,
        output_name=output_name,
        allows_streams=bool(optional and optional.as_flag()),
        statements=_statements(keys.get("statement"), root),
        seed=reader.seed,
        random_version=_check_version(keys.get("random_version"), RANDOM_VERSIONS[-1]),
        shares_tests=shares_tests,
        ignored_warnings=ignored,
        findings=tuple(one for one in reader.findings if one.kind not in ignored),
        drawer=_usual_tool(root, name, "draw"),
        blame=_blame(keys.get("verdict"), subtasks),
        trusts_answers=is_imported,
        is_untrusted=is_imported,
        has_config=True,
        task_type=task_type,
        passes=_passes(keys.get("passes"), task_type),
    )
    if shares_tests and not (spec or validators or any(one.validators for one in subtasks)):
        keys["share_tests"].fail_at_key(
            "it takes an `input` description or a validator to tell where a test is valid"
        )
    if "checker" not in keys and not interactor:
        _check_special_judge_is_used(problem)
        if problem.passes > 1 and isinstance(problem.checker, Comparison):
            keys["type"].fail(
                f"it takes a `check` or an `interact` in checkers/{name}.py that returns NextPass; "
                "with `checker: tokens`, each pass reads the output of the one before"
            )
    variants = _variants(problem, reader.variants, keys["subtasks"])
    tools = *problem.tools, *(one for variant in variants.values() for one in variant.validators)
    assembling = read_build(keys.get("build"), root, languages, (tool.path for tool in tools))
    return replace(problem, variants=variants, assembling=assembling)


def _variants(
    problem: Problem, own: dict[Variant, Arguments], node: Node
) -> dict[Arguments, Variant]:
    """The tools that subtasks and tests have of their own, completed by the problem's."""
    if not own:
        return {}
    checker, interactor = problem.checker, problem.interactor
    validators = tuple(one for one in problem.validators if isinstance(one, Command))
    is_function = isinstance(checker, PythonFile) or validators != problem.validators
    if is_function or isinstance(interactor, PythonFile):
        node.fail("with a Python function, give a subtask `args` in place of tools of its own")
    if not interactor and any(one.interactor for one in own):
        node.fail("only a problem with an `interactor` can give some tests another")
    assert not isinstance(checker, PythonFile)
    return {
        arguments: Variant(
            one.checker or checker, one.interactor or interactor, validators + one.validators
        )
        for one, arguments in (own | {Variant(None): ()}).items()
    }


def _blame(node: Node | None, subtasks: tuple[Subtask, ...]) -> Blame | None:
    if node:
        return node.as_choice(schema.BLAMES, "value")
    return None if all(one.say is Say.FIRST for one in subtasks) else Blame.FIRST


def _passes(node: Node | None, task_type: Written | None) -> int:
    if task_type and task_type.text == MULTI_PASS:
        return read_passes(node)
    if node:
        node.fail_at_key(f"it goes with `type: {MULTI_PASS}`")
    return 1


def _check_special_judge_is_used(problem: Problem) -> None:
    """Refuses to compare tokens beside what may be a checker program, unless the config says so."""
    file = f"checkers/{problem.name}.py"
    path, used = problem.root / file, [tool.path for tool in problem.tools]
    if path.is_file() and path not in used and not outline_of(path, file).names.keys() & _FUNCTIONS:
        raise ConfigError(
            f"it has no function check, interact, validate or draw; add one, or give the config "
            f"`checker: {{run: {file}, protocol: testlib}}` or `checker: tokens`",
            Place(file),
        )


def _check_version(node: Node | None, newest: int) -> int:
    if node is None:
        return 1
    version = node.as_integer()
    if not 1 <= version <= newest:
        node.fail(f"version {version} is unknown; the newest that this harness reads is {newest}")
    return version


def _spec(keys: Settings) -> Spec | None:
    if "input" not in keys:
        if "constraints" in keys:
            keys["constraints"].fail_at_key("constraints need an `input` description")
        return None
    description = keys["input"].as_lines("line of the description")
    if not any(line.text.strip() for line in description):
        keys["input"].fail("the description is empty")
    constraints = keys["constraints"].as_lines("constraint") if "constraints" in keys else []
    return Spec.parse(description, constraints)


def _duration_ms(node: Node | None, default: int) -> int:
    return node.as_parsed(parse_duration_ms, "a time, such as 1.5s") if node else default


def _size_bytes(node: Node | None, default: int) -> int:
    return node.as_parsed(parse_size_bytes, "a size, such as 256MiB") if node else default


def _limits(keys: Settings) -> Limits:
    usual = Limits()
    return Limits(
        time_ms=_duration_ms(keys["time"], usual.time_ms),
        memory_bytes=_size_bytes(keys["memory"], usual.memory_bytes),
        output_bytes=_size_bytes(keys.get("output"), usual.output_bytes),
    )


def _time_factors(node: Node | None, languages: Collection[str]) -> dict[str, Fraction]:
    entries = node.as_map(languages) if node else {}
    return {language: Fraction(factor.as_positive()) for language, factor in entries.items()}


def _has_repair(outline: Outline, subtasks: tuple[Subtask, ...]) -> bool:
    """A function of that name may instead be a generator, or a helper with other parameters."""
    sources = (test.source for subtask in subtasks for test in subtask.tests)
    if any(isinstance(one, Recipe) and one.generator == "repair" for one in sources):
        return False
    signature = outline.names.get("repair")
    is_called = "repair" in outline.called
    return bool(signature and (signature.required == ("values",) or not is_called))


def _usual_tool(root: Path, name: str, function: str) -> PythonFile | None:
    """`checkers/NAME.py`, which serves for each function that it has and no key names."""
    file = f"checkers/{name}.py"
    if not (root / file).is_file():
        return None
    outline = outline_of(root / file, file)
    if function in outline.names:
        return PythonFile(root / file)
    # Left unused without a word, a misspelt checker would have right outputs rejected.
    if not outline.names.keys() & _FUNCTIONS:
        for defined in outline.functions:
            if defined.lower().startswith(function[:7]) and len(defined) <= len(function) + 2:
                message = f"the function '{defined}' must be named '{function}'"
                raise ConfigError(message, Place(file))
    return None


def _checker(
    node: Node | None, root: Path, name: str, interactor: PythonFile | Command | None
) -> Comparison | PythonFile | Command | None:
    if node is None:
        return None if interactor else _usual_tool(root, name, "check") or Comparison()
    if interactor and not (isinstance(interactor, Command) and interactor.protocol == "testlib"):
        node.fail_at_key("the interactor gives the verdict; only a testlib one feeds a checker")
    return read_checker(node, root)


def file_names(
    node: Node | None, section: Schema, *, interactive: bool
) -> tuple[str | None, str | None]:
    """The names of the input and the output that the key `files` gives."""
    if node is None:
        return None, None
    if interactive:
        node.fail_at_key("an interactive problem talks through stdin and stdout, not files")
    names: dict[str, str] = {}
    for key, item in node.as_section(section).items():
        if key == "optional":
            continue
        name = item.as_text("a file name")
        if "/" in name or name in (".", "..") or not name.isprintable() or len(name) > 100:
            item.fail("expected a plain file name, such as task.in")
        if name in names.values():
            item.fail("the input and the output need different names")
        names[key] = name
    return names.get("input"), names.get("output")


def _statements(node: Node | None, root: Path) -> dict[str, Path]:
    if node is None or not (node.value and isinstance(node.value, dict)):
        return {"en": node.as_file(root)} if node else {}
    for language, file in node.as_map().items():
        if not re.fullmatch("[a-z]{2,3}(-[A-Z]{2})?", language):
            file.fail_at_key("expected a language's code, such as en, sv or pt-BR")
    return {language: file.as_file(root) for language, file in node.as_map().items()}


def _graders(
    node: Node | None, root: Path, languages: Collection[str]
) -> dict[str, tuple[Path, ...]]:
    return {
        language: tuple(item.as_file(root) for item in files.as_list())
        or files.fail("expected the grader's files")
        for language, files in (node.as_map(languages) if node else {}).items()
    }
