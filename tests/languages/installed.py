"""Skips a test whose language is missing, except in a full run."""

import pytest

from harness.languages import BUILT_IN, is_installed
from tests.extent import FULL

LANGUAGES = {language.name: language for language in BUILT_IN}


def needed(name):
    if not is_installed(LANGUAGES[name]):
        if FULL:
            pytest.fail(f"{name} is not installed")
        pytest.skip(f"{name} is not installed")
    return LANGUAGES[name]
