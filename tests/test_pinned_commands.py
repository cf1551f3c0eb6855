"""Each command keeps its exit codes and the keys of its JSON, which users' scripts rely on.

pinned_commands.txt has a command line, its exit code and its keys, in a paragraph for each. A
release may add a key, and never takes one away.
"""

import shlex
from pathlib import Path

import pytest

from harness.cli.commands import COMMANDS

PINS = [
    paragraph.split("\n", 2)
    for paragraph in Path(__file__).with_name("pinned_commands.txt").read_text().split("\n\n")
]
FILES = {
    "wrong.py": "input()\nprint(sum(map(int, input().split()[:3])))\n",
    "broken.py": "print(\n",
    "long.in": "5\n1 2 3 4 5\n",
    "bad.in": "2\n1 200\n",
    "right.out": "15\n",
    "wrong.out": "6\n",
    "round.yaml": "version: 1\nproblems: {A: sum}\n",
    "class/s1/a.py": "print(3)\n",
    "class/s1/final.py": "print(3)\n",
    "given/1.in": "1\n",
    "given/1.ans": "1\n",
    "crashing.py": "def check(given, output, answer):\n    return 1 / 0\n",
}


def keys_of(value, path=""):
    """Such as `submissions[].tests[].name`."""
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, f"{path}[]")}
    if isinstance(value, dict):
        below = (keys_of(item, f"{path}.{name}".lstrip(".")) for name, item in value.items())
        return {f"{path}.{name}".lstrip(".") for name in value}.union(*below)
    return set()


def test_each_command_is_pinned():
    """`listen` needs a sender, so its own tests pin it."""
    assert {line.split()[1] for line, *_ in PINS} == set(COMMANDS) - {"listen"}


@pytest.mark.parametrize(("line", "code", "keys"), PINS, ids=[pin[0] for pin in PINS])
def test_exit_code_and_keys(good, request, line, code, keys):
    good.write(FILES)
    if "clean" in line:
        request.getfixturevalue("own_cache")
    ran = good.run(*shlex.split(line)[1:], "--json")
    assert f"exit {ran.code:d}" == code, ran.err
    assert set(keys.split()) <= (keys_of(ran.json) if ran.out else {"-"})
