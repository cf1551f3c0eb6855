"""The Landlock rules: which files a run may read, write and execute."""

from __future__ import annotations

import ctypes
import os
import stat
import struct

from .libc import LIBC, LINUX, O_PATH, call, words

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
SCOPES_ABI = 6

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES_AND_SOCKETS = 1 << 6 | 1 << 9 | 1 << 11
_TRUNCATE = 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
OWN_PROC_RIGHTS = _READ_FILE | _READ_DIR

# Narrow on purpose: users keep files in /usr/src, /usr/share, /opt and /etc.
_SYSTEM = b"""
    /bin /lib /lib32 /lib64 /usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include
    /usr/share/zoneinfo /usr/share/locale /nix/store /gnu/store
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /dev/zero /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/sys/vm/overcommit_memory
    /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage"""


def abi() -> int:
    """The kernel's Landlock version, or 0."""
    try:
        return call("syscall", _CREATE_RULESET, 0, 0, 1) if LINUX else 0
    except OSError:
        return 0


def rule(rights: int, fd: int) -> bytes:
    return struct.pack("=Qi", rights, fd)


def add_process(ruleset: int, pid: int | str) -> None:
    """Grants a process's /proc folder, if there is one."""
    try:
        fd = os.open(f"/proc/{pid}", O_PATH)
    except FileNotFoundError:
        return
    try:
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule(OWN_PROC_RIGHTS, fd), 0)
    finally:
        os.close(fd)


def restrict_self(ruleset: int) -> None:
    add_process(ruleset, "self")
    call("syscall", _RESTRICT_SELF, ruleset, 0)


class Policy:
    """Makes a ruleset for each run. What is the same in every run is opened only once."""

    def __init__(self, version: int, hidden: bytes, scratch: bytes) -> None:
        self._handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
        tcp, signals_and_abstract_sockets = 3, 3
        self._attributes = words(
            self._handled,
            tcp if version >= 4 else 0,
            signals_and_abstract_sockets if version >= SCOPES_ABI else 0,
        )
        self._hidden = set(hidden.split(b"\0"))
        self._above_hidden = _identities_above(self._hidden)
        self._split: dict[tuple[int, int], list[bytes]] = {}
        self._constant: list[bytes] = []
        self._kept: list[int] = []
        for path in {os.path.realpath(path) for path in _SYSTEM.split()}:
            self._constant += self._grant(path, _READ, self._kept)
        self._constant += self._grant(b"/dev/null", _FILE_RIGHTS, self._kept)
        everything = self._handled & ~_MAKE_DEVICES_AND_SOCKETS
        self._constant.append(rule(everything, self._keep(scratch)))

    def close(self) -> None:
        for fd in self._kept:
            os.close(fd)

    def _keep(self, path: bytes) -> int:
        self._kept.append(os.open(path, O_PATH))
        return self._kept[-1]

    def ruleset(self, program: bytes, readable: list[bytes], stdin: int | None) -> int:
        """A new ruleset's descriptor. A path that does not exist grants nothing."""
        ruleset = call("syscall", _CREATE_RULESET, self._attributes, len(self._attributes), 0)
        opened: list[int] = []
        rules = self._constant + self._grant(program, _EXECUTE | _READ_FILE, opened)
        for path in readable:
            rules += self._grant(path, _READ, opened)
        if stdin is not None:
            rules.append(rule(_READ_FILE, stdin))
        add = LIBC.syscall
        for each in rules:
            if add(_ADD_RULE, ruleset, _PATH_BENEATH, each, 0):
                raise OSError(ctypes.get_errno(), "Landlock refused a rule")
        for fd in opened:
            os.close(fd)
        return ruleset

    def _grant(self, path: bytes, rights: int, opened: list[int]) -> list[bytes]:
        try:
            fd = os.open(path, O_PATH)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        opened.append(fd)
        status = os.fstat(fd)
        if not stat.S_ISDIR(status.st_mode):
            return [rule(rights & _FILE_RIGHTS & self._handled, fd)]
        if not rights & _READ_DIR:
            return []
        identity = (status.st_dev, status.st_ino)
        if identity not in self._above_hidden:
            return [rule(rights, fd)]
        if identity not in self._split:
            self._split[identity] = self._grant_around_hidden(os.path.realpath(path))
        return self._split[identity]

    def _grant_around_hidden(self, folder: bytes) -> list[bytes]:
        """Landlock cannot subtract, so this grants each entry that is not hidden.

        The folder stays listable, since Python finds modules by listing.
        """
        rules = [rule(_READ_DIR, self._keep(folder))]
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.path not in self._hidden and not entry.is_symlink():
                    rules += self._grant(entry.path, _READ, self._kept)
        return rules


def _identities_above(paths: set[bytes]) -> set[tuple[int, int]]:
    identities = set()
    while paths := {os.path.dirname(path) for path in paths if path != b"/"}:
        for status in map(os.stat, filter(os.path.exists, paths)):
            identities.add((status.st_dev, status.st_ino))
    return identities
