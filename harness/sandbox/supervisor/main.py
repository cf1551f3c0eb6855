"""The supervisor's main loop: carries out the harness's orders, and clears up at the end."""

from __future__ import annotations

import os
import resource
import select
import stat
import time

from . import features, folders, run_folder, wire
from .dialogue import converse
from .features import Features
from .libc import LIBC, LINUX, PR_SET_CHILD_SUBREAPER, prctl
from .loop import Loop, Shutdown
from .quick import QuickRuns
from .run_folder import RunFolder
from .streams import SavedOutput

_PATIENCE_MS = 2  # Its output is not read meanwhile.
_SERVICE_SAMPLE_S = 0.1  # Its time is not graded, and it lives as long as the command does.


def main() -> None:
    """Sets the process up, and turns any fault into a reply."""
    greeting: wire.Greeting | None = wire.receive(0)
    if greeting is None:
        return
    try:
        for fd in greeting["inherited"]:
            os.set_inheritable(fd, False)
        os.umask(0o022)
        set_mask = 2 if LINUX else 3
        LIBC.sigprocmask(set_mask, bytes(128), None)
        if LINUX:
            prctl(PR_SET_CHILD_SUBREAPER, 1)
        found = features.probe(greeting["disabled"])
        loop = Loop(greeting["harness_pid"], found, greeting["launcher"])
        try:
            _serve(greeting["folder"], loop)
        finally:
            if loop.launcher:
                loop.launcher.close()
        os._exit(0)
    except wire.Failure as failure:
        wire.send(1, str(failure))
    except OSError as error:
        path = f" ({os.fsdecode(error.filename)})" if isinstance(error.filename, bytes) else ""
        wire.send(1, f"the sandbox failed: {error.strerror or error}{path}")
    except Exception as error:
        wire.send(1, f"the sandbox failed: {error!r}")
    os._exit(1)  # which has the harness look for what is left


def _serve(folder: bytes, loop: Loop) -> None:
    found = loop.found
    _allow_many_descriptors()
    places: dict[bytes, RunFolder] = {}
    quick = QuickRuns(loop, lambda job: _place_for(places, job, found))
    try:
        run_folder.create(folder)
        while True:
            order = loop.next_order()
            if isinstance(order, tuple):
                wire.send(1, quick.run_each(*order))
                continue
            sides = [(job, _prepared(places, job, found)) for job in order["jobs"]]
            if len(sides) == 2:
                wire.send(1, converse(loop, sides[0], sides[1], order.get("accepting_codes")))
            elif "pipes" in order:
                wire.send(1, _run_service(loop, *sides[0], order["pipes"]))
            elif "live" in order:
                wire.send(1, _run_live(loop, *sides[0], order["live"]))
            else:
                wire.send(1, _run_alone(loop, *sides[0]) if sides else bool(loop.launcher))
    except Shutdown:
        return
    finally:
        for run in loop.runs:
            run.stop()
        quick.close()
        folders.discard(folder)
        # An interactor's own supervisor may have tried to clear up while it was still writing.
        for run in loop.runs[1:]:
            folders.discard(run.run_folder.folder)


def _allow_many_descriptors() -> None:
    """Granting a folder around a hidden one takes a descriptor for each of its entries."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < hard != resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _prepared(places: dict[bytes, RunFolder], job: wire.Job, found: Features) -> RunFolder:
    place = _place_for(places, job, found)
    place.prepare(job["files"])
    return place


def _place_for(places: dict[bytes, RunFolder], job: wire.Job, found: Features) -> RunFolder:
    """The job's folder, opened anew if its sandbox has made it again."""
    folder = job["folder"]
    place = places.pop(folder, None)
    if place and place.identity != run_folder.identity(folder):
        place.close()
        place = None
    if len(places) > 1:  # one for this sandbox and one for its latest partner
        places.pop(next(iter(places))).close()
    place = places[folder] = place or RunFolder(folder, job["hidden"], found.landlock_abi)
    return place


def _run_alone(loop: Loop, job: wire.Job, place: RunFolder) -> dict[str, object]:
    stdin = _open_input(job["stdin"] or b"/dev/null")
    output, stdout = os.pipe()
    run = loop.start(job, place, stdin, stdout, patience_ms=_PATIENCE_MS)
    return loop.run_to_end(run, output, SavedOutput(place, in_memory=False))


def _run_service(
    loop: Loop, job: wire.Job, place: RunFolder, pipes: tuple[int, int]
) -> dict[str, object]:
    run = loop.start(job, place, *pipes)
    run.sample_s = _SERVICE_SAMPLE_S
    while run.ended_at is None:
        loop.step()
    loop.finish()
    return run.measurement()


def _run_live(
    loop: Loop, job: wire.Job, place: RunFolder, pipes: tuple[int, int, int]
) -> dict[str, object]:
    """A run that a person watches. Its clock stops while it waits for their typing or reading."""
    stdin = _open_input(job["stdin"]) if job["stdin"] else pipes[0]
    typed = select.poll()
    typed.register(stdin, select.POLLIN)
    output, stdout = os.pipe()
    run = loop.start(job, place, os.dup(stdin), stdout)

    def show(fd: int, data: bytes) -> None:
        began = time.monotonic()
        wire.write_all(fd, data)
        run.started_at += time.monotonic() - began

    run.stderr.echo = lambda data: show(pipes[2], data)
    loop.read_into(output, lambda data: show(pipes[1], run.admit_output(data)))
    while run.ended_at is None:
        began, is_waiting = time.monotonic(), not typed.poll(0)
        loop.step()
        run.started_at += is_waiting * (time.monotonic() - began)
    loop.finish()
    run.stderr.echo = lambda _: None
    for fd in {stdin, *pipes}:
        os.close(fd)
    run.started_at = min(run.started_at, run.ended_at)
    return run.measurement()


def _open_input(path: bytes) -> int:
    try:
        fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # a named pipe must not stall the open
    except OSError as error:
        raise wire.Failure(f"cannot read {os.fsdecode(path)}: {error.strerror}") from None
    if stat.S_ISDIR(os.fstat(fd).st_mode):
        raise wire.Failure(f"cannot read {os.fsdecode(path)}: it is a folder")
    os.set_blocking(fd, True)
    return fd
