"""The `__main__.py` of a checker or manager that is one file: a zip after a `#!` line.

It unpacks the zip into a temporary folder, and runs the main.py there. That removes the folder.
"""

from __future__ import annotations

import os
import runpy
import shutil
import sys
import tempfile
import zipfile

ANSWERS = "answers"
"""The folder that stays in the zip, since a run needs only one of its files."""
ARCHIVE = "HARNESS_ARCHIVE"
"""The environment variable with the zip's path."""


def main() -> None:
    # In CMS, /tmp is the program's own folder, and a manager may not write there.
    places = os.environ.get("TMPDIR", "/tmp"), "/tmp", "/dev/shm", "/box"
    folder = tempfile.mkdtemp(dir=next(one for one in places if os.access(one, os.W_OK)))
    path = os.environ[ARCHIVE] = os.path.abspath(sys.path.pop(0))
    with zipfile.ZipFile(path) as archive:
        wanted = [name for name in archive.namelist() if not name.startswith(f"{ANSWERS}/")]
        archive.extractall(folder, wanted)
    os.environ.setdefault("PATH", os.defpath)  # Without one, Python cannot tell where it lies.
    sys.executable = sys.executable or str(shutil.which("python3"))
    sys.dont_write_bytecode = True
    runpy.run_path(os.path.join(folder, "main.py"), run_name="__main__")


if __name__ == "__main__":
    main()
