"""`grade`: grades a class on every problem of a contest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from harness.contest.attempts import read_roster
from harness.contest.downloads import read_download
from harness.contest.grading import judge_programs
from harness.contest.reading import read_contest
from harness.contest.similarity import similar_pairs
from harness.contest.standings import standings_of
from harness.contest.tasks import load_task, names_of
from harness.formats.folder_scoring import FolderScoring
from harness.judging.grading import Grading
from harness.model.errors import ConfigError, Place
from harness.model.standings import Standings
from harness.output.file import Output
from harness.session.session import Session


class ContestGrading(Struct, frozen=True):
    """The options that only `grade` has."""

    attempt: str = "best"
    """Which of a student's attempts at a problem counts: `best` or `last`."""
    scoring: str | None = None
    """How a plain folder of tests is scored. None is `sum`."""
    all_tests: bool = False
    """Run a subtask's remaining tests though one has failed."""
    resume: bool = False
    """Take a run's result from the cache, if nothing that it depends on has changed."""
    similar: bool = False
    """List the pairs of sources that look copied."""
    outputs: tuple[Output, ...] = ()
    """The files and folders that the caller will write. They are no problems and no students'."""

    def __post_init__(self) -> None:
        if self.attempt not in ("best", "last"):
            raise ConfigError("expected best or last", Place(key="attempt"))


def grade(
    session: Session, wanted: str, submissions: Sequence[str], how: ContestGrading
) -> Standings:
    """The standings of the students in the folders and zips `submissions` on the contest `wanted`.

    1. `read_contest` lists the problems, and `load_task` loads each.
    2. `read_roster` finds each student's programs, and the problem that each is for.
    3. `judge_programs` builds and runs them all in one queue.
    4. `standings_of` chooses among attempts, adds up and ranks.
    5. `similar_pairs` compares the sources, if that is asked for.
    """
    written = [output for output in how.outputs if isinstance(output, Path)]
    contest = read_contest(wanted, session.store, apart=[*submissions, *written])
    tasks = [
        load_task(session, listed, how.scoring or FolderScoring.SUM) for listed in contest.problems
    ]
    apart = [*how.outputs, Path(wanted)]
    downloads = [read_download(one, session.store, apart) for one in submissions]
    juries = {task.listed.label: task.jury for task in tasks}
    roster = read_roster(session, downloads, names_of(tasks), juries)
    programs = roster.last_programs() if how.attempt == "last" else roster.programs
    problems, hidden = [jury.problem for jury in juries.values()], map(Path, submissions)
    with session.scheduler(problems, map(Path.absolute, hidden), of_others=True) as scheduler:
        grading = Grading(how.all_tests, save=True, reuse=how.resume, explains_failures=True)
        judged = judge_programs(tasks, programs, grading, scheduler)
    standings = standings_of(contest.title, tasks, roster, judged)
    return replace(standings, similar=similar_pairs(standings)) if how.similar else standings
