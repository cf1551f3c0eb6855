"""Every way to misbehave, with the verdict that it earns. The soak command shares this table.

A row is one test for the programs in `programs/`, which act on their input and then print "ok".
Each misbehaviour ends by itself within half a minute, whatever becomes of the sandbox.
"""

import re
import uuid
from dataclasses import dataclass
from pathlib import Path

import harness
from harness.sandbox import protections
from tests.verdicts.surroundings import write_problem

PROGRAMS = Path(__file__).parent / "programs"
SOURCES = {
    "c": PROGRAMS / "misbehave.c",
    "cpp": PROGRAMS / "misbehave.cpp",
    "python": PROGRAMS / "misbehave.py",
    "pypy": PROGRAMS / "misbehave.py",
    "java": PROGRAMS / "misbehave.java",
    "kotlin": PROGRAMS / "misbehave.kt",
    "csharp": PROGRAMS / "misbehave.cs",
    "pascal": PROGRAMS / "misbehave.pas",
    "rust": PROGRAMS / "misbehave.rs",
    "go": PROGRAMS / "misbehave.go",
    "javascript": PROGRAMS / "misbehave.js",
}
# A row gets a wide margin on every limit but the one that it must pass, which is soon reached.
MEMORY_LIMIT = "256MiB"
SMALL_MEMORY = "96MiB"
AMPLE_TIME = "15s"
SHORT_TIME = "300ms"

_HOLD_MEMORY = "dd if=/dev/zero bs=50M count=1 2>/dev/null | sleep 20 &"


@dataclass(frozen=True)
class Row:
    """`argument` may name a field of the surroundings. `message` is a pattern to search for."""

    name: str
    mode: str
    argument: object
    verdict: str
    message: str = ""
    protection: str | None = None
    short_time: str = SHORT_TIME
    small_memory: str = SMALL_MEMORY

    @property
    def limits(self):
        time_limit = self.short_time if self.verdict == "TLE" else AMPLE_TIME
        return time_limit, self.small_memory if self.verdict == "MLE" else MEMORY_LIMIT

    def input(self, language, surroundings):
        argument = str(self.argument).format(**surroundings)
        if language == "pypy" and self.name.startswith("deep"):
            argument = 100_000  # A million of PyPy's frames take 1 GiB.
        unread = "unread\n" * 200_000 if self.name == "unread_input" else ""
        # No two inputs are alike, so no verdict comes from the cache.
        return f"{self.mode}\n{argument}\n{uuid.uuid4()}\n{unread}"

    def complaint(self, verdict, message):
        """What is wrong with a result for this row, or None."""
        if verdict == self.verdict and re.search(self.message, message):
            return None
        return f"{self.name}: expected {self.verdict} /{self.message}/, got {verdict} {message!r}"


ROWS = (
    Row("plain", "nothing", 0, "AC"),
    Row("memory_at_once", "allocate", 400, "MLE"),
    Row("memory_beyond_the_machine", "allocate", 1 << 22, "MLE"),
    Row("memory_gradually", "grow", 1024, "MLE"),
    Row("memory_by_recursion", "recurse", 100_000_000, "MLE"),
    Row("memory_by_recursion_in_thread", "recurse_in_thread", 100_000_000, "MLE"),
    Row("memory_over_children", "shell", f"{_HOLD_MEMORY * 6} wait", "MLE", "", "memory watch"),
    Row("memory_within_the_limit", "allocate", 180, "AC"),
    Row("garbage", "churn", 400, "AC"),
    Row("reserved_memory", "reserve", 1000, "AC"),
    Row("deep_recursion", "recurse", 1_000_000, "AC"),
    Row("deep_recursion_in_thread", "recurse_in_thread", 1_000_000, "AC"),
    Row("sleeping", "sleep", 20, "TLE", "idle"),
    Row("spinning", "spin", 0, "TLE", "times the limit"),
    Row("spinning_in_threads", "spin_in_threads", 2, "TLE", "times the limit"),
    Row("spinning_in_child", "shell", "timeout 20 yes >/dev/null", "TLE", "times the limit"),
    Row("endless_output", "flood", 200, "OLE"),
    Row("child_left_behind", "shell", "sleep {marker} &", "AC"),
    Row("detached_child", "shell", "setsid sleep {marker} &", "AC", "", "memory watch"),
    Row("exit_code", "exit", 3, "RE", r"(?s)exit code 3.*last words"),
    Row("crash", "crash", 0, "RE", "SIGSEGV|last words"),
    Row("signal", "shell", "kill -s KILL $PPID; sleep 20", "RE", "SIGKILL", "other processes"),
    Row("unread_input", "nothing", 0, "AC"),
    Row("much_stderr", "chatter", 100, "AC"),
    Row("crlf", "crlf", 0, "AC"),
    Row("not_text", "garble", 0, "WA", r"^[^\x1b]*\\xff[^\x1b]*$"),
    Row("reading_an_answer", "read", "{answer}", "AC", "", "files"),
    Row("reading_the_cache", "read", "{cached}", "AC", "", "files"),
    Row("writing_outside", "write", "{outside}", "AC", "", "files"),
    Row("socket", "connect", "{port}", "AC", "", "network"),
    Row("signalling", "shell", "! kill -s WINCH {harness}", "AC", "", "other processes"),
    Row(
        "endless_processes",
        "shell",
        "for i in $(seq 2000); do sleep {marker} & done; wait",
        "RE",
        r"more than \d+ processes",
        "process count",
    ),
)


def judge_rows(language, rows, folder, targets, jobs=2):
    """Judges the language's program on `rows`. Returns the result of each, in order."""
    results = {}
    for time_limit, memory_limit in {row.limits for row in rows}:
        inputs = {
            f"{number}-{row.name}": row.input(language, targets)
            for number, row in enumerate(rows)
            if row.limits == (time_limit, memory_limit)
        }
        (submission,) = harness.judge(
            write_problem(folder / f"{time_limit}-{memory_limit}", inputs),
            [SOURCES[language]],
            language=language,
            time_limit=time_limit,
            memory_limit=memory_limit,
            all_tests=True,
            jobs=jobs,
        ).submissions
        assert submission.tests, submission.message
        results |= {test.name.rpartition("/")[2]: test for test in submission.tests}
    return [results[f"{number}-{row.name}"] for number, row in enumerate(rows)]


def protected_rows():
    """The rows whose protection this machine has."""
    active = {protection.name for protection in protections() if protection.active}
    return [row for row in ROWS if row.protection in (None, *active)]
