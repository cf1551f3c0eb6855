"""Names for content: the hash of a file, and the key of everything that a result depends on."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path


def digest_of(content: bytes | Path) -> str:
    """The SHA-256 of some bytes or of a file, in hex."""
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    digest = hashlib.sha256()
    with open(content, "rb", buffering=0) as file:
        while chunk := file.read(1 << 18):
            digest.update(chunk)
    return digest.hexdigest()


def key_of(*parts: object) -> str:
    """A key for these parts, which are plain JSON values."""
    return digest_of(json.dumps(parts, sort_keys=True, separators=(",", ":")).encode())
