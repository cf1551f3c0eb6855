"""The back end that sends jobs to a Dask scheduler.

Each job in flight has a thread here, which sends it, supplies the files that its worker lacks,
and fetches the files that its result names. Whatever is lost on the way, the job starts again.
"""

from __future__ import annotations

import contextlib
import pickle
import threading
import time
import uuid
from collections import defaultdict
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Any, Self, cast

from harness.execution.backend import Job, Result
from harness.execution.cluster import dask_worker
from harness.execution.cluster.connection import connect, in_background
from harness.execution.cluster.dask_worker import Greeting, Reply
from harness.execution.cluster.result_cache import SavedRuns
from harness.languages import Language
from harness.model.errors import Cancelled, ConfigError, HarnessError, JudgeError, Place
from harness.model.limits import MIB
from harness.store import Store, harness_version

WORKERLESS_SECONDS = 30
"""How long to wait for a worker when the scheduler has none."""
_ANSWER_SECONDS = 5
_MOST_LOSSES = 10
_BATCH_BYTES = 32 * MIB


class DaskBackend:
    """`workers` are those that were there at the start; later ones take jobs too."""

    def __init__(self, address: str, store: Store, jobs: int | None) -> None:
        self._place = Place(key=f"--scheduler {address}")
        self._store = store
        self._command = uuid.uuid4().hex
        self._closing = threading.Event()
        self._sending: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._sent: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._toolchains: dict[tuple[str, tuple[Language, ...]], object] = {}
        host = address.rpartition("://")[2].rpartition(":")[0]
        self._saved = SavedRuns(store, host, self._toolchains_of)
        self._client = connect(address, self._place)
        try:
            self._greetings = self._greet()
        except BaseException:
            self._client.close()
            raise
        self.workers = list(self._greetings.values())
        # Twice the cores, so that the next job is there when one ends. Workers run one a core.
        self.jobs = jobs or 2 * sum(worker.jobs for worker in self.workers)
        self._pool = ThreadPoolExecutor(self.jobs, thread_name_prefix="harness-cluster")

    def _greet(self) -> dict[str, Greeting]:
        self._await_worker(ConfigError)
        try:
            replies = self._client.run(
                dask_worker.greet, on_error="return", callback_timeout=WORKERLESS_SECONDS
            )
        except Exception as error:
            raise ConfigError(f"the workers do not answer: {error!r}", self._place) from None
        greetings = {}
        for address, reply in replies.items():
            if isinstance(reply, OSError):  # lost just now
                continue
            if not isinstance(reply, Greeting):
                advice = "install this version of it, on the same version of Python"
                raise ConfigError(f"the worker {address} cannot run harness ({reply}); {advice}")
            if reply.version != harness_version():
                raise dask_worker.mismatch(reply.name)
            greetings[address] = reply
        if not greetings:
            raise ConfigError("no worker answers", self._place)
        return greetings

    def _await_worker(self, fault: type[HarnessError]) -> None:
        client, deadline = self._client, time.monotonic() + WORKERLESS_SECONDS
        while not self._closing.is_set():
            # A silent scheduler, as on a frozen machine, gives TimeoutError.
            with contextlib.suppress(OSError, CancelledError, RuntimeError):
                if client.status == "running" and client.sync(
                    client.scheduler.ncores, callback_timeout=_ANSWER_SECONDS
                ):
                    return
            if client.status in ("closing", "closed"):
                raise fault("the scheduler has gone", self._place)
            if time.monotonic() > deadline:
                message = f"the scheduler has been silent or workerless for {WORKERLESS_SECONDS} s"
                raise fault(message, self._place)
            self._closing.wait(0.2)
        raise Cancelled

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)
        with contextlib.suppress(Exception):  # A worker that is not told closes when idle.
            self._client.run(dask_worker.end, self._command, on_error="ignore", callback_timeout=10)
        with contextlib.suppress(Exception):
            self._client.close(timeout=5)
        self._pool.shutdown()

    def cancel(self) -> None:
        self._closing.set()

    def submit(self, job: Job[Result]) -> Future[Result]:
        return self._pool.submit(self._run, job)

    def _run(self, job: Job[Result]) -> Result:
        from distributed import KilledWorker  # an optional extra

        if saved := self._saved.find(job, list(self._greetings)):
            return cast("Result", saved)
        pickled = pickle.dumps(self._saved.unsaved_part(job, list(self._greetings)))
        files = dask_worker.digests_in(pickled, self._store)
        for _ in range(_MOST_LOSSES):
            try:
                worker, outcome = self._outcome(pickled, files)
                succeeded, value = pickle.loads(outcome)
                self._saved.save(job, worker, value)
            except (OSError, CancelledError, KilledWorker, Cancelled) as error:
                loss = error
                self._closing.wait(0.2)
                self._await_worker(JudgeError)
                continue
            if not succeeded:
                raise value
            return cast("Result", value)
        raise JudgeError(f"a job was lost {_MOST_LOSSES} times, the last by {loss!r}", self._place)

    def _outcome(self, job: bytes, files: tuple[str, ...]) -> tuple[str, bytes]:
        """The address of the worker that ran the job, and its pickled outcome."""
        preferred = None
        while True:
            asked = time.monotonic()
            reply = self._reply(job, files, preferred)
            if reply.outcome is not None:
                break
            self._supply(reply, asked)
            preferred = [reply.address]
        for digest in reply.files:
            if not self._store.has(digest):
                content = self._call(reply.address, dask_worker.send, digest)
                if self._store.add_bytes(content) != digest:
                    raise ConnectionError("a file arrived damaged")
        return reply.address, reply.outcome

    def _reply(self, job: bytes, files: tuple[str, ...], workers: list[str] | None) -> Reply:
        if self._closing.is_set() or self._client.status != "running":
            raise ConnectionError("the scheduler has gone")
        arguments = self._command, harness_version(), job, files
        future = self._client.submit(
            dask_worker.perform,
            *arguments,
            pure=False,
            workers=workers,
            allow_other_workers=bool(workers),
        )
        try:
            while True:
                with contextlib.suppress(TimeoutError):
                    return cast("Reply", future.result(timeout=1))
                self._await_worker(JudgeError)
        finally:
            future.release()

    def _supply(self, reply: Reply, asked: float) -> None:
        """Sends what a worker lacks, unless another thread has since the worker was `asked`."""
        with self._sending[reply.address]:
            sent = self._sent[reply.address]
            waiting = [digest for digest in reply.lacking if sent.get(digest, -1) < asked]
            while waiting:
                batch: dict[str, bytes] = {}
                while waiting and sum(map(len, batch.values())) < _BATCH_BYTES:
                    digest = waiting.pop()
                    batch[digest] = self._store.path(digest).read_bytes()
                self._call(reply.address, dask_worker.receive, list(batch.values()))
                sent.update(dict.fromkeys(batch, time.monotonic()))

    def _toolchains_of(self, address: str, languages: tuple[Language, ...]) -> object:
        """Asks each worker once. None stands for one that has gone."""
        key = address, languages
        if key not in self._toolchains:
            try:
                self._toolchains[key] = self._call(address, dask_worker.toolchains, languages)
            except (OSError, CancelledError, Cancelled):
                self._toolchains[key] = None
        return self._toolchains[key]

    def _call(self, address: str, function: Any, argument: object) -> Any:
        """Calls `function(store, argument)` on one worker."""
        arguments = dask_worker.in_store, self._command, function, argument
        call = in_background(lambda: self._client.run(*arguments, workers=[address]))
        while not wait([call], timeout=1).done:
            self._await_worker(JudgeError)
        replies = call.result()
        if address not in replies:
            raise ConnectionError("the worker has gone")
        return replies[address]
