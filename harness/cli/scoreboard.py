"""Prints several submissions in a table: ranked for `judge`, and by subtask for `verify`."""

from __future__ import annotations

import os
from collections.abc import Sequence

from rich.text import Text

from harness.cli.terminal import (
    GAP_COLUMNS,
    NEWLINE,
    Part,
    column_width,
    joined,
    say,
    show_table,
    styled,
    time_and_memory,
    verdict_text,
    width,
)
from harness.model.limits import KIB
from harness.model.results import Submission, SubtaskResult
from harness.model.text import counted, points, some_of
from harness.report.ranking import ranked

_LEAST_NAME_COLUMNS = 16
_MOST_NAME_COLUMNS = 24


def short_names(submissions: Sequence[Submission]) -> dict[str, str]:
    """Each source without the folder that all of them share."""
    shared = os.path.dirname(os.path.commonprefix([one.source for one in submissions]))
    return {one.source: one.source[len(shared) :].lstrip("/") for one in submissions}


def show_scoreboard(submissions: Sequence[Submission]) -> None:
    """A line a submission. Columns that do not fit go, from the right."""
    short = short_names(submissions)
    subtasks = [one.name for one in submissions[0].subtasks]
    subtasks = subtasks if len(subtasks) > 1 else []
    table: list[list[Part]] = [["#", "submission", "score", "verdict", *subtasks, "time", "memory"]]
    for rank, one in ranked(submissions):
        use = "", ""
        if one.tests:
            most_kib = max(test.memory_kib for test in one.tests)
            use = time_and_memory(max(test.cpu_ms for test in one.tests), most_kib)
        scores = [points(subtask.score) for subtask in one.subtasks][: len(subtasks)]
        place, name = str(rank or "-"), short[one.source]
        table.append([place, name, points(one.score), verdict_text(one.verdict), *scores, *use])
    needs = [column_width(column) for column in zip(*table, strict=True)]
    needs[1] = min(needs[1], max(_LEAST_NAME_COLUMNS, width() - sum(needs) + needs[1]))
    count = len(needs)
    while count > 4 and sum(needs[:count]) > width() + GAP_COLUMNS:
        count -= 1
    headers, *rows = (row[:count] for row in table)
    show_table(headers, rows, right={0, 2, *range(4, count)})
    if hidden := [str(header) for header in table[0][count:]]:
        say(f"No room for {some_of(hidden)}; --csv and --html have every column.")
    full = sum(one.verdict == "AC" for one in submissions)
    ungraded = sum(one.score is None for one in submissions)
    rest = f", {ungraded:,} not graded" if ungraded else ""
    say(f"{counted(len(submissions), 'submission')}, {full:,} accepted{rest}")


def show_grid(submissions: Sequence[Submission]) -> None:
    """A row a submission and a column a subtask, in as many tables as the width takes."""
    short = short_names(submissions)
    names = [_name_cell(one, short[one.source]) for one in submissions]
    columns = [
        [joined(subtask.name, NEWLINE, f"{points(subtask.max_score)} pts")]
        + [_subtask_cell(one.subtasks[index], has_run=bool(one.tests)) for one in submissions]
        for index, subtask in enumerate(submissions[0].subtasks)
    ]
    totals = [joined(points(one.score), NEWLINE, verdict_text(one.verdict)) for one in submissions]
    columns.append([styled("total"), *totals])
    needs = [column_width(column) for column in columns]
    name_width = min(column_width(names) - GAP_COLUMNS, _MOST_NAME_COLUMNS)
    if sum(needs) + 16 <= width():  # long names may fold, to keep one table
        name_width = min(name_width, width() - sum(needs))
    while columns:
        count = 1
        while count < len(columns) and name_width + sum(needs[: count + 1]) <= width():
            count += 1
        headers, *rows = zip([styled("solution"), *names], *columns[:count], strict=True)
        show_table(headers, rows)
        columns, needs = columns[count:], needs[count:]
    subtasks = (one for each in submissions for one in each.subtasks)
    for note in dict.fromkeys(f"{one.name} {one.message}" for one in subtasks if one.message):
        say("* ", note)


def _name_cell(submission: Submission, name: str) -> Text:
    if submission.as_expected is None:
        return joined(name)
    mark = ("as expected", "dim") if submission.as_expected else ("NOT as expected", "bold red")
    return joined(name, NEWLINE, "  ", styled(*mark))


def _subtask_cell(subtask: SubtaskResult, *, has_run: bool) -> Text:
    if not has_run or subtask.verdict == "SKIPPED":
        return verdict_text(subtask.verdict)
    use = f"{subtask.cpu_ms / 1000:.2f}s {-(-subtask.memory_kib // KIB)}M"
    score = f" {points(subtask.score)}{'*' * bool(subtask.message)}"
    return joined(verdict_text(subtask.verdict), score, NEWLINE, styled(use, "dim"))
