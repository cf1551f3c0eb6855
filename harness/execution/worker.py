"""The `Worker` that each job is given, and the `Machine` that workers share."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path

from harness.execution.host import Host
from harness.execution.quick_runs import QuickRunner
from harness.languages import Build, Program, build
from harness.sandbox import Sandbox
from harness.store import Store, harness_version, key_of
from harness.store.keys import parts_of


class Machine:
    """A lock that jobs share, unless one needs the machine to itself to time a run."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._sharing = 0
        self._arrivals = 0
        self._waiting_for_all = 0
        self._turn = threading.Lock()

    @contextmanager
    def shared(self) -> Iterator[None]:
        self._enter()
        try:
            yield
        finally:
            self._leave()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Inside `shared`: waits until every other job has ended, and holds new ones back."""
        with self._changed:
            self._waiting_for_all += 1
        self._leave()
        try:
            with self._turn:
                with self._changed:
                    self._changed.wait_for(lambda: not self._sharing)
                yield
        finally:
            with self._changed:
                self._waiting_for_all -= 1
                self._changed.notify_all()
            self._enter()

    def ticket_if_alone(self) -> int | None:
        """Inside `shared`: None if another job runs, or a number that changes when one starts."""
        with self._changed:
            return self._arrivals if self._sharing == 1 else None

    def _enter(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting_for_all)
            self._sharing += 1
            self._arrivals += 1

    def _leave(self) -> None:
        with self._changed:
            self._sharing -= 1
            self._changed.notify_all()


class Worker:
    """What one thread needs to do jobs. No process starts before a job uses it.

    `sandbox` runs solutions, and `quick` runs them there on many small inputs. `jury_sandbox` runs
    compilers and the problem's own programs. `host` calls the problem's Python functions. No
    program can read the paths in `hidden`.
    """

    def __init__(
        self, store: Store, machine: Machine, hidden: Sequence[Path], name: str | None = None
    ) -> None:
        self.name = name  # of its machine, in a cluster
        self.store = store
        self.machine = machine
        self.hidden = hidden
        self._builds: dict[Program, Build] = {}
        self._exits = ExitStack()
        self.host = Host(store, self._exits.enter_context(store.draft()), shares_disk=name is None)
        self._exits.callback(self.host.close)
        self.sandbox = self._exits.enter_context(Sandbox(hidden))
        self.jury_sandbox = self._exits.enter_context(Sandbox(hidden))
        self.quick = QuickRunner(self.sandbox, self.build)
        self.common_key = lru_cache(self.key)  # for the data that many jobs have in common

    def build(self, program: Program) -> Build:
        """Compiles a program, unless it is cached. Raises CompileFailed or MissingToolchain."""
        built = self._builds.get(program)
        if built is None:
            built = self._builds[program] = build(program, self.store, self.jury_sandbox)
        return built

    def key(self, *parts: object) -> str:
        """A cache key for a job's data, which covers the harness's own code too.

        A program counts by its build, and so by its compiler and libraries. A value with a
        `cache_key` method says itself what of it counts. Raises as `build` does.
        """

        def expand(value: object) -> object:
            if isinstance(value, Program):
                return self.build(value).key
            return value.cache_key(self) if hasattr(value, "cache_key") else parts_of(value)

        return key_of(harness_version(), *parts, expand=expand)

    def cancel(self) -> None:
        """From any thread: ends what this worker is doing, and refuses all later work."""
        self.sandbox.cancel()
        self.jury_sandbox.cancel()
        self.host.cancel()

    def close(self) -> None:
        self._exits.close()
