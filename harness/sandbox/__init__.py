"""Runs one program under bounds and reports measurements. It knows nothing of contests.

    with Sandbox(hidden=[workspace]) as sandbox:
        measurement = sandbox.run(Request(("/bin/cat",), bounds, stdin=test))
        output = sandbox.stdout.read_bytes()

The files here run in the harness. `supervisor/` is the process that watches programs,
and its opening comment explains how the two talk. It starts them through `launcher.c`.
"""

from harness.sandbox.client import Sandbox, Service, converse
from harness.sandbox.report import missing_protections, protections
from harness.sandbox.values import (
    Bounds,
    Dialogue,
    ForkServer,
    Measurement,
    Protection,
    QuickRun,
    Request,
    Stop,
)

__all__ = [
    "Bounds",
    "Dialogue",
    "ForkServer",
    "Measurement",
    "Protection",
    "QuickRun",
    "Request",
    "Sandbox",
    "Service",
    "Stop",
    "converse",
    "missing_protections",
    "protections",
]
