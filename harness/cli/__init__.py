"""The command line: the only code that prints."""

from harness.cli.entry import main

__all__ = ["main"]
