"""Installs the tools that the benchmarks compare with, in an environment of their own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv-peers"


def oj(scratch: Path) -> tuple[Path, dict[str, str]]:
    """The `oj` command, and an environment in which it does not look for updates online."""
    program = ENVIRONMENT / "bin" / "oj"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        # setuptools brings the distutils that oj imports and Python 3.12 dropped.
        packages = ["online-judge-tools==11.5.1", "setuptools"]
        subprocess.run([ENVIRONMENT / "bin" / "pip", "install", "--quiet", *packages], check=True)
    checked = {"time": int(time.time()), "version": "0.0.0"}
    record = scratch / "peer-cache" / "online-judge-tools" / "pypi.json"
    record.parent.mkdir(parents=True, exist_ok=True)
    names = ("online-judge-tools", "online-judge-api-client")
    record.write_text(json.dumps(dict.fromkeys(names, checked)))
    return program, os.environ | {"XDG_CACHE_HOME": str(scratch / "peer-cache")}
