"""A program that runs an author's `interact` and answers by the Kattis protocol.

Arguments: the input, the answer, the feedback folder, the author's file from this program's own
folder, and the subtask's `args` as JSON.
"""

from __future__ import annotations

import json
import os
import runpy
import sys
from typing import NoReturn

from harness.authoring._calling import call_interact, describe_crash


def main(given: str, _answer: str, feedback: str, source: str, arguments: str) -> NoReturn:
    folder = os.path.dirname(os.path.abspath(sys.argv[0]))
    path = os.path.join(folder, source)
    sys.path.append(os.path.dirname(path))
    with open(os.dup(0), "rb") as reading, open(os.dup(1), "wb") as writing:
        # An author's print() and input() must not reach the solution.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        try:
            interact = runpy.run_path(path)["interact"]
            with open(given, "rb") as file:
                share, message = call_interact(
                    interact, file, (reading, writing), json.loads(arguments)
                )
        except BaseException as error:
            what, name, line = describe_crash(error, folder)
            place = f"{name}:{line}" if name and name != os.path.basename(sys.argv[0]) else source
            _finish(feedback, 1, {"judgeerror.txt": f"{place}: {what}"})
        files = {"judgemessage.txt": message, "score_multiplier.txt": str(share)}
        _finish(feedback, 42 if share else 43, files)


def _finish(feedback: str, code: int, files: dict[str, str]) -> NoReturn:
    for name, text in files.items():
        with open(os.path.join(feedback, name), "w", encoding="utf-8", errors="replace") as file:
            file.write(text)
    # The pipes close with the process, so the solution never sees their end before the ruling.
    os._exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])
