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
_STACK_TOP_BYTES = 128
_LINK_END, _REGISTERS_END = 40, 1024  # in a ucontext_t; makecontext writes only between them
_MOST_REMEMBERED_CALLS = 512
_NOTHING = None, slice(0), b""
_REMEMBERED_BYTES = 64 << 10


class Chains:
    """Numbered slots, each of which holds one call and leads to the next slot unless relinked."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _DATA_START + _DATA_BYTES)
        self._base = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self._end = _DATA_START
        self._placed: dict[bytes, int] = {}
        self._vectors: dict[tuple[bytes, ...], int] = {}
        self._written: dict[int, tuple[Step, slice, bytes]] = {}
        self._made: dict[tuple[int, Step], tuple[bytes, bytes]] = {}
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
        """Running a call spoils the top of its stack, so it must be written before each run."""
        for slot, step in enumerate(steps, first_slot):
            known, top, content = self._written.get(slot, _NOTHING)
            if step != known:
                top, content = self._replace(slot, step)
            self._memory[top] = content

    def _replace(self, slot: int, step: Step) -> tuple[slice, bytes]:
        """Gives a slot another call. Returns the top of its stack, and what belongs there."""
        start, end = slot * _SLOT_BYTES, (slot + 1) * _SLOT_BYTES
        registers = slice(start + _LINK_END, start + _REGISTERS_END)
        top = slice(end - _STACK_TOP_BYTES, end)
        if made := self._made.get((slot, step)):
            self._memory[registers] = made[0]
        else:
            values = [each if isinstance(each, int) else self.place(each) for each in step[1:]]
            values += [0] * (_MOST_ARGUMENTS - len(values))
            self._makecontext(self.context(slot), self.function(step[0]), len(values), *values)
            made = self._made[slot, step] = self._memory[registers], self._memory[top]
        self._written[slot] = step, top, made[1]
        return top, made[1]

    def place(self, data: bytes) -> int:
        """The address of a copy of `data`, followed by a NUL."""
        if data not in self._placed:
            start = self._end
            self._memory[start : start + len(data) + 1] = data + b"\0"
            self._end += (len(data) + 8) & ~7
            self._placed[data] = self._base + start
        return self._placed[data]

    def place_vector(self, strings: list[bytes]) -> int:
        """The address of an array of C strings that ends with a null pointer."""
        key = tuple(strings)
        if key not in self._vectors:
            addresses = struct.pack(f"{len(key) + 1}Q", *map(self.place, key), 0)
            self._vectors[key] = self.place(addresses)
        return self._vectors[key]

    def integer_at(self, address: int) -> int:
        offset = address - self._base
        return int.from_bytes(self._memory[offset : offset + 4], "little")

    def make_room(self) -> None:
        """May forget all that was placed. Every page in use adds to a program's first size."""
        if self._end > _DATA_START + _REMEMBERED_BYTES or len(self._made) > _MOST_REMEMBERED_CALLS:
            self._end = _DATA_START
            self._placed.clear()
            self._written.clear()
            self._made.clear()
            self._vectors.clear()

    def function(self, name: str) -> int:
        if name not in self._functions:
            self._functions[name] = ctypes.cast(self._libc[name], ctypes.c_void_p).value or 0
        return self._functions[name]
