"""What every task type provides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.checker import Checker
from harness.execution.problem_tools import ProblemTools
from harness.execution.runs import Evaluation, Launch, Mode
from harness.execution.test_files import TestData
from harness.execution.worker import Worker
from harness.model.checkers import Arguments
from harness.problem.definition import Problem


class TaskType(Struct, frozen=True):
    """A way to run solutions, with the problem's tools for one subtask's `args`.

    A subclass defines `run`. What else it needs of the problem, it keeps in fields that
    `for_subtask` fills. They travel with each job, and are part of each cache key.
    """

    checker: Checker | None = None

    has_answers: ClassVar[bool] = True
    """Whether a right solution's output is the answer that others' outputs are checked against."""
    has_interactor: ClassVar[bool] = False
    """Whether the config must have an `interactor`. Otherwise it must have none."""
    takes_outputs: ClassVar[bool] = False
    """Whether a folder or a zip is a submission's outputs, and not a set of sources."""

    @classmethod
    def for_problem(cls, problem: Problem) -> type[TaskType]:
        """A type that comes both with and without an interactor gives the class for this one."""
        return cls

    @classmethod
    def for_subtask(cls, tools: ProblemTools, arguments: Arguments) -> Self:
        return cls(tools.checker(arguments))

    def run(
        self, worker: Worker, launch: Launch, tests: Sequence[TestData], mode: Mode
    ) -> Iterator[Evaluation]:
        """Runs the solution on each test in turn. An evaluation that is AC goes on to the checker.

        The reference and the brute force run this way too, and their outputs are the answers.
        """
        raise NotImplementedError

    def unchecked(self) -> Self:
        """For runs of which only the time or the output is wanted."""
        return replace(self, checker=None)
