"""A Kattis package's example submissions, and what their folders and `submissions.yaml` expect."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from harness.formats.kattis.keys import check_keys
from harness.formats.kattis.programs import assembled, programs_in
from harness.formats.package import Package, entries, text_of
from harness.formats.programs import Unbuildable, skipped_if_unbuildable
from harness.model.checkers import PASSING
from harness.model.errors import ConfigError
from harness.model.text import excerpt
from harness.model.verdicts import Verdict
from harness.problem.definition import Expectation, Group, Solution, Timed
from harness.problem.document import Node, Settings

# The format has no verdict for too much output, and judges file it under either of two.
_VERDICTS = {
    "AC": PASSING,
    "WA": (Verdict.WA, Verdict.OLE),
    "TLE": (Verdict.TLE,),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
}
_LEGACY_FOLDERS = {
    "accepted": "AC",
    "partially_accepted": "AC",
    "wrong_answer": "WA",
    "time_limit_exceeded": "TLE",
    "run_time_error": "RTE",
}
_FOLDERS = {
    "accepted": {"permitted": "AC"},
    "rejected": {"required": "RTE TLE WA"},
    "wrong_answer": {"permitted": "AC WA", "required": "WA"},
    "time_limit_exceeded": {"permitted": "AC TLE", "required": "TLE"},
    "run_time_error": {"permitted": "AC RTE", "required": "RTE"},
    "brute_force": {"permitted": "AC RTE TLE", "required": "RTE TLE"},
}
_KEYS = (
    *("language", "entrypoint", "authors", "model_solution"),
    *("permitted", "required", "score", "message", "use_for_time_limit"),
)
_MOST_ALTERNATIVES = 1000


@dataclass
class Submissions:
    """`right` are the accepted ones, and `timed` the runs that the time limit must allow."""

    every: list[Solution] = field(default_factory=list)
    right: list[Path] = field(default_factory=list)
    timed: list[Timed] = field(default_factory=list)

    def add(self, path: Path, label: str, expectations: list[Expectation]) -> None:
        """`expectations` start with that of the folder `label`, if it has one."""
        if label == "accepted":
            first, *others = expectations
            expectations = [replace(first, is_right=True), *others]
            self.right.append(path)
        self.every.append(Solution(path, tuple(expectations)))


def _main(
    package: Package, path: Path, settings: Settings, takes_outputs: bool = False
) -> Path | None:
    code, entry = (text_of(settings.get(key)) or None for key in ("language", "entrypoint"))
    with skipped_if_unbuildable(package, "solution"):
        try:
            return assembled(package, path, code, entry)
        except Unbuildable:
            if not (takes_outputs and path.is_dir()):
                raise
            return path
    return None


def legacy_submissions(
    package: Package, ranges: list[Expectation], *, is_open: bool
) -> Submissions:
    """Each is checked against the tree's verdict and `ranges`. If scores are open, none is full."""
    found, folder = Submissions(), package.root / "submissions"
    for label, code in _LEGACY_FOLDERS.items():
        is_partial = label == "partially_accepted" and not is_open
        expected = Expectation(label, overall=_VERDICTS[code], is_below_full=is_partial)
        for path in programs_in(package, folder / label):
            if main := _main(package, path, {}):
                found.add(main, label, [expected, *ranges])
    others = [path for path in programs_in(package, folder) if path.name not in _LEGACY_FOLDERS]
    package.note_unused([*others, *folder.glob("submissions.yaml")], "the legacy format ignores it")
    found.timed = [Timed(path) for path in found.right]
    return found


def current_submissions(
    package: Package, names: Mapping[str, str], tree: Group | None, *, takes_outputs: bool
) -> Submissions:
    """`names` maps the package's names for its tests to ours.

    If the problem `takes_outputs`, a folder that holds no program is a submission's outputs.
    """
    folder = package.root / "submissions"
    place = package.place(folder)
    rules = {
        label: {
            key: Node([Node(one, place) for one in codes.split()], place)
            for key, codes in rule.items()
        }
        for label, rule in _FOLDERS.items()
    }
    written = package.settings(folder / "submissions.yaml")
    for pattern, node in written.items():
        rules[pattern] = rules.get(pattern, {}) | entries(node)
    found, unmatched = Submissions(), dict(written)
    loose = [path for path in programs_in(package, folder) if not path.is_dir()]
    package.note_unused(loose, "a submission belongs in a folder such as accepted/")
    for label in package.children(folder):
        for path in programs_in(package, label):
            name = f"{label.name}/{path.name}"
            own = {key: rule for key, rule in rules.items() if _matches(key, name)}
            unmatched = {key: node for key, node in unmatched.items() if key not in own}
            merged = {key: node for rule in own.values() for key, node in rule.items()}
            if (main := _main(package, path, merged, takes_outputs)) is None:
                continue
            each = {key: list(_expectations(package, key, own[key], names, tree)) for key in own}
            found.timed.append(Timed(main, _timed_tests(each, frozenset(names.values()))))
            found.add(main, label.name, [one for rule in each.values() for one, _ in rule])
    for node in unmatched.values():
        package.note("unknown-key", f"{node.key_place}: no submission matches it")
    return found


def _expectations(
    package: Package, label: str, rule: Settings, names: Mapping[str, str], tree: Group | None
) -> Iterator[tuple[Expectation, str]]:
    """What a rule expects, each with its `use_for_time_limit`."""
    groups = {
        key: node for key, node in rule.items() if key not in _KEYS and isinstance(node.value, dict)
    }
    check_keys(package, {key: rule[key] for key in rule if key not in groups}, _KEYS)
    yield from _with_time_use(_expectation(Expectation(label), rule), rule)
    for pattern, node in groups.items():
        tests = frozenset(ours for name, ours in names.items() if _matches(pattern, name))
        if not tests:
            package.note("unmatched-tests", f"{node.key_place}: no test or group matches it")
            continue
        settings = entries(node)
        check_keys(package, settings, _KEYS)
        expected = _expectation(Expectation(f"{label} on {pattern}", tests=tests), settings)
        yield from _with_time_use(replace(expected, score=None), settings)
        for name in [one.name for one in tree.groups()] if tree and expected.score else []:
            if _matches(pattern, name, or_parent=False):
                yield Expectation(f"{label} on {name}", score=expected.score, group=name), ""


def _expectation(expected: Expectation, settings: Settings) -> Expectation:
    def verdicts(key: str) -> tuple[Verdict, ...]:
        items = settings[key].as_list() if key in settings else []
        codes = [item.as_choice(_VERDICTS, "verdict") for item in items]
        return tuple(dict.fromkeys(verdict for code in codes for verdict in _VERDICTS[code]))

    score = None
    if node := settings.get("score"):
        ends = [Fraction(item.as_number()) for item in node.as_list()]
        if len(ends) not in (1, 2):
            node.fail("expected a score, or the least and the most")
        score = ends[0], ends[-1]
    return replace(
        expected,
        permitted=verdicts("permitted"),
        required=verdicts("required"),
        score=score,
        message=text_of(settings.get("message")),
    )


def _with_time_use(expected: Expectation, settings: Settings) -> Iterator[tuple[Expectation, str]]:
    """The expectation, and the one that `use_for_time_limit: lower` or `upper` stands for."""
    node = settings.get("use_for_time_limit")
    use = text_of(node).lower()
    if node and use not in ("lower", "upper"):
        use = "" if node.as_flag() else "false"
    yield expected, use
    implied = Expectation(f"{expected.label} ({use} bound of the time limit)", tests=expected.tests)
    if use == "lower":
        yield replace(implied, permitted=tuple(one for one in Verdict if one != Verdict.TLE)), use
    elif use == "upper":
        yield replace(implied, required=(Verdict.TLE,)), use


def _timed_tests(
    rules: Mapping[str, list[tuple[Expectation, str]]], every: frozenset[str]
) -> frozenset[str]:
    """The tests on which a submission's time counts: those where a rule does not permit TLE.

    `use_for_time_limit: false` lifts its own rule, and the rule of the submission's folder.
    """
    timed: set[str] = set()
    for pattern, rule in rules.items():
        lifting = chain(*rules.values()) if pattern in _FOLDERS else rule
        lifted = {name for one, use in lifting if use == "false" for name in one.tests or every}
        for expected, use in rule:
            if expected.permitted and Verdict.TLE not in expected.permitted:
                timed |= (expected.tests or every) - (set() if use == "lower" else lifted)
    return frozenset(timed)


def _matches(pattern: str, name: str, *, or_parent: bool = True) -> bool:
    """Whether a glob matches a path, or a folder above it. `*` stays within one name."""
    parts = name.split("/")
    for alternative in _expanded(pattern):
        wanted = re.sub(r"[\[?]", r"[\g<0>]", alternative.strip("/")).split("/")
        fits = len(wanted) == len(parts) or (or_parent and len(wanted) < len(parts))
        if fits and all(map(fnmatch.fnmatchcase, parts, wanted)):
            return True
    return False


def _expanded(pattern: str) -> Iterator[str]:
    waiting = [pattern]
    for _ in range(_MOST_ALTERNATIVES):
        if not waiting:
            return
        text = waiting.pop()
        if braces := re.search(r"\{([^{}]*)\}", text):
            start, end = text[: braces.start()], text[braces.end() :]
            waiting += [start + choice + end for choice in braces[1].split(",")]
        else:
            yield text
    raise ConfigError(f"'{excerpt(pattern)}' has more than {_MOST_ALTERNATIVES:,} alternatives")
