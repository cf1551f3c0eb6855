"""Skips a test whose language is missing, unless every language is expected."""

import os

import pytest

from harness.languages import BUILT_IN, is_installed

LANGUAGES = {language.name: language for language in BUILT_IN}


def needed(name):
    if not is_installed(LANGUAGES[name]):
        if os.environ.get("HARNESS_TEST_ALL_LANGUAGES") == "1":
            pytest.fail(f"{name} is not installed")
        pytest.skip(f"{name} is not installed")
    return LANGUAGES[name]
