"""Lists of C calls that a process can make without running any Python.

Each call is a `makecontext` context whose successor is the next call, so glibc itself walks the
list. Contexts, stacks and arguments lie in shared memory: one process writes and another runs them.
"""

from __future__ import annotations

import ctypes
import mmap
import struct

from .forker import Step
from .libc import call

SLOTS = 96
_CONTEXT_BYTES, _SLOT_BYTES = 8 << 10, 32 << 10  # a slot is a ucontext_t and then its stack
_DATA_START = SLOTS * _SLOT_BYTES
_DATA_BYTES = 16 << 20  # more than any kernel takes as arguments; only what is touched counts
_MOST_ARGUMENTS = 7
_PADDING = (0,) * _MOST_ARGUMENTS


class Chains:
    """Numbered slots, each of which holds one call and leads to the next slot unless relinked."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _DATA_START + _DATA_BYTES)
        self._base = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self._end = _DATA_START
        # By name, since the global scope may answer with a stub inside the Python executable.
        self._libc = ctypes.PyDLL("libc.so.6")
        self._functions: dict[str, int] = {}
        self._makecontext = self._libc.makecontext
        self._makecontext.argtypes = [ctypes.c_void_p] * (3 + _MOST_ARGUMENTS)
        self.errno = ctypes.CFUNCTYPE(ctypes.c_long)(("__errno_location", self._libc))()
        for slot in range(SLOTS):
            call("getcontext", self.context(slot))
            self.link(slot, slot + 1)

    def context(self, slot: int) -> int:
        return self._base + slot * _SLOT_BYTES

    def link(self, slot: int, successor: int) -> None:
        """Sets uc_link and uc_stack, which lie at the same place on x86_64 and aarch64."""
        stack = (self.context(slot) + _CONTEXT_BYTES, 0, _SLOT_BYTES - _CONTEXT_BYTES)
        struct.pack_into(
            "4Q", self._memory, slot * _SLOT_BYTES + 8, self.context(successor), *stack
        )

    def write(self, first_slot: int, steps: list[Step]) -> None:
        """Running a call spoils its stack, so it must be written anew each time."""
        context = self.context(first_slot)
        for step in steps:
            values = [each if isinstance(each, int) else self.place(each) for each in step[1:]]
            function = self.function(step[0])
            self._makecontext(context, function, _MOST_ARGUMENTS, *values, *_PADDING[len(values) :])
            context += _SLOT_BYTES

    def place(self, data: bytes) -> int:
        """Copies `data` and a NUL into shared memory, and returns its address."""
        start = self._end
        self._memory[start : start + len(data) + 1] = data + b"\0"
        self._end += (len(data) + 8) & ~7
        return self._base + start

    def forget_data(self) -> None:
        self._end = _DATA_START

    def function(self, name: str) -> int:
        if name not in self._functions:
            self._functions[name] = ctypes.cast(self._libc[name], ctypes.c_void_p).value or 0
        return self._functions[name]
