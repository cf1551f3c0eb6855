"""The sandbox as callers see it: requests in, measurements out."""

from __future__ import annotations

import math
import os
import select
import stat
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, Self

from msgspec.structs import replace

from harness.model.errors import Cancelled, JudgeError
from harness.sandbox.connection import Connection
from harness.sandbox.supervisor import wire
from harness.sandbox.supervisor.syscalls import NUMBER
from harness.sandbox.values import Dialogue, ForkServer, Measurement, QuickRun, Request, Stop

_ENVIRONMENT = (
    (b"PATH", b"/usr/local/bin:/usr/bin:/bin"),
    (b"LANG", b"C.UTF-8"),
    (b"OPENBLAS_NUM_THREADS", b"1"),
    (b"OMP_NUM_THREADS", b"1"),
    (b"MKL_NUM_THREADS", b"1"),
)
_SERVER_SCRIPT = Path(__file__).with_name("python_server.py")


class Service:
    """A sandboxed program that goes on running while the harness talks to it.

    `send` writes to its stdin, and `replies` is its stdout. Closing its sandbox ends it.
    """

    def __init__(self, requests: int, replies: int, wait: Callable[[], Measurement]) -> None:
        self._requests = open(requests, "wb", 0)  # noqa: SIM115
        self.replies = open(replies, "rb")  # noqa: SIM115
        self.wait = wait

    def send(self, message: bytes) -> None:
        wire.write_all(self._requests.fileno(), message)

    def end_input(self) -> None:
        self._requests.close()

    def close(self) -> None:
        self.end_input()
        self.replies.close()


class Sandbox:
    """Runs programs one at a time. Only `cancel` may be called from another thread.

    `hidden` paths stay unreadable even where they lie below a system or toolchain folder, though
    a `Request.readable` at or below one is still granted. `stdout` and `scratch` hold what the
    last run left, until the next one starts.
    """

    def __init__(self, hidden: Sequence[Path] = ()) -> None:
        try:
            temp = Path(tempfile.gettempdir()).resolve()
        except OSError as error:
            raise JudgeError(f"the sandbox needs a temporary folder: {error}") from None
        self._folder = temp / f"harness-run-{os.urandom(8).hex()}"
        self.stdout = self._folder / "stdout"
        self.scratch = self._folder / "scratch"
        # Other sandboxes' folders lie in `temp`.
        self._hidden = b"\0".join(os.path.realpath(_absolute(path)) for path in (*hidden, temp))
        home = os.fsencode(self.scratch)
        self._environment = dict((*_ENVIRONMENT, (b"HOME", home), (b"TMPDIR", home)))
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._cancelled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the supervisor and removes the folder. A later run starts afresh."""
        with self._lock:
            connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def cancel(self) -> None:
        """Ends the current run. It and all later runs raise Cancelled."""
        with self._lock:
            self._cancelled = True
            if self._connection:
                self._connection.interrupt()

    def warm_up(self) -> None:
        """Starts the supervisor ahead of the first run. Waits only to build the launcher."""
        self._connect()

    def has_launcher(self) -> bool:
        """Whether programs are started by the launcher, and not by the slower `fork`."""
        return bool(_execute({"jobs": []}, self))

    def run(self, request: Request) -> Measurement:
        """Runs a program to its end. Raises JudgeError when the harness's own side failed."""
        return _measurement(_execute({"jobs": [self._job(request)]}, self))

    def run_live(
        self, request: Request, typed: int, sinks: Sequence[Callable[[bytes], None]]
    ) -> Measurement:
        """Runs a program, and gives its stdout and its stderr to the two `sinks` as they come.

        Without `request.stdin` it reads the pipe `typed`, which the caller closes.
        """
        self.close()
        job = self._job(request)
        (output, stdout), (errors, stderr) = os.pipe(), os.pipe()
        with _closing_on_failure(self), open(output, "rb", 0) as one, open(errors, "rb", 0) as two:
            try:
                connection = self._connect((typed, stdout, stderr))
            finally:
                os.close(stdout)
                os.close(stderr)
            connection.send({"jobs": [job], "live": (typed, stdout, stderr)})
            streams = dict(zip((one, two), sinks, strict=True))
            while streams:
                for stream in select.select([*streams], [], [])[0]:
                    streams[stream](data := stream.read(wire.PIPE_BYTES))
                    if not data:
                        del streams[stream]
            return _measurement(connection.reply())

    def start(self, request: Request) -> Service:
        """Starts a program to talk to. Its `stdin` is not used, and its stdout has no bound."""
        self.close()
        job = self._job(request)
        (stdin, requests), (replies, stdout) = os.pipe(), os.pipe()

        def wait() -> Measurement:
            with _closing_on_failure(self):
                return _measurement(connection.reply())

        service = Service(requests, replies, wait)
        try:
            connection = self._connect((stdin, stdout))
        except BaseException:
            service.close()
            raise
        finally:
            os.close(stdin)
            os.close(stdout)
        connection.send({"jobs": [job], "pipes": (stdin, stdout)})
        return service

    def plan(
        self, request: Request, input_name: str | None = None, server: ForkServer | None = None
    ) -> bytes:
        """Packs a request for `run_quickly`. Its `stdin` and `files` are not used.

        The input comes on stdin, or as the file `input_name`. With a `server`, a run is a copy of
        it wherever that can stand in for `request.argv`.
        """
        if input_name is not None and not _stays_inside(input_name):
            raise JudgeError(f"{input_name!r} is not a name inside the scratch folder")
        plan: wire.Plan = {
            "job": self._job(request),
            "input_name": _encode(input_name) if input_name else None,
            "server": self._server_job(request, server) if server and NUMBER else b"",
            "script": _absolute(server.script) if server else b"",
        }
        return wire.pack(plan)

    def run_quickly(
        self, plan: bytes, inputs: Sequence[bytes], arguments: Sequence[str] = ()
    ) -> list[QuickRun]:
        """Like `run`, with the set-up kept from run to run. `stdout` is not always written.

        It runs the first input, and goes on for as long as each run is brief and ends cleanly.
        """
        replies = _execute((plan, list(inputs), [*map(_encode, arguments)]), self)
        return [
            QuickRun(
                self.stdout if output is None else output,
                cpu_ms,
                wall_ms,
                memory_kib,
                fields and _measurement(fields),
            )
            for output, cpu_ms, wall_ms, memory_kib, fields in replies
        ]

    def _server_job(self, request: Request, server: ForkServer) -> bytes:
        """The job that starts a fork server. It is equal for all the scripts that can share one."""
        arguments = (str(NUMBER["clone"]), *server.packages, "--", *server.imports)
        general = replace(
            request,
            argv=(*server.interpreter, str(_SERVER_SCRIPT), *arguments),
            bounds=replace(request.bounds, cpu_ms=0, wall_ms=0),
            readable=(*server.readable, _SERVER_SCRIPT, Path("/proc")),
        )
        return wire.pack(self._job(general))

    def produced(self, name: str) -> Path | None:
        """The regular file that the last run left in scratch as `name`. Follows no link."""
        if not _stays_inside(name):
            return None
        path, mode = self.scratch, stat.S_IFDIR
        try:
            for part in PurePath(name).parts:
                if not stat.S_ISDIR(mode):
                    return None
                path /= part
                mode = path.lstat().st_mode
            if not stat.S_ISREG(mode):
                return None
            if not mode & stat.S_IRUSR:
                path.chmod(mode | stat.S_IRUSR)
        except OSError:
            return None
        return path

    def _connect(self, pipes: tuple[int, ...] = ()) -> Connection:
        if self._connection and not self._connection.is_alive():
            self.close()
        with self._lock:
            if self._cancelled:
                raise Cancelled
            if self._connection is None:
                self._connection = Connection(self._folder, pipes)
            return self._connection

    def _job(self, request: Request) -> wire.Job:
        argv = [_encode(word) for word in request.argv]
        env = self._environment | {_encode(k): _encode(v) for k, v in request.env.items()}
        if not argv or not argv[0].startswith(b"/"):
            raise JudgeError(f"a program needs an absolute path: {request.argv[:1]}")
        for name in request.files:
            if not _stays_inside(name):
                raise JudgeError(f"{name!r} is not a name inside the scratch folder")
        bounds = request.bounds
        return {
            "folder": os.fsencode(self._folder),
            "hidden": self._hidden,
            "argv": argv,
            "env": [b"%s=%s" % pair for pair in env.items()],
            "stdin": _absolute(request.stdin) if request.stdin else None,
            "readable": [_absolute(path) for path in request.readable],
            "files": {_encode(name): _absolute(path) for name, path in request.files.items()},
            "reserves_address_space": request.reserves_address_space,
            "cpu_ms": bounds.cpu_ms,
            "wall_ms": bounds.wall_ms,
            "memory_bytes": bounds.memory_bytes,
            "output_bytes": bounds.output_bytes,
            "processes": bounds.processes,
        }


def converse(
    solution: tuple[Sandbox, Request],
    interactor: tuple[Sandbox, Request],
    accepting_codes: Collection[int] | None = None,
) -> Dialogue:
    """Runs two programs, each reading what the other writes. Their `stdin` is not used.

    The solution is killed when the interactor ends with none of `accepting_codes` and has not seen
    the end of its output. The interactor's wall bound counts from the end of the solution.
    """
    order: wire.Order = {
        "jobs": [sandbox._job(request) for sandbox, request in (solution, interactor)],
        "accepting_codes": None if accepting_codes is None else list(accepting_codes),
    }
    reply = _execute(order, solution[0], interactor[0])
    return Dialogue(**reply | {key: _measurement(reply[key]) for key in ("solution", "interactor")})


def _execute(order: wire.Order | wire.QuickOrder, *sandboxes: Sandbox) -> Any:
    """Sends an order to the first sandbox's supervisor. A second sandbox only lends its folder."""
    with _closing_on_failure(*sandboxes):
        first, *partners = [sandbox._connect() for sandbox in sandboxes]
        for partner in partners:
            partner.ask({"jobs": []})
        return first.ask(order, *partners)


@contextmanager
def _closing_on_failure(*sandboxes: Sandbox) -> Iterator[None]:
    """Whatever goes wrong, the next run starts from a new supervisor and an empty folder."""
    try:
        yield
    except BaseException as error:
        for sandbox in sandboxes:
            sandbox.close()
        if isinstance(error, JudgeError) and any(sandbox._cancelled for sandbox in sandboxes):
            raise Cancelled from None
        raise


def _measurement(fields: dict[str, Any]) -> Measurement:
    bound = fields.pop("stopped")
    fields["cpu_ms"] = math.ceil(fields["cpu_ms"])
    return Measurement(**fields, stopped=Stop(bound) if bound else None)


def _stays_inside(name: str) -> bool:
    path = PurePath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def _absolute(path: Path) -> bytes:
    encoded = _encode(os.fspath(path))
    return encoded if encoded.startswith(b"/") else os.path.join(os.getcwdb(), encoded)


def _encode(text: str) -> bytes:
    if "\0" in text:
        raise JudgeError(f"cannot pass {text!r} to a program: it holds a NUL character")
    try:
        return os.fsencode(text)
    except UnicodeEncodeError:  # text from a config, in a locale that cannot spell it
        return text.encode(errors="surrogateescape")
