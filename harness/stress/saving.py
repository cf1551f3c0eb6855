"""Gives the user an input that `stress`, `mutate` or `slowest` found.

It gets files in the cache, a command that runs it again, copies with `--out`, and a place among
the problem's tests with `--keep`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from harness.execution.scheduler import Scheduler
from harness.execution.test_files import TestFiles
from harness.judging.failure_files import keep_failure, keep_files
from harness.judging.jury import Jury
from harness.model.counterexample import Counterexample
from harness.model.errors import HarnessError
from harness.model.events import Notice
from harness.problem.definition import Subtask
from harness.session.kept_tests import Kept, copied, keep
from harness.session.replay import command_line, replay_line, run_options
from harness.session.session import Building, Options, Session
from harness.stress.cross_check import Confirmed, tokens_in


@dataclass(frozen=True)
class Shrunk:
    """A failure as it was `found`, and the `best` that it was shrunk to."""

    found: Confirmed
    best: Confirmed
    is_complete: bool = False


@dataclass
class Saver:
    """A kept test is named after the `command`. The fields after it are as the user gave them."""

    session: Session
    jury: Jury
    scheduler: Scheduler
    command: str
    problem: str | None
    building: Building
    checker: str | None = None
    out: Path | None = None
    has_answers: bool = True
    _kept: dict[str, Kept | None] = field(default_factory=dict)

    @contextmanager
    def warning_on_error(self) -> Iterator[None]:
        """Turns an error in saving into a warning, since the result must still be shown."""
        try:
            yield
        except (HarnessError, OSError) as error:
            self.session.listener(Notice(f"the input was not saved as asked: {error}"))

    def copies(self, paths: Sequence[Path]) -> Sequence[Path]:
        """The files' copies in the folder `out`. Without that, the files themselves."""
        with self.warning_on_error():
            return [copied(path, self.out) if self.out else path for path in paths]
        return paths

    def keep(
        self, files: TestFiles, among: Sequence[Subtask], *, with_answer: bool = False
    ) -> Kept | None:
        """Adds a test, once, to the first of these subtasks that it is valid in."""
        if files.input not in self._kept:
            self._kept[files.input] = None
            with self.warning_on_error():
                self._kept[files.input] = keep(
                    self.session,
                    self.jury,
                    self.scheduler,
                    files,
                    self.command,
                    among,
                    with_answer=with_answer,
                )
        return self._kept[files.input]

    def replay(
        self, source: str | Path, given: Path, subtask: Subtask | None, *, is_alone: bool = True
    ) -> str:
        """The command that judges the source on this input, which `is_alone` in its folder."""
        if not self.has_answers:
            options = run_options(self._options_for_run(Path(source)), self.building, None)
            return command_line("run", [source, given], options)
        options = run_options(self.session.options, self.building, self.checker)
        name = subtask.name if subtask else None
        return replay_line(self.problem, source, given, name, options, is_alone=is_alone)

    def _options_for_run(self, source: Path) -> Options:
        """`run` takes no problem, so it must be told the problem's limits."""
        options, problem = self.session.options, self.jury.problem
        if self.problem is None:
            return options
        factor = problem.time_factors.get(
            self.jury.language(source, self.building.language).name, 1
        )
        time_ms = round(problem.limits.time_ms * factor / options.time_factor)
        return structs.replace(options, time_ms=time_ms, memory_bytes=problem.limits.memory_bytes)

    def counterexample(
        self,
        source: str | Path,
        shrunk: Shrunk,
        subtask: Subtask | None,
        keep_among: Sequence[Subtask] | None,
    ) -> Counterexample:
        """Saves the best failure. It is kept as a test unless `keep_among` is None."""
        found, best = shrunk.found, shrunk.best
        name, check = f"case-{best.files.input[:8]}", best.outcome.check
        paths = keep_failure(self.session.store, name, best.files, best.outcome)
        folder = paths[".in"].parent
        # An output differs from run to run, so only the test itself is copied.
        test = self.copies([paths[end] for end in (".in", ".ans") if end in paths])
        paths |= {path.suffix: path for path in test}
        given, is_alone = paths[".in"], test[0].parent == folder
        if is_alone and self.problem is None:  # The output beside it would be a second answer.
            digests = {".in": best.files.input, ".ans": best.files.answer}
            given = keep_files(self.session.store, name, digests)[".in"]
        result = Counterexample(
            verdict=check.verdict,
            message=check.message,
            input_file=paths[".in"],
            replay=self.replay(source, given, subtask, is_alone=is_alone),
            tokens=tokens_in(best.drawn.data),
            found_tokens=tokens_in(found.drawn.data),
            shrunk=shrunk.is_complete,
            against=best.against,
            recipe=best.drawn.recipe or found.drawn.recipe,
            difference=check.difference,
            output_file=paths.get(".out"),
            answer_file=paths.get(".ans"),
            transcript_file=paths.get(".talk"),
            stderr=best.outcome.stderr,
            found_file=keep_files(self.session.store, "found", {".in": found.files.input})[".in"],
        )
        if keep_among is None:
            return result
        arguments, reference = subtask.arguments if subtask else (), self.jury.reference
        among = [one for one in keep_among if one.arguments == arguments]
        is_by_reference = reference is not None and best.against == reference.name
        kept = self.keep(best.files, among, with_answer=not is_by_reference)
        return replace(result, kept_file=kept.file, kept_in=kept.subtask) if kept else result
