"""Puts the packages of a contest's problems side by side, with the files that list them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from harness.formats.export.package import Contents, Package, Slot, code_of, plain, yaml_text
from harness.store import Store

_Packages = Mapping[Slot, Package]
_Listing = dict[str, object]
"""The content of each YAML file, by its name."""


def codes_for(names: Sequence[str]) -> list[str]:
    """A different id for each of these problems, as close to its name as judges allow."""
    codes: list[str] = []
    for name in names:
        code = usual = code_of(name) or "problem"
        count = 1
        while code in codes:
            code = f"{usual}{(count := count + 1)}"
        codes.append(code)
    return codes


def contest_contents(
    format_name: str, name: str, title: str, packages: _Packages, store: Store
) -> Contents:
    """Each package lies in the folder of its code, and its zip, if it has one, beside that."""
    contents = Contents()
    for slot, package in packages.items():
        for path, digest in package.files.items():
            contents.files[path if path == package.zip_name else f"{slot.code}/{path}"] = digest
        contents.links |= {f"{slot.code}/{path}": to for path, to in package.links.items()}
        contents.executable |= {f"{slot.code}/{path}" for path in package.executable}
    listing, advice = _LISTINGS.get(format_name, _USUAL)
    for path, content in listing(code_of(name) or "contest", title, packages).items():
        contents.files[path] = store.add_bytes(yaml_text(content).encode())
    contents.warn(advice)
    return contents


def _icpc(code: str, title: str, packages: _Packages) -> _Listing:
    """Only harness reads `points` and `aliases`."""
    problems = [
        {
            "id": slot.code,
            "label": slot.label,
            "name": package.problem.title,
            "time_limit": plain(Fraction(package.problem.limits.time_ms, 1000)),
            **({} if slot.points is None else {"points": plain(slot.points)}),
            **_aliases(slot),
        }
        for slot, package in packages.items()
    ]
    return {"contest.yaml": {"id": code, "name": title}, "problems.yaml": problems}


def _cms(code: str, title: str, packages: _Packages) -> _Listing:
    """CMS knows only the order of its tasks, and passes over `labels` and `aliases`."""
    aliases = {slot.code: list(slot.aliases) for slot in packages if slot.aliases}
    contest = {
        "name": code,
        "description": title,
        "token_mode": "disabled",
        "score_precision": 2,
        "tasks": [slot.code for slot in packages],
        "labels": {slot.code: slot.label for slot in packages},
        **({"aliases": aliases} if aliases else {}),
    }
    return {"contest.yaml": contest}


def _ours(_code: str, title: str, packages: _Packages) -> _Listing:
    problems = {slot.label: {"problem": slot.code, **_aliases(slot)} for slot in packages}
    return {"contest.yaml": {"version": 1, "title": title, "problems": problems}}


def _aliases(slot: Slot) -> dict[str, list[str]]:
    return {"aliases": list(slot.aliases)} if slot.aliases else {}


_Lister = tuple[Callable[[str, str, _Packages], _Listing], str]
_USUAL: _Lister = _ours, "this judge has no contest file: enter what contest.yaml says on its site"
_NO_TIMES = "contest.yaml has no `start_time` and no `duration`"
_LISTINGS: dict[str, _Lister] = {
    "kattis": (_icpc, f"{_NO_TIMES}: set them on the judge"),
    "domjudge": (_icpc, f"{_NO_TIMES}: make the contest in DOMjudge, then import the zips into it"),
    "cms": (_cms, "contest.yaml has no times, languages or users: set them in CMS"),
}
"""What lists each format's problems, and what is then left for the user to do."""
