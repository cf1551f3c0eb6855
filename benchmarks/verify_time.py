"""Times `harness verify` on the bundled problems: cold, and then with nothing changed.

    python benchmarks/verify_time.py

It also shows the peak resident size of the harness's own processes, without the programs that
they run: the command itself, and the largest of the workers' hosts.
"""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def peak_mib(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def measure(label: str, folder: str) -> int:
    command = [sys.executable, "-m", "harness", "verify", "-j2"]
    environment = os.environ | {"HARNESS_CACHE_DIR": f"{folder}/cache"}
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    own = host = 0.0
    with psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error, OSError, IndexError):
                own = max(own, peak_mib(process))
                for child in process.children(recursive=True):
                    if "host_process" in " ".join(child.cmdline()):
                        host = max(host, peak_mib(child))
            time.sleep(0.2)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{label}: {time.monotonic() - began:.1f} s, {cpu:.0f} s of CPU, "
        f"exit {process.returncode}; peak {own:.0f} MiB in the command, {host:.0f} MiB in a worker"
    )
    return process.returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        sys.exit(measure("cold", empty) or measure("unchanged", empty))
