"""Runs the problem's own programs: generators, validators, checkers, the reference."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple, replace

from harness.checking.protocols import Call, flags, ruling
from harness.checking.runs import bounds_for
from harness.execution.runs import failure_of
from harness.execution.worker import Worker
from harness.languages import Build, CompileFailed, Program
from harness.model.checkers import Arguments, Points, Protocol
from harness.model.errors import JudgeError, Place
from harness.model.limits import GIB, Limits
from harness.model.text import printable
from harness.model.verdicts import Check, Verdict
from harness.portable import testlib
from harness.portable.feedback import ACCEPTS, JUDGE_MESSAGE, NEXT_PASS, REJECTS
from harness.portable.outcome import NEEDS_PASSES
from harness.portable.protocols import Reply
from harness.sandbox import Measurement, Request, Sandbox

_REPLY_BYTES = 1 << 16


class Handover(Check, frozen=True):
    """A ruling that accepts a pass and asks for another, on this `input`.

    `kept` are the files, by name, that the checker or the interactor gets back then.
    """

    verdict: Verdict = Verdict.AC
    share: Fraction = Fraction(1)
    input: bytes = b""
    kept: Mapping[str, bytes] = {}


def as_final(check: Check, name: str, role: str) -> Check:
    """The ruling of the tool `name` in a problem that has one pass only."""
    if not isinstance(check, Handover):
        return check
    return Check(Verdict.JE, message=f"{name}: the {role} failed: {NEEDS_PASSES}")


class Tool(Struct, frozen=True):
    """A program of the problem's own. `name` is its file, as the config has it.

    `data` pairs the names of files in its current folder with their digests.
    """

    name: str
    program: Program
    arguments: tuple[str, ...] = ()
    protocol: Protocol = Protocol.TESTLIB
    full_score: Fraction | None = None
    points: Points = Points.SHARE
    layout: tuple[str, ...] | None = None
    data: tuple[tuple[str, str], ...] = ()

    def with_args(self, arguments: Arguments) -> Tool:
        """The same with a subtask's `args`, as the flags that its protocol has for them."""
        return replace(self, arguments=(*self.arguments, *flags(arguments, self.protocol)))

    def build(self, worker: Worker) -> Build:
        """A tool that does not compile is a JudgeError."""
        try:
            return worker.build(self.program)
        except CompileFailed as failure:
            words = printable(failure.message, keep_newlines=True)
            raise JudgeError(f"it does not compile:\n{words}", Place(self.name)) from None

    def cache_key(self, worker: Worker) -> object:
        self.build(worker)  # `Worker.key` would build it too, but its error would name no tool.
        return astuple(self)

    def request(
        self, worker: Worker, call: Call, limits: Limits, readable: Sequence[Path]
    ) -> Request:
        """What the sandbox needs to start it. It may read the files in `readable`."""
        own = self.program.files if call.among_own_files and len(self.program.files) > 1 else ()
        files = {name: worker.store.path(digest) for name, digest in (*self.data, *own)}
        return self.build(worker).request(
            bounds_for(limits, cap=1),
            arguments=(*call.arguments, *self.arguments),
            stdin=call.stdin,
            files={**files, **call.files},
            readable=readable,
        )

    def ask(
        self, worker: Worker, call: Call, time_ms: int, readable: Sequence[Path] = ()
    ) -> Reply[Measurement]:
        """Runs it to its end, with any exit code. Passing a limit is a JudgeError."""
        limits = jury_limits(time_ms)
        run = worker.jury_sandbox.run(self.request(worker, call, limits, readable))
        if run.stopped:
            self.require_success(worker, run, limits)
        # A traceback names the copy in the cache, which means nothing to its reader.
        built = self.build(worker).built
        copy, name = os.fsencode(built.folder / self.program.source), os.fsencode(self.name)
        run = replace(run, stderr_head=run.stderr_head.replace(copy, name))
        return reply_of(worker.jury_sandbox, run, stdout=_start_of(worker.jury_sandbox.stdout))

    def require_success(self, worker: Worker, run: Measurement, limits: Limits) -> None:
        """Raises JudgeError unless the run ended well."""
        if failure := failure_of(self.build(worker), run, limits):
            advice = " (`limits.jury_time`)" if failure.verdict is Verdict.TLE else ""
            raise JudgeError(f"{failure.verdict}: {failure.message}{advice}", Place(self.name))

    def uses_pc(self, worker: Worker) -> bool:
        """Whether it can rule with testlib's `_pc`."""
        files = ((name, worker.store.path(digest)) for name, digest in self.program.files)
        return self.protocol is Protocol.TESTLIB and testlib.uses_pc(files)

    def ruling(self, reply: Reply[Measurement], printed: Path, *, uses_pc: bool) -> Check:
        """What its reply means, as a checker or an interactor. The solution wrote `printed`."""
        reply = dataclasses.replace(reply, printed=printed.read_bytes, uses_pc=uses_pc)
        return ruling(self.protocol, reply, self.full_score, self.points)

    def handover(self, sandbox: Sandbox, run: Measurement) -> Check | None:
        """Its ruling, if it has asked for another pass as a Kattis validator does."""
        path = sandbox.produced(NEXT_PASS) if self.protocol is Protocol.KATTIS else None
        if path and run.exit_code == REJECTS:
            return Check(Verdict.JE, message=f"it rejected the output, and wrote {NEXT_PASS}")
        if not (path and run.exit_code == ACCEPTS):
            return None
        names = (str(one.relative_to(sandbox.scratch)) for one in sandbox.scratch.rglob("*"))
        kept = {name: file.read_bytes() for name in names if (file := sandbox.produced(name))}
        return Handover(input=kept.pop(NEXT_PASS), kept=kept)

    def blamed(self, check: Check, role: str) -> Check:
        """`check`, naming this tool if it is the tool's fault."""
        if check.verdict is not Verdict.JE:
            return check
        return replace(check, message=f"{self.name}: the {role} failed: {check.message}")


def jury_limits(time_ms: int) -> Limits:
    """The limits on the problem's own programs."""
    return Limits(time_ms, memory_bytes=2 * GIB, output_bytes=GIB)


def reply_of(sandbox: Sandbox, run: Measurement, stdout: bytes = b"") -> Reply[Measurement]:
    """The sandbox's last run, with the files that it left."""

    def read(name: str) -> bytes | None:
        path = sandbox.produced(name)
        return _start_of(path) if path else None

    return Reply(run, stdout, read)


def phrases_found(sandbox: Sandbox, sought: Sequence[str]) -> tuple[str, ...]:
    """Those of `sought` that are in the judgemessage.txt of the sandbox's last run."""
    path = sandbox.produced(JUDGE_MESSAGE) if sought else None
    message = path.read_bytes().replace(b"\r\n", b"\n") if path else b""
    return tuple(phrase for phrase in sought if phrase.encode() in message)


def _start_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(_REPLY_BYTES)
