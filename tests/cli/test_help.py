"""`--help` and shell completion."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from harness.cli.commands import COMMANDS, harness
from tests.cli.screens import terminal

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_help_fits_and_has_an_example_that_parses(space, command):
    text = space.run(*command.split(), "--help").out
    assert max(map(len, text.splitlines())) <= 80
    assert all(COMMANDS[name][1] in text for name in command.split() or COMMANDS)
    block = re.search(r"Examples?:\n(.+?)\n\n", text, re.DOTALL)[1]
    for example in block.replace("\\\n", " ").splitlines():
        program, name, *arguments = shlex.split(example.rpartition("|")[2])
        assert (program, name) == ("harness", command or name)
        harness.get_command(None, name).make_context(name, arguments)


def test_a_command_imports_no_other_and_a_mistyped_one_gets_a_suggestion():
    script = "from harness.cli.entry import run, sys\nrun(['judge', '-h'])\nprint(*sys.modules)\nrun(['stres'])"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    modules = set(ran.stdout.splitlines()[-1].split())
    assert {name for name in modules if ".commands." in name} == {"harness.cli.commands.judge"}
    assert not modules & {"numpy", "jinja2", "harness.statement"}
    assert "'stress'" in ran.stderr


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("verify ", ["<file>", "sum", "coffee", "logo", "triangle"]),
        ("verify sum co", ["<file>", "coffee", "configs"]),
        ("judge configs/", ["<file>"]),
        ("judge sum su", ["<file>"]),
        ("stress su", ["<file>", "sum"]),
        ("stress sum su", ["<file>"]),
        ("shrink sum a.py --against ", ["<file>"]),
        ("export l", ["<file>", "logo"]),
        ("export logo --out ", ["<file>"]),
        ("generate logo --out ", ["<dir>"]),
        ("judge sum a.py --subtask ", ["small", "full"]),
        ("verify configs/sum.yaml --subtask f", ["full"]),
        ("slowest coffee a.py --subtask t", ["tiny"]),
        ("generate broken --subtask ", []),
        ("judge --subtask ", []),
        ("judge sum --language ru", ["rust"]),
        ("judge sum --checker fl", ["<file>", "floats"]),
        ("new ", []),
    ],
)
def test_what_is_offered(good, line, offered):
    if "broken" in line:
        good.write({"configs/broken.yaml": "subtasks: ["})
    *words, typed = line.split(" ")
    items = ShellComplete(harness, {}, "harness", "").get_completions(words, typed)
    assert [one.value if one.type == "plain" else f"<{one.type}>" for one in items] == offered


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs bash 4.4")
def test_tab_in_a_real_bash(good):
    setup = re.search(r"`(eval .*bash_source.*?)`", (ROOT / "docs/commands.md").read_text())[1]
    good.write({"bin/harness": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m harness "$@"\n'})
    os.chmod("bin/harness", 0o755)
    settings = {"PATH": f"{good.folder}/bin:{os.environ['PATH']}", "TERM": "dumb", "PS1": "$ "}
    settings |= {"HISTFILE": os.devnull, "INPUTRC": os.devnull}
    with terminal(200) as (screen, tty):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), tty)
        command = ["bash", "--norc", "-i"]
        with subprocess.Popen(
            command, env=os.environ | settings, start_new_session=True, **streams
        ) as bash:
            try:
                os.close(tty)
                screen.until("$ ")
                os.write(screen.descriptor, setup.encode() + b"\n")
                screen.until("\n$ ")
                keys = b"harness jud\t--checker=li\tsu\tsol\ts\tr\t--subt\tf\t END"
                os.write(screen.descriptor, keys)
                line = screen.until("END").replace("\a", "").split()
            finally:
                bash.kill()
    assert line[:3] == ["harness", "judge", "--checker=lines"]
    assert line[3:] == ["sum", "solutions/sum/right.py", "--subtask", "full", "END"]
