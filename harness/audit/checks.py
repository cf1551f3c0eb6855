"""Runs the checks in turn, and keeps what they have found however they end."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from harness.audit import (
    checkers,
    generators,
    limits,
    points,
    repeats,
    roots,
    solutions,
    validators,
)
from harness.audit.auditor import Auditor
from harness.audit.time_limit import margins_of, proposed_limit_ms
from harness.execution.runs import Launch
from harness.execution.scheduler import OutOfTime
from harness.model.errors import HarnessError, Place
from harness.model.events import Progress
from harness.model.findings import Finding
from harness.model.results import Audit, Submission
from harness.problem.definition import Solution

Check = Callable[[Auditor], Iterable[Finding]]


@dataclass
class AuditLog:
    """One problem's audit so far."""

    auditor: Auditor
    audit: Audit
    findings: list[Finding] = field(default_factory=list)

    @property
    def warnings(self) -> tuple[Finding, ...]:
        """The findings that the config does not `ignore`."""
        ignored = self.auditor.problem.ignored_warnings
        return tuple(one for one in self.findings if one.kind not in ignored)

    def note_undone(self, *undone: str, stopped_by: str | None = None) -> None:
        """Notes the checks that were not finished, and what stopped them."""
        audit = self.audit
        self.audit = replace(
            audit, undone=(*audit.undone, *undone), stopped_by=stopped_by or audit.stopped_by
        )

    def audit_tests(self) -> None:
        """The checks that need no solution's result. The cheap ones come first."""
        self._run(
            {
                "points": points.unusual_total,
                "unlisted solutions": solutions.unlisted_solutions,
                "bounds": limits.unbounded_values,
                "answers": repeats.one_answer,
                "seeds": generators.ignored_seeds,
                "duplicates": self._duplicates,
                "limits": limits.unreached_limits,
                "roots": roots.fixed_roots,
                "validator": validators.lax_validation,
                "saved answers": checkers.rejected_answers,
                "checker": checkers.faulty_checker,
                "determinism": generators.unsteady_generators,
            }
        )

    def audit_results(self, results: Sequence[tuple[Solution, Launch | None, Submission]]) -> None:
        margins = margins_of(self.auditor, results)
        try:
            self._run({"time margins": lambda _: margins.findings()})
        finally:
            self.audit = replace(
                self.audit,
                catches=solutions.catches(self.auditor.tests.plan, [one[2] for one in results]),
                slowest_right=margins.slowest_right,
                fastest_slow=margins.fastest_slow,
                least_limit=margins.least_limit,
                most_limit=margins.most_limit,
                proposed_limit_ms=proposed_limit_ms(margins.least_limit, margins.most_limit),
            )

    def _duplicates(self, auditor: Auditor) -> Iterable[Finding]:
        ignored = {(one.file, one.line) for one in self.findings if one.kind == "ignored-seed"}
        places: set[Place] = {one.test.place for one in auditor.made_tests}
        return repeats.duplicate_tests(auditor, {x for x in places if (x.file, x.line) in ignored})

    def _run(self, checks: dict[str, Check]) -> None:
        stage, names = f"{self.auditor.problem.name}: audit", list(checks)
        for done, name in enumerate(names):
            try:
                self.auditor.scheduler.listener(Progress(stage, done, len(names), name))
                with self.auditor.budget.spending():
                    for finding in checks[name](self.auditor):
                        self.findings.append(finding)
            except OutOfTime:
                self.note_undone(name, stopped_by="budget")
            except HarnessError as error:  # The verdicts stand without it, so it ends nothing.
                self.note_undone(name)
                message = f"the check of {name} could not be finished: {error}"
                self.findings.append(Finding("unfinished-check", message, "Mend that fault."))
            except KeyboardInterrupt:
                self.note_undone(*names[done:])
                raise
        self.auditor.scheduler.listener(Progress(stage, len(names), len(names)))
