"""The command `import`, from a package or a contest of packages to the files of a workspace."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.contest.reading import CONTEST_VERSION, Listed, is_contest, read_contest
from harness.contest.tasks import session_for
from harness.formats.statements import write_statements
from harness.importing.draft import Draft, Yaml, number_text, refuse, yaml_item, yaml_lines
from harness.importing.expectations import expected_of
from harness.importing.generated_tests import with_tests_settled
from harness.importing.programs import Programs
from harness.importing.read_back import check_draft
from harness.importing.scores import with_fitting_subtasks, without_tree
from harness.importing.subtasks import SubtaskWriter, Tools, subtask_name, tools_of
from harness.model.errors import ConfigError, Place
from harness.model.events import Notice
from harness.model.limits import GIB, KIB, MIB, Limits
from harness.model.text import counted, some_of
from harness.problem.cases import plan_of
from harness.problem.definition import DEFAULT_JURY_TIME_MS, FixedFiles, Problem
from harness.problem.files import is_litter
from harness.problem.new_problem import (
    FOLDERS,
    SCHEMA_FILE,
    check_name_is_free,
    refuse_if_there,
    write_problems,
)
from harness.problem.schema import CONFIG_VERSION
from harness.problem.workspace import find_workspace
from harness.session.session import Options, Session

_CONTEST_FILE = "contest.yaml"
_NOT_WORTH_A_WORD = ("scripts", "statement-sections", "bin", "files")


class ImportedProblem(Struct, frozen=True):
    """`warnings` say what was left behind, or differs from the package."""

    problem: str
    config: Path
    tests: int
    solutions: int
    warnings: tuple[str, ...]


class Imported(Struct, frozen=True):
    """`files` are all that were written. `contest` is the contest's file, if one was imported."""

    workspace: Path
    problems: tuple[ImportedProblem, ...]
    contest: Path | None
    files: tuple[Path, ...]


def import_package(session: Session, wanted: str, name: str | None) -> Imported:
    """Writes all of it into the workspace, or else into the current folder; or writes nothing."""
    root = find_workspace(Path.cwd()) or Path.cwd()
    if not os.path.exists(wanted):
        raise ConfigError("there is no such package, folder or zip", Place(wanted))
    contest = read_contest(wanted, session.store) if is_contest(wanted) else None
    if contest and name:
        raise ConfigError("--name is for one problem, and this is a contest", Place(wanted))
    loads = [(session_for(session, x), str(x.path)) for x in contest.problems] if contest else []
    contents: dict[Path, bytes | Path] = {}
    drafts: list[Draft] = []
    with tempfile.TemporaryDirectory(prefix="harness-import-") as scratch:
        for own, path in loads or [(session, wanted)]:
            problem = own.load(path, is_timed=False)
            _check_importable(problem, root, Place(path))
            chosen = _name_of(problem, [one.name for one in drafts]) if name is None else name
            _check_free(root, chosen)
            problem = own.load(path) if problem.timing else problem
            drafts.append(_drafted(own, Draft(problem, chosen, Path(scratch).resolve() / chosen)))
            files = drafts[-1].files.values()
            contents |= {root / file.relative_to(drafts[-1].root): file for file in files}
        if contest:
            listed = zip(contest.problems, drafts, strict=True)
            problems: Yaml = {one.label: _listing(one, draft.name) for one, draft in listed}
            keys: dict[str, Yaml] = {
                "version": CONTEST_VERSION,
                "title": contest.title,
                "problems": problems,
            }
            contents[root / _CONTEST_FILE] = _text([*yaml_lines(keys)])
        written = write_problems([one.name for one in drafts], root, contents, session.listener)
    for draft in drafts:
        for note in draft.notes:
            session.listener(Notice(f"{draft.name}: {note}" if contest else note))
    results = tuple(
        ImportedProblem(
            draft.name,
            root / f"configs/{draft.name}.yaml",
            len(plan_of(draft.problem).cases),
            len(draft.problem.solutions),
            tuple(draft.notes),
        )
        for draft in drafts
    )
    return Imported(root, results, root / _CONTEST_FILE if contest else None, written)


def _check_importable(problem: Problem, root: Path, place: Place) -> None:
    if problem.has_config:
        raise ConfigError("this is a config already, not a package; copy its files", place)
    if problem.is_package and root.resolve().is_relative_to(problem.root.resolve()):
        raise ConfigError("a package is never written to; run this in a folder outside it", place)


def _check_free(root: Path, name: str) -> None:
    """The problem gets folders of its own, since its patterns and programs take what is in them."""
    check_name_is_free(root, name)
    folders = (root / folder / name for folder in FOLDERS)
    used = [one for one in folders if not one.is_dir() or any(one.iterdir())]
    refuse_if_there([*used, root / f"generators/{name}.py"])


def _name_of(problem: Problem, taken: list[str]) -> str:
    """Polygon calls a download `bridges-12$linux.zip`, after its revision."""
    name = re.sub(r"(-\d+)?\$(linux|windows)$", "", problem.name)
    name = re.sub(r"[^\w-]+", "-", name).strip("_-").encode()[:60].decode(errors="ignore")
    name = name or "problem"
    return f"{name}-{len(taken) + 1}" if name.casefold() in map(str.casefold, taken) else name


def _listing(listed: Listed, name: str) -> Yaml:
    """A problem in the contest's file. Its limits and tools have gone into its config."""
    entries: dict[str, Yaml] = {} if listed.points is None else {"points": listed.points}
    if aliases := [x for x in dict.fromkeys((*listed.aliases, listed.name)) if x != name]:
        entries["aliases"] = [*aliases]
    config = f"configs/{name}.yaml"  # Its name alone could be that of the package's folder.
    return {"problem": config, **entries} if entries else config


def _drafted(session: Session, draft: Draft) -> Draft:
    """Fills the draft, and checks it."""
    draft.notes += _notes_on(draft.problem)
    tests = [test for subtask in draft.problem.subtasks for test in subtask.tests]
    draft.taken |= {one.source.input for one in tests if isinstance(one.source, FixedFiles)}
    if own := [one.name for one in tests if one.limits not in (None, draft.problem.limits)]:
        advice = "--time-limit and --memory-limit give all tests the same"
        refuse(draft.problem, f"limits of single tests, as on {some_of(own)}; {advice}")
    programs = Programs(draft, session.jury(draft.problem))
    every = {tools_of(draft.problem, case.arguments) for case in plan_of(draft.problem).cases}
    rulers = {tool for tools in every for tool in (tools.checker, tools.interactor)}
    has_shares = any(map(programs.gives_shares, rulers))
    draft.problem = with_fitting_subtasks(draft.problem, has_shares=has_shares)
    draft.problem = with_tests_settled(session, programs.jury, draft)
    flat = without_tree(draft.problem, has_shares=has_shares)
    config = draft.add(f"configs/{draft.name}.yaml", _text([*_config(programs, flat, has_shares)]))
    plain = Session(Options(compiler=session.options.compiler), session.store, session.listener)
    check_draft(plain, programs, flat, draft.root / config, has_shares=has_shares)
    if left := [*_sources_left(programs), *_folders_left(draft)]:
        draft.notes.append(f"left behind {some_of(left)}, which no verdict depends on")
    return draft


def _config(programs: Programs, problem: Problem, has_shares: bool) -> Iterator[str]:
    draft = programs.draft
    tests = [test for subtask in problem.subtasks for test in subtask.tests]
    has_programs = problem.tools or problem.solutions or problem.graders
    is_imported = bool(problem.is_untrusted and has_programs) or any(x.is_final for x in tests)
    writer = SubtaskWriter(draft, problem, programs, is_imported, has_shares)
    copies, (graders, by_language) = programs.solutions(), programs.languages()
    files = {"input": problem.input_name, "output": problem.output_name}
    given: dict[str, Yaml] = {key: name for key, name in files.items() if name}
    keys: dict[str, Yaml | None] = {
        "version": CONFIG_VERSION,
        "title": _title(draft, statement := _statements(draft)),
        "statement": statement,
        "limits": _limits(problem, {language.name for language in programs.jury.languages}),
        "type": problem.task_type.text if problem.task_type else None,
        "passes": problem.passes if problem.passes > 1 else None,
        "files": given | ({"optional": True} if problem.allows_streams else {}),
        "reference": copies[problem.reference] if problem.reference else None,
        **writer.tool_entries(writer.usual, Tools(None, None, ())),
        "graders": graders,
        "verdict": problem.blame and str(problem.blame),
    }
    yield f"# yaml-language-server: $schema={os.path.basename(SCHEMA_FILE)}"
    yield from yaml_lines({key: value for key, value in keys.items() if value})
    if is_imported:
        yield "imported: true  # saved answers are trusted, and programs are somebody else's"
    yield from ("", "subtasks:")
    for subtask in problem.subtasks:
        yield from yaml_item(writer.entries(subtask), "  ")
    solutions = _solutions(draft, replace(problem, tree=draft.problem.tree), copies, has_shares)
    lines = [*yaml_lines({"solutions": solutions})] if solutions else []
    if any("...]" in line for line in lines):
        lines[0] += "  # `...` allows other failures besides"
    yield from ("", *lines) if lines else ()
    if build := by_language | programs.build:
        yield from ("", *yaml_lines({"build": build}))


def _solutions(
    draft: Draft, problem: Problem, copies: dict[Path, str], has_shares: bool
) -> dict[str, Yaml]:
    solutions, looser = {}, []
    for one in problem.solutions:
        expected, is_whole = expected_of(one, problem, has_shares=has_shares)
        if isinstance(expected, dict):
            expected = {subtask_name(name): own for name, own in expected.items()}
        solutions[copies[one.path]] = expected
        looser += [] if is_whole else [problem.shown(one.path)]
    if looser:
        draft.notes.append(f"a config cannot ask all that the package does of {some_of(looser)}")
    return solutions


def _title(draft: Draft, statement: Yaml) -> str:
    """A legacy Kattis package often has its title only in the statement."""
    problem = draft.problem
    main = next(iter(statement.values()), "") if isinstance(statement, dict) else statement
    is_markdown = isinstance(main, str) and main.endswith(".md")
    text = (draft.root / str(main)).read_text("utf-8") if is_markdown else ""
    heading = re.match(r"# (?!Input\b)([^\n\\$*`]+)\n", text)
    return (heading[1] if heading and problem.title == problem.name else problem.title).strip()


def _statements(draft: Draft) -> Yaml:
    """The value of the config's `statement`, which is empty if the package has none."""
    folder = draft.root.with_name(f"{draft.name}.statement")
    written, start = write_statements(draft.problem, folder), f"configs/{draft.name}/statement"
    draft.taken |= written.taken
    draft.notes += written.notes
    for path in sorted(folder.glob("*")):
        draft.add(f"{start}/{path.name}", path.read_bytes())
    names: dict[str, Yaml] = {code: f"{start}/{path.name}" for code, path in written.files.items()}
    return names["en"] if [*names] == ["en"] else names


def _text(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _limits(problem: Problem, languages: set[str]) -> Yaml:
    def size(size_bytes: int) -> str:
        units = {"GiB": GIB, "MiB": MIB, "KiB": KIB, "B": 1}
        return next(f"{size_bytes // n}{unit}" for unit, n in units.items() if size_bytes % n == 0)

    def time(ms: int) -> str:
        return f"{number_text(Fraction(ms, 1000))}s" if ms % 100 == 0 else f"{ms}ms"

    limits = problem.limits
    entries: dict[str, Yaml] = {"time": time(limits.time_ms), "memory": size(limits.memory_bytes)}
    if limits.output_bytes != Limits().output_bytes:
        entries["output"] = size(limits.output_bytes)
    if factors := {key: x for key, x in problem.time_factors.items() if key in languages}:
        entries["time_factor"] = {key: round(Fraction(x), 9) for key, x in factors.items()}
    if problem.jury_time_ms != DEFAULT_JURY_TIME_MS:
        entries["jury_time"] = time(problem.jury_time_ms)
    return entries


def _notes_on(problem: Problem) -> Iterator[str]:
    """The reader's warnings, and the package's rules that change no verdict of its solutions."""
    yield from (one.message for one in problem.findings if one.kind != "hidden-problem")
    if problem.probes:
        yield f"left behind {counted(len(problem.probes), 'test')} of the validators themselves"
    if problem.source_limit_bytes:
        yield "left behind the limit on a source's size, which a config does not have"


def _sources_left(programs: Programs) -> list[str]:
    """Those beside the programs that were taken, such as a generator that no test uses."""
    draft, root = programs.draft, programs.draft.problem.root
    endings = tuple(x for language in programs.jury.languages for x in language.extensions)
    folders = {path.parent for path in programs.copies if root in path.parent.parents}
    beside = sorted(path for folder in folders for path in folder.iterdir())
    left = (one for one in beside if one.name.endswith(endings) and one not in draft.taken)
    return [draft.problem.shown(one) for one in left if not is_litter(one.name)]


def _folders_left(draft: Draft) -> list[str]:
    """The folders at the top of a package, such as `attachments/`, from which nothing was taken."""
    root = draft.problem.root
    used = {path.relative_to(root).parts[0] for path in draft.taken if path.is_relative_to(root)}
    folders = (
        path.name for path in sorted(root.iterdir()) if path.is_dir() and any(path.iterdir())
    )
    left = (name for name in folders if name not in (*used, *_NOT_WORTH_A_WORD))
    return [f"{name}/" for name in left if draft.problem.is_package and not is_litter(name)]
