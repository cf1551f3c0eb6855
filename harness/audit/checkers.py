"""Finds a checker that accepts damaged outputs, crashes on them, or rejects a saved answer."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from harness.audit.auditor import CHEAP_BYTES, AuditedTest, Auditor, largest_cheap
from harness.audit.damage import listed, output_damages
from harness.execution.calls import Call
from harness.execution.checker import Checker
from harness.execution.runs import QUICK, Launch
from harness.execution.scheduler import Deadline
from harness.execution.task_types.multi_pass import MultiPass
from harness.execution.test_files import TestData, TestFiles, bytes_of
from harness.execution.worker import Worker
from harness.judging.jury import Jury
from harness.model.checkers import Arguments
from harness.model.findings import Finding
from harness.model.verdicts import Check, Verdict
from harness.problem.definition import Command, FixedFiles, PythonFile

_COMPARED, _DAMAGED = 30, 3
_MOST_ARGUMENT_SETS = 4


class CheckerFlaws(Struct, frozen=True):
    """The names of the damages that the checker `accepted` on every test, or `crashed` on in any.

    `fault` is the message of its first crash.
    """

    accepted: list[str]
    crashed: list[str]
    fault: str

    def has_no_fault(self) -> bool:
        return not self.fault


def _damage_answers(worker: Worker, checker: Checker, files: tuple[TestFiles, ...]) -> CheckerFlaws:
    tests = [test.data(worker.store) for test in files]
    return _damage_outputs(worker, checker, tests, [bytes_of(test.answer) for test in tests])


def _damage_passes(
    worker: Worker, task: MultiPass, reference: Launch, files: tuple[TestFiles, ...]
) -> CheckerFlaws:
    """Damages the reference's output in each pass. A later pass may yet catch an early damage."""
    assert task.pass_checker is not None
    flaws = CheckerFlaws([], [], "")
    runs = [[*task.each_pass(worker, reference, test.data(worker.store), QUICK)] for test in files]
    for number, same in enumerate(zip(*runs, strict=False), 1):
        tests, outputs = [test for test, _ in same], [bytes_of(run.output) for _, run in same]
        found = _damage_outputs(worker, task.pass_checker, tests, outputs)
        is_last = all(len(own) == number for own in runs)
        flaws = CheckerFlaws(
            [f"{name} in pass {number}" for name in found.accepted if is_last],
            [*flaws.crashed, *(f"{name} in pass {number}" for name in found.crashed)],
            flaws.fault or found.fault,
        )
    return flaws


def _damage_outputs(
    worker: Worker, checker: Checker, tests: list[TestData], answers: list[bytes]
) -> CheckerFlaws:
    """Damages the `answers` of the first tests. All the tests show what a sound one looks like."""
    inputs = [bytes_of(test.input) for test in tests]
    # An answer file may hold only a hint for the checker, which is no output to damage.
    sound = [
        (test, answer)
        for test, answer in zip(tests[:_DAMAGED], answers, strict=False)
        if checker.rule_on_pass(worker, test, answer).verdict is Verdict.AC
    ]
    if not sound:
        sound, answers = [(tests[0], b"")], [b"" for _ in answers]
    accepted, crashed, fault = [], [], ""
    deadline = Deadline(checker.jury_time_ms / 1000)
    for damage in output_damages(inputs, answers):
        passes = 0
        for test, answer in sound:
            if (output := damage.applied(answer)) == answer and answer:
                continue
            check = checker.rule_on_pass(worker, test, output)
            passes += check.verdict is Verdict.AC
            if check.verdict is Verdict.JE:
                crashed.append(damage.name)
                fault = fault or check.message
                break
        if damage.is_wrong and passes == len(sound):
            accepted.append(damage.name)
        if deadline.is_over():  # one hang is enough
            break
    return CheckerFlaws(accepted, crashed, fault)


def _own_checker(jury: Jury) -> str | None:
    """The checker's file. An interactive problem's reads the interactor's words, so it is left."""
    checker = jury.problem.checker
    if isinstance(checker, PythonFile | Command) and jury.task_type.has_answers:
        return jury.problem.shown(checker.path)
    return None


def faulty_checker(auditor: Auditor) -> Iterator[Finding]:
    if not (file := _own_checker(auditor.jury)):
        return
    groups: dict[Arguments, list[AuditedTest]] = {}
    for subtask in auditor.tests.plan.subtasks:
        groups.setdefault(subtask.arguments, []).extend(auditor.made_tests_of(subtask))
    jobs = []
    for arguments, made_tests in list(groups.items())[:_MOST_ARGUMENT_SETS]:
        task, tests = auditor.jury.task(arguments), _cheap_tests(auditor, made_tests)
        if task.checker:
            jobs.append(Call(_damage_answers, task.checker, tests))
        elif isinstance(task, MultiPass) and (reference := auditor.jury.reference):
            jobs.append(Call(_damage_passes, task, reference.launch, tests))
    flaws = list(auditor.each(jobs, CheckerFlaws, CheckerFlaws.has_no_fault))
    if lax := next((one for one in flaws if one.accepted), None):
        yield Finding(
            "lax-checker",
            f"the checker accepts damaged outputs: {listed(lax.accepted)}",
            "Make it read all that the statement asks for, as typed and bounded values, and "
            "demand the end of the output. NaN fails every comparison, so test for a right value.",
            file,
        )
    if crashing := next((one for one in flaws if one.crashed), None):
        yield Finding(
            "checker-crash",
            f"the checker fails on damaged outputs: {listed(crashing.crashed)}\n{crashing.fault}",
            "A submission that prints this gets JE, not WA. Hold each value to its bounds as it is "
            "read, as `output.integer(low, high)` does.",
            file,
        )


def _cheap_tests(auditor: Auditor, made_tests: list[AuditedTest]) -> tuple[TestFiles, ...]:
    """Cheap tests, those with the longest distinct answers first."""

    def answer_bytes(files: TestFiles) -> int:
        return auditor.jury.store.size_of(files.answer) if files.answer else 0

    cheap = [one.files for one in largest_cheap(made_tests, len(made_tests))]
    distinct = sorted(
        {files.answer or files.input: files for files in cheap}.values(), key=answer_bytes
    )
    short = [files for files in distinct if answer_bytes(files) <= CHEAP_BYTES] or distinct[:1]
    return tuple(short[::-1][:_COMPARED])


def _check_answer(worker: Worker, checker: Checker, files: TestFiles) -> Check:
    """The checker's ruling on a test's answer, as if that were a solution's output."""
    test = files.data(worker.store)
    return checker.rule(worker, test, test.answer)


def _is_ruling(check: Check) -> bool:
    return check.verdict is not Verdict.JE


def rejected_answers(auditor: Auditor) -> Iterator[Finding]:
    """Finds a saved answer that the problem's own checker would not accept from a solution.

    Making a test does not show that, since such a checker need not read the answer. This applies
    only where a config's reference writes the other answers: elsewhere they may be hints.
    """
    problem = auditor.problem
    if not (_own_checker(auditor.jury) and problem.has_config and problem.reference):
        return
    jobs = {
        one.test.source.answer: Call(_check_answer, checker, one.files)
        for one in auditor.made_tests
        if isinstance(one.test.source, FixedFiles) and one.test.source.answer
        if (checker := auditor.jury.task(one.owner.arguments).checker)
    }
    checks = auditor.each(jobs.values(), Check, _is_ruling)
    for path, check in zip(jobs, checks, strict=True):
        if check.verdict is not Verdict.AC:
            reason = f": {check.message}" if check.message else ""
            yield Finding(
                "rejected-answer",
                f"as a solution's output, this saved answer gets {check.verdict}{reason}",
                "Exports publish it. Correct it, or delete it and the reference writes one.",
                problem.shown(path),
            )
