"""`import`."""

from __future__ import annotations

from harness.importing.command import Imported, import_package

__all__ = ["Imported", "import_package"]
