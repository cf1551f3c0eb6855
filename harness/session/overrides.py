"""Options that stand in for keys of a config, such as `--checker`, `--files` and `--describe`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.task_types import task_type_of, unusual_type
from harness.formats.folder_scoring import FolderScoring, subtasks_of
from harness.formats.plain import UNUSED_CHECKER, UNUSED_INTERACTOR, named_files
from harness.model.checkers import Comparison
from harness.model.errors import ConfigError, Place, Written
from harness.model.limits import Limits
from harness.problem.cases import subtasks_named
from harness.problem.config import file_names
from harness.problem.definition import FixedFiles, Problem, Subtask, Test
from harness.problem.document import Node, existing_file
from harness.problem.files import answer_beside
from harness.problem.schema import FILES
from harness.problem.tools import checker_option, read_checker, read_tool
from harness.spec import Spec

WHERE_ALONE = "--where needs --describe, which names the variables"
_PART = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|[^;\n])+""")


class Override(Struct, frozen=True):
    """The value of an option, or of a problem's key in a contest file. Paths start at `folder`."""

    node: Node
    folder: Path

    @staticmethod
    def of_option(name: str, text: str | None) -> Override | None:
        if text is None:
            return None
        place = Place(key=f"--{name}")
        try:
            return Override(replace(checker_option(text), place=place), Path.cwd())
        except ConfigError as error:
            raise ConfigError(error.message, place) from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives any ConfigError this value's place."""
        try:
            yield
        except ConfigError as error:
            raise ConfigError(error.message, self.node.place) from None


def with_checker(problem: Problem, given: Override | str | None) -> Problem:
    """`given` is what the config's `checker` key takes. A text is that of `--checker`."""
    given = Override.of_option("checker", given) if isinstance(given, str) else given
    if given is None:
        return problem
    if not task_type_of(problem).has_answers:
        given.node.fail("the interactor gives the verdict here")
    with given.blamed():
        checker = read_checker(given.node, given.folder)
    makes_inputs = problem.passes > 1 and not isinstance(problem.checker, Comparison)
    if makes_inputs and isinstance(checker, Comparison):
        given.node.fail("the checker makes the next pass's input here, and a comparison cannot")
    findings = tuple(one for one in problem.findings if one.kind != UNUSED_CHECKER)
    return replace(problem, checker=checker, findings=findings)


def with_interactor(problem: Problem, given: Override | None) -> Problem:
    """`given` is what the config's `interactor` key takes."""
    if given is None:
        return problem
    if problem.variants or problem.input_name or problem.output_name or unusual_type(problem):
        given.node.fail(f"{problem.name} says itself how its solutions are run")
    with given.blamed():
        interactor = read_tool(given.node, given.folder, "interact")
    findings = tuple(one for one in problem.findings if one.kind != UNUSED_INTERACTOR)
    return replace(problem, interactor=interactor, checker=None, task_type=None, findings=findings)


def with_files(problem: Problem, node: Node | None) -> Problem:
    """`node` is `task.in,task.out`, or as a config's `files`. `{name}` is the problem's name.

    A solution may use these files, or stdin and stdout. A plain folder's tests may name them.
    """
    if node is None:
        is_open = problem.is_plain and not (problem.interactor or problem.allows_streams)
        if not (is_open and (own := named_files(problem))):
            return problem
        return replace(problem, input_name=own[0], output_name=own[1], allows_streams=True)
    if not isinstance(node.value, dict):
        names = [name.strip() for one in node.as_list() for name in one.as_text().split(",")]
        if len(names) != 2:
            node.fail("expected two names, such as task.in,task.out")
        pair = {"input": Node(names[0], node.place), "output": Node(names[1], node.place)}
        node = replace(node, value=pair)
    given, written = (
        name and name.replace("{name}", problem.name.replace("/", "_"))
        for name in file_names(node, FILES, interactive=problem.interactor is not None)
    )
    return replace(problem, input_name=given, output_name=written, allows_streams=True)


def with_limits(problem: Problem, changed: Callable[[Limits], Limits]) -> Problem:
    """The problem with its limits `changed`, and those of the tests that have their own."""

    def tests_of(subtask: Subtask) -> tuple[Test, ...]:
        return tuple(replace(x, limits=changed(x.limits)) if x.limits else x for x in subtask.tests)

    subtasks = tuple(replace(one, tests=tests_of(one)) for one in problem.subtasks)
    return replace(problem, limits=changed(problem.limits), subtasks=subtasks)


def with_scoring(problem: Problem, node: Node | None, usual: str) -> Problem:
    """A plain folder of tests, scored as `node` says or else the `usual` way."""
    if problem.is_plain:
        way = (node or Node(usual, Place(key="--scoring"))).as_choice(
            list(FolderScoring), "scoring"
        )
        return replace(problem, subtasks=subtasks_of(problem.subtasks[0].tests, way))
    if node:
        node.fail(f"{problem.name} has its own scoring; this is for a plain folder of tests")
    return problem


def with_description(problem: Problem, description: str | None, where: Sequence[str]) -> Problem:
    """The problem under a description that it lacked, or under further constraints."""
    if description is None and not where:
        return problem
    if description is not None:
        if problem.spec:
            raise ConfigError(f"{problem.name} has a description already; narrow it with --where")
        spec = described(description, where)
        same = tuple(replace(one, spec=spec) for one in problem.subtasks)
        return replace(problem, spec=spec, subtasks=same)
    if problem.spec is None:
        raise ConfigError(WHERE_ALONE)
    constraints = _constraint_lines(where)
    spec = problem.spec.narrowed(constraints)
    subtasks = []
    for subtask in problem.subtasks:
        try:
            own = subtask.spec if subtask.spec is not problem.spec else None
            subtasks.append(replace(subtask, spec=own.narrowed(constraints) if own else spec))
        except ConfigError:
            continue  # No input of this subtask meets them.
    return replace(problem, spec=spec, subtasks=tuple(subtasks))


def described(description: str, where: Sequence[str]) -> Spec:
    """What `--describe` and `--where` say."""
    return Spec.parse(_description_lines(description), _constraint_lines(where))


def _constraint_lines(where: Sequence[str]) -> list[Written]:
    parts = (part for text in where for part in _PART.findall(text))
    return [Written(part, Place(key=f"--where '{part.strip()}'")) for part in parts]


def _description_lines(description: str) -> list[Written]:
    """In one line, `;` separates lines, and a block runs to the end or to an empty part (`;;`)."""
    place = Place(key="--describe")
    if "\n" in description.strip():
        return [Written(line, place) for line in description.split("\n")]
    lines, blocks = [], list[str]()
    for part in map(str.strip, description.split(";")):
        if not part:
            blocks = blocks[:-1]
            continue
        if blocks and blocks[-1].endswith("of:") and "=" not in part:
            blocks.pop()
        two_lines = re.fullmatch(r"(repeat\b[^:]*:)\s*(.*of:)", part)  # `repeat q: one of:`
        for line in two_lines.groups() if two_lines else [part]:
            lines.append(Written("  " * len(blocks) + line, place))
            if line.endswith(":"):
                blocks.append(line)
    return lines


def with_inputs(problem: Problem, files: Sequence[str], subtasks: Sequence[str]) -> Problem:
    """The problem with only these tests, if any, under one subtask's rules if one is named.

    An answer beside each input is taken as it is. Otherwise the reference writes them.
    """
    if not files:
        return problem
    if len(subtasks) > 1:
        raise ConfigError("--input goes with at most one --subtask")
    paths = dict.fromkeys(existing_file(file, Path.cwd(), Place(key="--input")) for file in files)
    sources = [FixedFiles(path, answer_beside(path)) for path in paths]
    is_plain = len({path.stem for path in paths}) == len(paths)
    names = [path.stem if is_plain else str(path) for path in paths]
    tests = tuple(Test(name, source) for name, source in zip(names, sources, strict=True))
    if subtasks:
        named = subtasks_named(problem, subtasks)[0]
        subtask = replace(named, tests=tests, includes=(), requires=())
    else:
        points = sum(subtask.points for subtask in problem.subtasks)
        subtask = Subtask("input", Fraction(points), tests, spec=problem.spec)
    is_able = problem.reference and not problem.reference.is_dir()  # Outputs answer no new input.
    reference = problem.reference if is_able and not all(x.answer for x in sources) else None
    return replace(problem, subtasks=(subtask,), reference=reference)
