"""The task types. Each is one class, which alone knows how a solution runs on a test.

    task = task_type_of(problem).for_subtask(jury, subtask.arguments)
    evaluation = evaluate(worker, launch, task, test)

To add one, write a subclass of `TaskType` in a file here, and give it a line in `TASK_TYPES`.
"""

from harness.execution.task_types.base import TaskType
from harness.execution.task_types.batch import Batch
from harness.execution.task_types.communication import Communication
from harness.execution.task_types.interactive import Interactive
from harness.execution.task_types.multi_pass import MultiPass
from harness.execution.task_types.output_only import OutputOnly
from harness.model.errors import ConfigError, suggestion
from harness.model.text import printable
from harness.problem.definition import MULTI_PASS, OUTPUT_ONLY, Command, Problem

__all__ = ["TASK_TYPES", "Batch", "TaskType", "task_type_of", "unusual_type"]

TASK_TYPES: dict[str, type[TaskType]] = {
    "batch": Batch,
    "interactive": Interactive,
    MULTI_PASS: MultiPass,
    OUTPUT_ONLY: OutputOnly,
}
"""By the name that a config's `type` gives."""


def task_type_of(problem: Problem) -> type[TaskType]:
    """The type that the problem names, or else the implied one. Raises ConfigError."""
    named, has_interactor = problem.task_type, problem.interactor is not None
    if named is None:
        return _implied_type(problem)
    if named.text not in TASK_TYPES:
        hint = suggestion(named.text, TASK_TYPES)
        raise ConfigError(f"unknown type '{printable(named.text)}'{hint}", named.place)
    task_type = TASK_TYPES[named.text].for_problem(problem)
    if task_type.has_interactor != has_interactor:
        need = "takes no" if has_interactor else "needs an"
        raise ConfigError(f"the type '{named.text}' {need} interactor", named.place)
    return task_type


def unusual_type(problem: Problem) -> str | None:
    """The type's name, unless the problem would have the same one without its `type` key."""
    named = problem.task_type
    return named.text if named and task_type_of(problem) is not _implied_type(problem) else None


def _implied_type(problem: Problem) -> type[TaskType]:
    manager = problem.interactor
    if isinstance(manager, Command) and (manager.processes > 1 or manager.opens_fifos):
        return Communication
    return Interactive if problem.interactor else Batch
