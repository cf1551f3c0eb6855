"""`share_tests`: finds the further subtasks that each test is valid in, and so counts in."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.scheduler import Scheduler
from harness.execution.test_maker import MadeTest
from harness.execution.validator import Validation
from harness.execution.worker import Worker
from harness.judging.jury import Jury
from harness.model.errors import ConfigError, Place
from harness.problem.cases import Plan, homes_of, plan_of


def with_shared_tests(
    jury: Jury, whole: Plan, wanted: Plan, made: Mapping[str, MadeTest], scheduler: Scheduler
) -> Plan:
    """The subtasks of `wanted`, with every test of the `whole` problem that is valid in them."""
    scored = {one.name: jury.validation([one]) for one in wanted.subtasks if one.points}
    jobs: dict[str, _FitTest] = {}
    for owner in whole.subtasks:
        homes = {one.name for one in homes_of(owner, whole.subtasks)}
        others = {name: scored[name] for name in scored if name not in homes}
        jobs |= {test.name: _FitTest(made[test.name].files.input, others) for test in owner.tests}
    stage = f"{jury.problem.name}: sharing"
    fits = dict(zip(jobs, scheduler.in_order(jobs.values(), stage), strict=True))
    subtasks = tuple(
        replace(one, tests=tuple(replace(test, shared=fits[test.name]) for test in one.tests))
        for one in whole.subtasks
    )
    plan = plan_of(replace(jury.problem, subtasks=subtasks), [x.name for x in wanted.subtasks])
    filled = {name for case in plan.cases for name in case.subtasks}
    if empty := next((one.name for one in plan.subtasks if one.name not in filled), None):
        message = f"no test is valid in the subtask '{empty}'; give it `tests` of its own"
        raise ConfigError(message, Place(jury.problem.shown(jury.problem.source)))
    return plan


class _FitTest(Struct, frozen=True):
    """The job that names those of the `subtasks` in which an input, by its digest, is valid."""

    input: str
    subtasks: dict[str, Validation]

    def run(self, worker: Worker) -> tuple[str, ...]:
        return tuple(name for name, one in self.subtasks.items() if self._fits(worker, one))

    def _fits(self, worker: Worker, validation: Validation) -> bool:
        key, path = worker.key("fits", validation, self.input), worker.store.path(self.input)
        return worker.store.memo(key, bool, lambda: not validation.rejection(worker, path))
