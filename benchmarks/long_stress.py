"""Shows that memory and disk stay flat over a long stress run.

python benchmarks/long_stress.py [ITERATIONS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from measuring import PROGRAMS
from stressing import RECIPE, our_command


def watch(scratch: Path, iterations: str) -> int:
    command = our_command(".cpp", RECIPE, "--iterations", iterations)
    (scratch / "tmp").mkdir()
    folders = {"TMPDIR": str(scratch / "tmp"), "HARNESS_CACHE_DIR": str(scratch / "cache")}
    environment, readings = os.environ | folders, []
    with psutil.Popen(command, cwd=PROGRAMS, env=environment, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            time.sleep(1)
            try:
                family = [process, *process.children(recursive=True)]
                memory = sum(one.memory_info().rss for one in family)
                disk = sum(path.lstat().st_size for path in scratch.rglob("*"))
                readings.append((memory / 2**20, disk / 2**20))
            except (psutil.Error, FileNotFoundError):
                continue
        search = json.load(process.stdout)
    print(f"{search['iterations']:,} iterations in {search['seconds']:.0f} s")
    for percent in (10, 30, 50, 70, 90):
        memory, disk = readings[len(readings) * percent // 100]
        print(f"at {percent}%: {memory:.0f} MiB resident in all processes, {disk:.2f} MiB on disk")
    return process.returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(watch(Path(folder), sys.argv[1] if sys.argv[1:] else "100000"))
