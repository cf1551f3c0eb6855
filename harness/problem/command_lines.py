"""Splits a command line into words. No shell runs it, so what only a shell can do is refused."""

from __future__ import annotations

import re
import shlex

INTERPRETER = re.compile(r"(python|pypy|node|java|sh|bash)[0-9.]*")
"""A first word that only says how to start the source after it."""
_POSIX_QUOTED = r"""\\.|'[^']*'|"(?:\\[\s\S]|[^"\\])*\""""
_WINDOWS_QUOTED = r'"[^"]*"'
_SHELL_SYNTAX = r"[|&;<>]+|`|\$[({]|\$\w+|\n"


def split_command(text: str, *, is_windows: bool = False) -> list[str]:
    """Raises ValueError. On Windows only double quotes group words, and nothing is escaped."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if is_windows:
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = list(lexer)
    except ValueError as error:
        raise ValueError(f"cannot split the command: {str(error).lower()}") from None
    unquoted = re.sub(_WINDOWS_QUOTED if is_windows else _POSIX_QUOTED, " ", text.strip())
    if found := re.search(_SHELL_SYNTAX, unquoted):
        raise ValueError(needs_shell(found[0]))
    return words


def needs_shell(syntax: str) -> str:
    """The message for a pipe, a redirection or the like."""
    what = "a second line" if syntax == "\n" else f"'{syntax}'"
    return (
        f"{what} needs a shell, and none runs this command; "
        "let one program do the whole job, or put it in double quotes if it is an argument"
    )
