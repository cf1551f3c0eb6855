"""Installs the tools that the benchmarks compare with, in an environment of their own."""

import json
import subprocess
import sys
import time
from pathlib import Path

from measuring import ROOT

ENVIRONMENT = ROOT / ".venv-peers"
PACKAGES = (
    "online-judge-tools==11.5.1",
    "setuptools",  # brings the distutils that oj imports and Python 3.12 dropped
    "bapctools==2026.10.0",
    "cyaron==0.7.0",
    "problemtools==1.20260907",
)
OJ, BT, PYTHON = (ENVIRONMENT / "bin" / name for name in ("oj", "bt", "python"))


def install() -> None:
    record, wanted = ENVIRONMENT / "installed.txt", "\n".join(PACKAGES)
    if not record.exists() or record.read_text() != wanted:
        print(f"installing the peers in {ENVIRONMENT.name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        record.write_text(wanted)


def default_validator() -> Path:
    return next(ENVIRONMENT.glob("lib/*/site-packages/problemtools/support/default_validator"))


def keep_oj_offline(user_cache: Path) -> None:
    """oj looks for updates online unless its cache says that it has just done so."""
    checked = {"time": int(time.time()), "version": "0.0.0"}
    record = user_cache / "online-judge-tools" / "pypi.json"
    record.parent.mkdir(parents=True, exist_ok=True)
    names = ("online-judge-tools", "online-judge-api-client")
    record.write_text(json.dumps(dict.fromkeys(names, checked)))
