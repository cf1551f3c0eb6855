"""Makes one test: its input, validated, and its answer, checked. Each step is cached."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from harness.execution.checker import Checker
from harness.execution.evaluation import evaluate
from harness.execution.generators import Generated, Printed
from harness.execution.runs import FRESH, QUICK, Launch, Mode
from harness.execution.task_types import TaskType
from harness.execution.test_files import TestData, TestFiles, bytes_of
from harness.execution.tools import Tool
from harness.execution.validator import Validation
from harness.execution.worker import Worker
from harness.languages import Build
from harness.model.checkers import Comparison, passes
from harness.model.errors import JudgeError, Place, Undrawable
from harness.model.limits import MIB, Limits
from harness.model.text_files import TRAILING_SPACES, Flaw, cleaned, is_clean
from harness.model.verdicts import Verdict
from harness.portable.streams import Text
from harness.problem.definition import Form
from harness.store import Store

_SMALL_BYTES = MIB
_Cleaner = Callable[[bytes], tuple[bytes, tuple[Flaw, ...]]]


class Saved(Struct, frozen=True):
    """A person's files, by digest, as they were saved. Final ones need no tidying."""

    input: str
    answer: str | None
    is_final: bool = False


class Reference(Struct, frozen=True):
    """The solution that writes the answers. `name` is its file, as the config has it.

    `task` has no checker. Its run's output is the answer.
    """

    name: str
    launch: Launch
    task: TaskType
    role: str = "reference"

    def answer(self, worker: Worker, given: str, mode: Mode = FRESH) -> str:
        """The digest of its answer to an input. A quick run that crashes is repeated afresh."""
        self.build(worker)
        store = worker.store
        run = evaluate(worker, self.launch, self.task, TestData(store.path(given)), mode)
        if mode.is_quick and run.check.verdict not in (Verdict.AC, Verdict.TLE):
            return self.answer(worker, given)
        if not passes(run.check.verdict):
            why = f"{run.check.verdict}: {run.check.message}"
            raise JudgeError(f"the {self.role} failed with {why}", Place(self.name))
        output = run.output
        return store.add_bytes(output) if isinstance(output, bytes) else store.add_file(output)

    def cheapest_mode(self, worker: Worker, given: str) -> Mode:
        """Most of a small test's time would go into starting an interpreter."""
        has_server = self.launch.program.language.fork_server(self.build(worker).built)
        return QUICK if has_server and worker.store.size_of(given) <= _SMALL_BYTES else FRESH

    def cache_key(self, worker: Worker) -> object:
        """An answer does not depend on the limits."""
        self.build(worker)
        return replace(self.launch, limits=Limits()), self.task

    def build(self, worker: Worker) -> Build:
        """A reference that does not compile is the problem's fault, like any tool."""
        return Tool(self.name, self.launch.program).build(worker)


class MadeTest(Struct, frozen=True):
    """A test's files, how many draws of `random` were invalid, and its input's mended flaws.

    A test of `auto` that says `why_undrawn` has no files.
    """

    files: TestFiles
    rejected_draws: int = 0
    flaws: tuple[Flaw, ...] = ()
    why_undrawn: str = ""


class TestFault(JudgeError):
    """A test could not be made. `input` is the digest of its input, if it got that far."""

    __test__ = False  # not one of pytest's
    input: str | None = None


class MakeTest(Struct, frozen=True):
    """The job that makes one test. It raises TestFault if a step fails.

    The reference's answer must pass all `checkers`: one for each set of `args` that the test
    counts under. `answer` is the digest of a generated input's saved answer.
    """

    source: Generated | Saved
    validation: Validation
    reference: Reference | None
    checkers: tuple[Checker, ...]
    answer: str | None = None
    form: Form = Form.TIDY

    def at_once(self, store: Store) -> MadeTest | None:
        """The result, if it takes no worker: that of tiny saved files, which nothing checks."""
        source = self.source
        if not (isinstance(source, Saved) and self.validation.is_empty and not self.reference):
            return None
        contents = map(store.content, filter(None, (source.input, source.answer)))
        return _tidied(store, source) if all(isinstance(x, bytes) for x in contents) else None

    def run(self, worker: Worker) -> MadeTest:
        made = None
        try:
            made = self._input(worker)
            if made.why_undrawn:
                return made
            given = made.files.input
            if not self.validation.is_empty:
                key = worker.key("valid", self.validation, given)
                worker.store.memo(key, bool, lambda: self._validate(worker, given))
            return replace(made, files=self._answered(worker, made.files))
        except JudgeError as error:
            fault = TestFault(error.message, error.place)
            fault.input = made.files.input if made else None
            raise fault from None

    def _input(self, worker: Worker) -> MadeTest:
        source, store = self.source, worker.store
        if isinstance(source, Saved):
            return tidy(worker, source, self.validation)

        def generate() -> MadeTest:
            with store.draft() as path:
                if isinstance(source, Printed) and source.prints_answer:
                    answer = in_form(source.write_both(worker, path) or b"", self.form)
                    return MadeTest(TestFiles(store.add_file(path), store.add_bytes(answer)))
                try:
                    rejected = source.write(worker, path)
                except Undrawable as error:
                    return MadeTest(TestFiles("", None), why_undrawn=error.message)
                return MadeTest(TestFiles(store.add_file(path), None), rejected)

        made = store.memo(worker.key("input", source, self.form), MadeTest, generate)
        given = made.files.input
        if self.form is Form.SPACED and not made.why_undrawn:
            given = tidy(worker, Saved(given, None), self.validation).files.input
        return replace(made, files=TestFiles(given, made.files.answer or self.answer))

    def _validate(self, worker: Worker, given: str) -> bool:
        if rejection := self.validation.rejection(worker, worker.store.path(given)):
            raise JudgeError(f"the input is {rejection}")
        return True

    def _answered(self, worker: Worker, files: TestFiles) -> TestFiles:
        reference, store = self.reference, worker.store
        if reference is None:
            return files

        def answer() -> str:
            return reference.answer(
                worker, files.input, reference.cheapest_mode(worker, files.input)
            )

        output = store.memo(worker.key("answer", reference, files.input), str, answer)
        answered = files if files.answer else replace(files, answer=output)

        def confirm(checker: Checker) -> bool:
            check = checker.rule(worker, answered.data(store), store.path(output))
            # A package's reference need not earn all of an open score.
            is_enough = passes(check.verdict) and self.form is not Form.TIDY
            if check.verdict is Verdict.AC or is_enough:
                return True
            if check.verdict is Verdict.JE:
                raise JudgeError(f"{check.message}\nwhile checking the reference's answer")
            against = "the saved answer" if files.answer else "the checker"
            reason = f": {check.message}" if check.message else ""
            message = f"the reference gets {check.verdict} from {against}{reason}"
            raise JudgeError(message, Place(reference.name))

        for checker in self.checkers:
            method = checker.method
            is_reflexive = isinstance(method, Comparison) and method.is_reflexive
            if not (is_reflexive and output == answered.answer):
                key = worker.key("checked", checker, answered, output, self.form)
                store.memo(key, bool, partial(confirm, checker))
        return answered


def in_form(data: bytes, form: Form) -> bytes:
    """A file of a test that keeps its spacing."""
    if form is Form.LINES:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data + b"\n" if data[-1:] not in b"\n" else data
    return cleaned(data, keep_spacing=True)[0] if form is Form.SPACED else data


def tidy(worker: Worker, saved: Saved, validation: Validation) -> MadeTest:
    """A person's test as a clean one."""
    validated = None if validation.is_empty else partial(validation.tidied, worker)
    return _tidied(worker.store, saved, validated)


def _tidied(store: Store, saved: Saved, validated: _Cleaner | None = None) -> MadeTest:
    """`validated` cleans an input as its validators allow. Without, trailing spaces may be data."""
    if saved.is_final:
        return MadeTest(TestFiles(saved.input, saved.answer))
    original = bytes_of(store.content(saved.input))
    data, flaws = (validated or cleaned)(original)
    given = saved.input if data == original else store.add_bytes(data)
    if saved.answer is None:
        return MadeTest(TestFiles(given, None), flaws=flaws)
    spaced_input = None
    if not validated and any(flaw.what == TRAILING_SPACES for flaw in flaws):
        spaced_input = store.add_bytes(cleaned(original, keep_spacing=True)[0])
    files = TestFiles(given, saved.answer, None, spaced_input)
    if not is_clean(Text(store.content(saved.answer)).chunks()):
        original = bytes_of(store.content(saved.answer))
        clean, spaced = cleaned(original)[0], cleaned(original, keep_spacing=True)[0]
        spaced_answer = None if spaced == clean else store.add_bytes(spaced)
        files = replace(files, answer=store.add_bytes(clean), spaced_answer=spaced_answer)
    return MadeTest(files, flaws=flaws)
