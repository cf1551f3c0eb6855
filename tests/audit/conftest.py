"""A problem in which the audit finds nothing, for a test to break one thing in."""

import pytest

from tests.audit.sound import SOUND


@pytest.fixture
def sound(space):
    space.write(SOUND)
    return space
