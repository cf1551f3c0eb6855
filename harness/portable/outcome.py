"""What a checker, an interactor or a validator answers."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Union

NEEDS_PASSES = "it asked for another pass, and the problem's `type` is not multi-pass"


class NextPass:
    """Returned by `check` or `interact`, to accept this pass and have the solution run again.

    `input` is the next pass's input. `state` comes back as a keyword, and the solution never sees
    it. It may be any value that `pickle` takes.
    """

    def __init__(self, input: str | bytes, state: Any = None) -> None:
        if not isinstance(input, (str, bytes)):
            raise TypeError(f"the next pass's input must be text, not {type(input).__name__}")
        self.input, self.state = input, state


_Share = Union[bool, int, float, Fraction]
Outcome = Union[_Share, tuple[_Share, str], NextPass]
"""`True`, a share of the points from 0 (WA) to 1 (AC), a share with a message, or a `NextPass`."""


class WrongAnswer(Exception):
    """Raised by `check` or `interact` to reject a submission, with the reason."""


class Invalid(Exception):
    """Raised by `validate` to reject an input, with the reason."""


class JuryFault(Exception):
    """The problem's own data or code is wrong, so the submission is not to blame."""


class AnotherPass(JuryFault):
    """A tool asks for another pass. Only a multi-pass problem catches this, so else it is a fault.

    `kept` are the files, by name, that the tool must get back in that pass.
    """

    def __init__(self, given: bytes, kept: Mapping[str, bytes]) -> None:
        super().__init__(NEEDS_PASSES)
        self.input, self.kept = given, kept


def share_and_message(outcome: object) -> tuple[Fraction, str]:
    """Takes an `Outcome` apart. Anything else is a JuryFault."""
    share: Any
    share, message = outcome if isinstance(outcome, tuple) and len(outcome) == 2 else (outcome, "")
    if type(share).__module__ == "numpy" and getattr(share, "shape", None) == ():
        share = share.item()
    if not isinstance(share, numbers.Real) or not isinstance(message, str):
        raise JuryFault(
            f"returned {outcome!r:.60}; expected True, a share from 0 to 1, or (share, message)"
        )
    if not 0 <= float(share) <= 1:
        raise JuryFault(f"returned the share {share}, which is not from 0 to 1")
    # A float counts as the decimal that it prints as, so 0.1 of 30 points is exactly 3.
    return Fraction(share if isinstance(share, (int, Fraction)) else repr(float(share))), message
