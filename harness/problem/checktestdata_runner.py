"""Runs the Checktestdata script beside this file on stdin, as a Kattis input validator.

It is copied into the sandbox, and the harness never imports it.
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.argv[1:] = [str(Path(__file__).with_name("script.ctd"))]
    runpy.run_module("checktestdata", run_name="__main__")  # Exits unless the input is valid.
    sys.exit(42)
