"""`judge`: grades sources on a problem's tests. To learn how harness works, start here."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from harness.judging.grading import Grading
from harness.judging.judgement import judgement_of, with_drawings
from harness.judging.submissions import judge_entries
from harness.judging.testset import build_tests
from harness.model.results import Judgement
from harness.output.file import Output
from harness.problem.cases import plan_of
from harness.session.handed_outputs import output_entries
from harness.session.overrides import with_checker, with_inputs
from harness.session.replay import run_options, with_shrink_commands
from harness.session.session import Building, Session
from harness.session.sources import (
    are_of_others,
    compile_sources,
    entries_for,
    report_sources,
    source_paths,
)
from harness.session.user_files import require_valid_inputs


class Judging(Struct, frozen=True):
    """The options that only `judge` has."""

    all_tests: bool = False
    """Run a subtask's remaining tests though one has failed."""
    checker: str | None = None
    """Replaces the problem's checker."""
    inputs: tuple[str, ...] = ()
    """Files that replace the problem's tests."""
    resume: bool = False
    """Take a run's result from the cache, if nothing that it depends on has changed."""
    drawings: bool = False
    """Have the problem draw each wrong output, for the HTML report."""
    outputs: tuple[Output, ...] = ()
    """What the caller will write. In a folder of sources, these files are passed over."""


def judge(
    session: Session, wanted: str, sources: Sequence[str], building: Building, how: Judging
) -> Judgement:
    """Grades each source on the problem `wanted`. A folder stands for the sources in it.

    1. `session.load` reads the config or the package into a `Problem`. The plan lists its tests.
    2. `entries_for` gathers each source, with its headers and graders, into a program. For an
       output-only problem, `output_entries` first takes the folders and zips of outputs.
    3. `compile_sources` builds them. One that does not compile gets CE, and is not run.
    4. `build_tests` generates and validates the inputs, and has the reference answer them.
    5. `judge_entries` sends a `RunTest` to a worker for each source and test, and turns the
       verdicts into scores. The job calls `evaluate`, which runs the solution and the checker.
    """
    subtasks = session.options.subtasks
    problem = with_inputs(with_checker(session.load(wanted), how.checker), how.inputs, subtasks)
    jury, plan = session.jury(problem), plan_of(problem, subtasks)
    entries, named = output_entries(jury, sources, session.listener)
    paths = source_paths(named, jury, session.listener, how.outputs) if named or not entries else {}
    entries += entries_for(jury, paths, named, building, session.listener)
    problem = report_sources(session, problem, entries)
    of_others = are_of_others(named, problem)
    with session.scheduler([problem], paths.values(), of_others=of_others) as scheduler:
        if how.inputs:
            require_valid_inputs(jury, scheduler)
        entries = compile_sources(session, problem, entries, scheduler)
        scheduler.warm_up(len(plan.cases))
        tests = build_tests(jury, plan, scheduler)
        grading = Grading(how.all_tests, save=True, reuse=how.resume, explains_failures=True)
        judgement = judgement_of(problem, judge_entries(jury, tests, entries, grading, scheduler))
        if how.drawings:
            judgement = with_drawings(jury, judgement, scheduler)
    if session.options.files or session.options.interactor:
        return judgement  # `shrink` has neither option.
    options = run_options(session.options, building, how.checker)
    return with_shrink_commands(judgement, wanted, problem, tests.plan, options)
