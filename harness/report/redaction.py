"""Results as a student may see them, with nothing that could reveal a secret test.

Each result is built anew from the fields that are safe, so a field that is added stays out.
"""

from __future__ import annotations

from dataclasses import replace

from harness.model.results import SAMPLE_NAMES, Judgement, Submission, TestResult
from harness.model.verdicts import Verdict


def redacted(judgement: Judgement) -> Judgement:
    """Keeps the sources, the compiler's messages, and the verdicts, scores, times and memory.

    A sample keeps all: it belongs to a subtask that is named as one and has no points.
    """
    return Judgement(
        problem=judgement.problem,
        title=judgement.title,
        time_limit_ms=judgement.time_limit_ms,
        memory_limit_kib=judgement.memory_limit_kib,
        submissions=tuple(map(_submission, judgement.submissions)),
    )


def _submission(one: Submission) -> Submission:
    never_ran = not one.tests and one.verdict in (Verdict.CE, Verdict.SKIPPED)
    samples = {s.name for s in one.subtasks if s.name.lower() in SAMPLE_NAMES and not s.max_score}
    secret_folders = tuple(f"{s.name}/" for s in one.subtasks if s.name not in samples)

    def is_sample(test: TestResult) -> bool:
        return bool(samples.intersection(test.subtasks)) and not test.name.startswith(
            secret_folders
        )

    tests = {
        test.name: test if is_sample(test) else _secret(test, number)
        for number, test in enumerate(one.tests, 1)
    }
    names = {name: test.name for name, test in tests.items()}
    return Submission(
        source=one.source,
        language=one.language,
        verdict=one.verdict,
        score=one.score,
        max_score=one.max_score,
        message=one.message if never_ran else "",
        time_limit_ms=one.time_limit_ms,
        subtasks=tuple(
            replace(each, failed_test=names.get(each.failed_test or "")) for each in one.subtasks
        ),
        tests=tuple(tests.values()),
        files=one.files,
    )


def _secret(test: TestResult, number: int) -> TestResult:
    """Its name may tell how it was made, and a crash's exit code may be a part of its input."""
    return TestResult(
        name=str(number),
        verdict=test.verdict,
        share=test.share,
        cpu_ms=test.cpu_ms,
        memory_kib=test.memory_kib,
        subtasks=test.subtasks,
    )
