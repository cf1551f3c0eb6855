"""A program that runs an author's `interact` and answers by the Kattis protocol.

Arguments: the input, the answer, the feedback folder, the author's file from this program's own
folder, and the subtask's `args` as JSON.
"""

from __future__ import annotations

import json
import os
import sys
from typing import NoReturn

from harness.portable import feedback
from harness.portable.calling import call_interact, describe_crash, load_module
from harness.portable.outcome import AnotherPass


def main(given: str, _answer: str, feedback_folder: str, source: str, arguments: str) -> NoReturn:
    folder = os.path.dirname(os.path.abspath(sys.argv[0]))
    path = os.path.join(folder, source)
    sys.path.append(os.path.dirname(path))
    pipes = feedback.take_pipes()
    try:
        interact = load_module(path).interact
        state = feedback.kept_file(feedback_folder, feedback.STATE)
        with open(given, "rb") as file:
            share, message = call_interact(interact, file, pipes, json.loads(arguments), state)
    except AnotherPass as asked:
        for below, _, names in os.walk(feedback_folder):  # Only `state` may reach the next pass.
            for own in names:
                os.remove(os.path.join(below, own))
        feedback.hand_over(feedback_folder, asked.input, asked.kept)
    except BaseException as error:
        what, name, line = describe_crash(error, folder)
        place = f"{name}:{line}" if name and name != os.path.basename(sys.argv[0]) else source
        feedback.finish(feedback_folder, 1, {feedback.JUDGE_ERROR: f"{place}: {what}"})
    files = {feedback.JUDGE_MESSAGE: message, feedback.MULTIPLIER: str(share)}
    feedback.finish(feedback_folder, feedback.ACCEPTS if share else feedback.REJECTS, files)


if __name__ == "__main__":
    main(*sys.argv[1:])
