"""Finds out how to treat a test, on a judge that passes a tool no arguments for it."""

from __future__ import annotations

import hashlib

from harness.portable.checker import Settings


def recognised(settings: Settings, content: bytes) -> tuple[Settings, bytes]:
    """A test's treatment, and the file that it is known by without what export added to that.

    A treatment may have the `subtask` whose `args` apply, `whole`, and the digest of an `answer`.
    """
    treatment = settings["cases"].get(hashlib.sha256(content).hexdigest(), {})
    return treatment, content[: treatment.get("size")]
