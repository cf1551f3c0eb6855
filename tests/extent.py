"""How far the suite goes. HARNESS_TEST_FULL=1 repeats more, and skips nothing for a missing tool."""

import os

FULL = os.environ.get("HARNESS_TEST_FULL") == "1"


def scaled(usual, *, full):
    """One value for an everyday run, and a costlier one for a full run."""
    return full if FULL else usual
