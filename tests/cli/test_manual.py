"""Follows the README and the tutorial as a reader would, from their Markdown.

An `sh` block is run, and a command exits with 0 unless its comment says otherwise. A `text` block
has lines that the block before it printed. Other blocks go where their paragraph says.
"""

import os
import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.cli.screens import watching

ROOT = Path(__file__).resolve().parents[2]


def blocks(page):
    """Each fenced block's language and text, with the paragraph before it."""
    paragraph = ""
    for token in MarkdownIt().parse((ROOT / page).read_text()):
        if token.type == "fence":
            yield token.info, token.content, paragraph
        if token.type in ("inline", "fence"):
            paragraph = token.content.replace("\n", " ") if token.type == "inline" else ""


def run(space, line):
    program, *arguments = shlex.split(line, comments=True) or [None]
    if program == "make":  # CI runs these, and this test is part of one.
        assert re.search(rf"^{arguments[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
    elif program == "cd":
        os.chdir(*arguments)
    elif program and "--watch" in arguments:
        with watching(space, *arguments) as watcher:
            printed = watcher.round()
            assert (watcher.interrupt()[0], "error" in printed) == (130, False)
        return printed
    elif program:
        assert program == "harness"
        ran, code = space.run(*arguments), re.search(r"# exits with (\d)", line)
        assert ran.code == (int(code[1]) if code else 0), f"{line}\n{ran.out}{ran.err}"
        return ran.out
    return ""


def steady(text):
    """The lines, without what differs from run to run: times, memory and the columns' widths."""
    return [" ".join(re.sub(r"[\d.]+s \d+M", "USE", line).split()) for line in text.splitlines()]


def follow(space, page):
    """Returns the commands that were run, and the blocks that were only there to be read."""
    printed, commands, unused = "", [], []
    for language, text, paragraph in blocks(page):
        if language == "sh":
            lines = text.replace("\\\n", " ").splitlines()
            printed = "".join(run(space, line) for line in lines)
            commands += [line.split()[1] for line in lines if line.startswith(("harness", "make"))]
        elif language == "text":
            remaining = iter(steady(printed))
            for line in steady(text):
                assert line == "..." or line in remaining, f"no {line!r} in\n{printed}"
        elif place := re.search(r"(?:Save it as|to the end of) `(\S+)`:$", paragraph):
            with open(place[1], "a") as file:
                file.write(text)
        elif place := re.search(r"to `(\S+)`, below `(.+)`:$", paragraph):
            space.edit(f"{place[2]}\n", f"{place[2]}\n{text}", place[1])
        else:
            unused.append(text)
    return commands, unused


@pytest.mark.slow
def test_the_readme(space):
    commands, (config,) = follow(space, "README.md")
    assert commands[:6] == ["new", "generate", "stress", "grade", "test", "verify"]
    space.write({"configs/sum.yaml": config, "solutions/sum/reference.py": "print(0)\n"})
    assert space.run("generate", "sum", "--subtask", "small", "--out", "sum-tests").code == 0


@pytest.mark.slow
def test_the_tutorial(space):
    commands, (excerpt,) = follow(space, "docs/tutorial.md")
    assert {"new", "verify", "generate", "judge", "stress", "export"} <= {*commands}
    assert excerpt in Path("configs/stretch.yaml").read_text()
    assert Path("kattis/stretch/problem.yaml").is_file()
