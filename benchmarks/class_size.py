"""Grades 30 and then 300 submissions on 100 tests: time should grow in proportion.

    python benchmarks/class_size.py

The submissions are different copies of one small executable, so that the harness's own share of
the time is as large as it can be. A fifth of them are wrong on one test.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = """#include <stdio.h>
int main() { int n; return scanf("%d", &n) < 1 || printf("%d", n + (n == BUG)) < 0; }"""


def grade(folder: Path, count: int) -> float:
    (folder / str(count)).mkdir()
    for number in range(count):
        program = (folder / ("right" if number % 5 else "wrong")).read_bytes()
        (folder / str(count) / f"student{number}").write_bytes(program + b"%d" % number)
    command = [sys.executable, "-m", "harness", "judge", "tests", str(count), "-j2", "--all-tests"]
    command += ["--html", "report.html", "--csv", "report.csv"]
    environment = os.environ | {"HARNESS_CACHE_DIR": str(folder / f"cache{count}")}
    began = time.monotonic()
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - began
    if os.waitstatus_to_exitcode(status) != 1:
        raise SystemExit("the wrong submissions were not rejected")
    page_mib = (folder / "report.html").stat().st_size / 2**20
    peak_mib = usage.ru_maxrss / 1024
    print(f"{count} submissions: {seconds:.1f} s, peak {peak_mib:.0f} MiB, page {page_mib:.1f} MiB")
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "tests").mkdir()
        for test in range(100):
            for suffix in ("in", "ans"):
                (scratch / "tests" / f"{test}.{suffix}").write_text(f"{test}\n")
        for kind, bug in (("right", -1), ("wrong", 70)):
            build = ["gcc", "-O2", f"-DBUG={bug}", "-xc", "-", "-o", scratch / kind]
            subprocess.run(build, input=SOURCE, text=True, check=True)
        small, large = grade(scratch, 30), grade(scratch, 300)
        print(f"ten times the submissions took {large / small:.1f} times as long")
