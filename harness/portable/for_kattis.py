"""The output validator of a Kattis package: `main.py INPUT ANSWER FEEDBACK/ [FLAG...]`.

The flags are `points=N`, the worth of a test; `args=SUBTASK`, whose `args` apply; and `whole`.
"""

from __future__ import annotations

import base64
import os
import pickle
import sys
from pathlib import Path
from typing import NoReturn

from harness.portable import feedback
from harness.portable.checker import Case, PassFollows, Settings, check, interact

_HISTORY = "history.txt"  # BAPCtools wants text in the feedback folder


def main(folder: str, settings: Settings) -> NoReturn:
    given, answer = (Path(name).read_bytes() for name in sys.argv[1:3])
    feedback_folder = os.path.abspath(sys.argv[3])
    flags = dict(flag.partition("=")[::2] for flag in sys.argv[4:])
    case = Case(folder, flags.get("args", ""), given, answer, "whole" in flags)
    if history := feedback.kept_file(feedback_folder, _HISTORY):
        case = case._replace(history=pickle.loads(base64.b64decode(history)))
    try:
        if settings["interactor"]:
            share, message = interact(settings, case, feedback.take_pipes())
        else:
            share, message = check(settings, case, sys.stdin.buffer.read())
    except PassFollows as follows:
        kept = {_HISTORY: base64.b64encode(pickle.dumps(follows.case.history))}
        feedback.hand_over(feedback_folder, follows.case.given, kept)
    files = {feedback.JUDGE_MESSAGE: message}
    if share and "points" in flags:
        files[feedback.SCORE] = f"{float(share) * float(flags['points']):.9f}"
    feedback.finish(feedback_folder, feedback.ACCEPTS if share else feedback.REJECTS, files)
