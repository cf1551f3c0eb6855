"""Runs problemtools, BAPCtools and DMOJ's judge, from the environment that HARNESS_TEST_JUDGES names."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ENVIRONMENT = os.environ.get("HARNESS_TEST_JUDGES")
needs_judges = pytest.mark.skipif(
    not ENVIRONMENT, reason="set HARNESS_TEST_JUDGES to an environment with the real judges"
)

# dmoj-cli prints no points. It hands each case's to a stand-in for the site, which here prints them.
DMOJ_CLI = """
import json
from dmoj import cli

def show(self, position, result):
    print("CASE", json.dumps([result.case.batch, result.points, result.readable_codes()[0]]))

cli.LocalPacketManager.test_case_status_packet = show
cli.main()
"""
DMOJ_CHECKERS = """
import json, sys, warnings
from dmoj import checkers

def ruling(name, output, answer, keywords):
    result = getattr(checkers, name).check(output, answer, **keywords)
    return (result, result) if isinstance(result, bool) else (result.passed, result.points)

warnings.simplefilter("ignore")
json.dump([ruling(*call) for call in json.load(sys.stdin)], sys.stdout)
"""
EXECUTORS = {".py": "PY3", ".cpp": "CPP17"}


def _run(tool, *arguments, scratch, codes=(0,), **options):
    """With the tool's defaults, whatever this user has configured."""
    settings = {"XDG_CONFIG_HOME": str(scratch), "TMPDIR": str(scratch)}
    settings["PATH"] = f"{ENVIRONMENT}/bin:{os.environ['PATH']}"
    ended = subprocess.run(
        [Path(ENVIRONMENT, "bin", tool), *arguments],
        env=os.environ | settings,
        cwd=scratch,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=3000,
        start_new_session=True,
        **options,
    )
    assert ended.returncode in codes, ended.stdout
    return ended.stdout


def verifyproblem(package, scratch, *arguments):
    """Each submission's score by its file's name. Any error fails the test."""
    printed = _run("verifyproblem", package.absolute(), *arguments, scratch=scratch)
    assert re.search(r"tested: 0 errors", printed), printed
    found = re.findall(r"^ +\w+/(\S+) \(.*\) OK[^:]*: (?:AC \((\S+)\)|[A-Z]+)", printed, re.M)
    return {name: float(score or 0) for name, score in found}


def bapctools(package, scratch, *commands):
    """What `bt` prints for each command. A mere warning makes it exit with 1."""
    options = ["--problem", package.absolute(), "--no-bar"]
    printed = (_run("bt", one, *options, scratch=scratch, codes=(0, 1)) for one in commands)
    return [re.sub(r"\x1b\[[0-9;]*m", "", text) for text in printed]  # It has colours under CI.


def dmoj_cli(package, scratch, sources, time_factor=1):
    """Each source's score by its file's name, added up as DMOJ's site does."""
    graded = dmoj_batches(package, scratch, sources, time_factor)
    return {name: sum(points for _, points in batches) for name, batches in graded.items()}


def dmoj_batches(package, scratch, sources, time_factor=1):
    """By each source's name, the verdict and the points of each batch or lone case."""
    package = package.absolute()
    site = yaml.safe_load((package / "site.yml").read_text())
    runtime = {"python3": "/usr/bin/python3", "g++17": shutil.which("g++")}
    config = {"problem_storage_globs": [str(package)], "runtime": runtime}
    (scratch / "judge.yml").write_text(yaml.safe_dump(config | {"compiler_time_limit": 120}))
    limits = f"-tl {site['time_limit'] * time_factor} -ml {site['memory_limit']}"
    commands = "".join(
        f"submit {package.name} {EXECUTORS[path.suffix]} {shlex.quote(str(path.absolute()))} {limits}\n"
        for path in sources
    )
    executors = ",".join(sorted({EXECUTORS[path.suffix] for path in sources}))
    options = ["-c", "judge.yml", "--history", "history", "--no-ansi", "--skip-self-test"]
    printed = _run(
        "python", "-c", DMOJ_CLI, *options, "-e", executors, scratch=scratch, input=commands
    )
    gradings = printed.split("Start grading")[1:]
    assert len(gradings) == len(sources) and "Traceback" not in printed, printed
    return {path.name: _batches(text) for path, text in zip(sources, gradings, strict=True)}


def _batches(grading):
    cases = [json.loads(line) for line in re.findall(r"CASE (.*)", grading)]
    assert cases and all(code != "IE" for _, _, code in cases), grading
    batches = {}
    for number, (batch, points, code) in enumerate(cases):
        verdict, least = batches.get(key := batch or -1 - number, ("AC", points))
        batches[key] = code if verdict == "AC" else verdict, min(least, points)
    return list(batches.values())


def dmoj_checkers(scratch, calls):
    """What each call of a checker of DMOJ's own gives: whether it passes, and the points."""
    return json.loads(_run("python", "-c", DMOJ_CHECKERS, scratch=scratch, input=json.dumps(calls)))
