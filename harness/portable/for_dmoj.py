"""The checker and the graders of a DMOJ package. They run inside DMOJ's judge."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from harness.portable import checker
from harness.portable.checker import Case, PassFollows, Settings


def check(folder: str, settings: Settings, output: bytes, answer: bytes, **keywords: Any) -> Any:
    """DMOJ gives the arguments from `output` on. `subtask` and `whole` are `args` in init.yml."""
    subtask, whole = keywords.get("subtask", ""), keywords.get("whole", False)
    case = Case(folder, subtask, bytes(keywords["judge_input"]), bytes(answer), whole)
    with _as_our_fault():
        return _result(checker.check(settings, case, bytes(output))[0], keywords["point_value"])


def interact(folder: str, settings: Settings, test: Any, process: Any) -> Any:
    """Talks with the submission's `process`, on one of DMOJ's cases."""
    return _talk(settings, _case_of(folder, test), process, test.points)


def with_passes(base: Any, folder: str, settings: Settings) -> Any:
    """One of DMOJ's graders, made to run the submission again for as long as a pass follows."""

    class Grader(base):  # type: ignore[misc]
        def grade(self, test: Any) -> Any:
            self.following: Case | None = _case_of(folder, test)
            results: list[Any] = []
            while self.following and not (results and results[-1].result_flag):
                self.current, self.following = self.following, None
                results.append(super().grade(test))
            for usage in ("execution_time", "wall_clock_time", "max_memory"):
                setattr(results[-1], usage, max(getattr(one, usage) for one in results))
            return results[-1]

        def _interact_with_process(self, test: Any, result: Any, _given: bytes) -> Any:
            return super()._interact_with_process(test, result, self.current.given)

        def interact(self, test: Any, interactor: Any) -> Any:
            with self._noting_passes():
                return _talk(settings, self.current, interactor.process, test.points)
            return True

        def check_result(self, test: Any, result: Any) -> Any:
            if settings["interactor"] or result.result_flag:
                return super().check_result(test, result)
            with self._noting_passes(), _as_our_fault():
                share, _ = checker.check(settings, self.current, bytes(result.proc_output))
                return _result(share, test.points)
            return True

        @contextlib.contextmanager
        def _noting_passes(self) -> Iterator[None]:
            try:
                yield
            except PassFollows as asked:
                self.following = asked.case

    return Grader


def _case_of(folder: str, test: Any) -> Case:
    subtask, whole = test.config["subtask"] or "", bool(test.config["whole"])
    return Case(folder, subtask, test.input_data(), test.output_data(), whole)


def _talk(settings: Settings, case: Case, process: Any, points: float) -> Any:
    pipes = process.stdout, process.stdin
    try:
        with _as_our_fault():
            return _result(checker.interact(settings, case, pipes)[0], points)
    finally:
        for pipe in pipes:
            with contextlib.suppress(OSError):
                pipe.close()


@contextlib.contextmanager
def _as_our_fault() -> Iterator[None]:
    """DMOJ blames the submission for these errors, and the problem for any other."""
    try:
        yield
    except (OSError, UnicodeDecodeError) as error:
        raise RuntimeError(f"the problem's own code failed: {error}") from error


def _result(share: Fraction, points: float) -> Any:
    """With no message: DMOJ shows it to contestants, and it may give the answer away."""
    return importlib.import_module("dmoj.result").CheckerResult(share > 0, float(share) * points)
