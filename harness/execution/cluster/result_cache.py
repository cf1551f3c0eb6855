"""Keeps the outcomes of runs on the client, since a run's next worker may be another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile

from msgspec import Struct

from harness.execution.jobs import Outcome, RunTest, RunTests
from harness.languages import Language
from harness.languages.families.python import PYTHON
from harness.store import Store, harness_version, key_of
from harness.store.keys import parts_of

Toolchains = Callable[[str, tuple[Language, ...]], object]
"""The identities of a worker's toolchains for some languages, or None if it has gone."""


class SavedRuns(Struct, frozen=True):
    """An outcome stands as long as some worker of the `cluster` has the toolchains that made it."""

    store: Store
    cluster: str
    toolchains: Toolchains

    def find(self, job: object, workers: Sequence[str]) -> Outcome | list[Outcome] | None:
        """The job's result, if it is saved. For a batch, that is the first outcome."""
        if isinstance(job, RunTests):
            first = self.find(job.runs[0], workers)
            return [first] if isinstance(first, Outcome) else None
        if isinstance(job, RunTest) and job.save and job.reuse:
            for key in dict.fromkeys(self._key(job, worker) for worker in workers):
                if key and (outcome := self.store.recall(key, Outcome)):
                    return outcome
        return None

    def unsaved_part(self, job: object, workers: Sequence[str]) -> object:
        """What to send of a job that `find` lacks. A batch ends before its first saved run."""
        if not isinstance(job, RunTests):
            return job
        first, *others = job.runs
        return RunTests((first, *takewhile(lambda run: not self.find(run, workers), others)))

    def save(self, job: object, worker: str, result: object) -> None:
        """`result` may be the job's error, which is not saved."""
        if isinstance(job, RunTests) and isinstance(result, list):
            for run, outcome in zip(job.runs, result, strict=False):
                self.save(run, worker, outcome)
        if not (isinstance(job, RunTest) and job.save and isinstance(result, Outcome)):
            return
        if key := self._key(job, worker):
            result.save(self.store, key)

    def _key(self, job: RunTest, worker: str) -> str | None:
        languages: dict[Language, None] = {PYTHON: None}  # which may run the checker

        def expand(value: object) -> object:
            if isinstance(value, Language):
                languages[value] = None
            return parts_of(value)

        data = key_of(job.launch, job.task, job.test, job.mode, expand=expand)
        toolchains = self.toolchains(worker, tuple(languages))
        if toolchains is None:
            return None
        return key_of("cluster run", harness_version(), self.cluster, data, toolchains)
