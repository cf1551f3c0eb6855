"""Reads facts about processes from /proc. One that has gone, or no /proc, gives empty answers."""

from __future__ import annotations

import os

_MS_PER_TICK = 1000 / os.sysconf("SC_CLK_TCK")
_KIB_PER_PAGE = os.sysconf("SC_PAGE_SIZE") // 1024


class Process:
    """One reading of /proc/PID/stat."""

    def __init__(self, pid: int, fields: list[bytes]) -> None:
        self.pid = pid
        self.state = fields[0]
        self.parent, self.group, self.session = map(int, fields[1:4])
        self.own_cpu_ms = (int(fields[11]) + int(fields[12])) * _MS_PER_TICK
        self.reaped_cpu_ms = (int(fields[13]) + int(fields[14])) * _MS_PER_TICK
        self.threads = int(fields[17])
        self.started = int(fields[19])
        self.layout = (fields[20], fields[25])
        self.resident_kib = int(fields[21]) * _KIB_PER_PAGE
        self.folder = f"/proc/{pid}"
        if self.state == b"Z" and self.threads > 1:
            # The main thread has left, and only the others still show the memory and the files.
            self.folder = tasks(pid)[-1]
            self.resident_kib = sizes_kib(f"{self.folder}/status").get(b"VmRSS", 0)


def read(path: str) -> bytes:
    try:
        fd = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        return os.read(fd, 1 << 16)
    except OSError:
        return b""
    finally:
        os.close(fd)


def listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def pids() -> list[int]:
    return [int(name) for name in listing("/proc") if name.isdecimal()]


def process(pid: int) -> Process | None:
    fields = read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
    return Process(pid, fields) if fields else None


def tasks(pid: int) -> list[str]:
    """The folders of a process's threads; never none."""
    return [f"/proc/{pid}/task/{tid}" for tid in listing(f"/proc/{pid}/task") or [str(pid)]]


def sizes_kib(path: str) -> dict[bytes, int]:
    """The `Name: 12 kB` lines of a file."""
    rows = [line.split() for line in read(path).splitlines() if line.endswith(b" kB")]
    return {row[0][:-1]: int(row[1]) for row in rows if len(row) == 3 and row[1].isdigit()}


def queued_s(task: str) -> float:
    """How long a thread has been ready to run without a CPU."""
    fields = read(f"{task}/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


def open_files(folder: str) -> list[os.stat_result]:
    files = []
    for fd in listing(f"{folder}/fd"):
        try:
            files.append(os.stat(f"{folder}/fd/{fd}"))
        except OSError:
            continue
    return files
