"""The table of system call numbers agrees with the kernel's headers, on both architectures."""

import re
from pathlib import Path

import pytest

from harness.sandbox.supervisor import syscalls

NEWER_THAN_SOME_HEADERS = {"fchmodat2", "process_mrelease", "memfd_secret", "epoll_pwait2"}


@pytest.mark.parametrize(
    ("header", "column"),
    [("x86_64-linux-gnu/asm/unistd_64.h", 1), ("asm-generic/unistd.h", 2)],
    ids=["x86_64", "aarch64"],
)
def test_numbers(header, column):
    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip(f"{path} is not installed")
    defined = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", path.read_text()))
    cells = syscalls.TABLE.split()
    for name, number in zip(cells[::3], cells[column::3], strict=True):
        if name in defined or name not in NEWER_THAN_SOME_HEADERS:
            assert defined.get(name, "-") == number, name
