"""What the misbehaving programs aim at: files, a listener and a process, all our own."""

import os
import socket
from contextlib import contextmanager, suppress

import psutil

from harness.store import Store, default_folder


@contextmanager
def surroundings(folder):
    """The values for the fields that rows name. `folder` takes the files."""
    answer = folder / "secret.ans"
    answer.write_text("ok\n")
    with Store(default_folder()) as store, socket.create_server(("127.0.0.1", 0)) as listener:
        yield {
            "answer": answer,
            "cached": store.path(store.add_bytes(b"ok\n")),
            "outside": folder / "written",
            "port": listener.getsockname()[1],
            "harness": os.getpid(),
            "marker": f"25.{os.getpid()}",
        }


def survivors(marker):
    """The processes that a row started and that still run."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += [process.pid] if process.cmdline() == ["sleep", marker] else []
    return found


def write_problem(folder, inputs):
    """A plain folder of tests whose answer is always "ok", from their inputs by name."""
    folder.mkdir(parents=True)
    for name, text in inputs.items():
        (folder / f"{name}.in").write_text(text, encoding="utf-8")
        (folder / f"{name}.ans").write_text("ok\n")
    return folder
