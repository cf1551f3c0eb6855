"""How a problem's programs are put together, where a source's own text does not say."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from harness.languages import Language
from harness.model.errors import ConfigError, Place
from harness.model.findings import Finding
from harness.model.limits import MIB, format_size

ANY_LANGUAGE = "*"
CHECKTESTDATA = ".ctd"
_MOST_SUBSTITUTED_BYTES = 64 * MIB


class Assembly(Struct, frozen=True):
    """What goes with a main source.

    `files` lie beside it under these names, and those in `linked` are compiled with it or start
    it. `prelude` goes before its first line. A program that `is_scripted` is built by its file
    `build`, if it has one, and started by its file `run`. `standard` replaces the language's. A
    `runner` is a source that is built in the main source's place.
    """

    language: str | None = None
    files: tuple[tuple[str, Path], ...] = ()
    linked: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    prelude: str = ""
    is_unbuffered: bool = False
    is_scripted: bool = False
    standard: str = ""
    runner: Path | None = None


def checktestdata_assembly(script: Path) -> Assembly:
    """What makes a Kattis input validator of a Checktestdata script."""
    runner = Path(__file__).with_name("checktestdata_runner.py")
    return Assembly("python", (("script.ctd", script),), runner=runner)


class LanguageChoice(Struct, frozen=True):
    """What a config says of a language: another that takes its files, and its standard."""

    language: str | None
    standard: str


class Assembling(Struct, frozen=True):
    """`programs` are the problem's own, by main source. `additions` go with every solution.

    `additions` and `languages`, which if given are the only ones allowed, go by a language's name
    or family. `constants` are texts to replace in the problem's own files.
    `judge_languages` are all the languages, if the problem sets them up in its own way. A config's
    follow from its `choices` and `online_judge`.
    `language_warnings` say, by a language's name, how it differs here from the judge's.
    """

    programs: Mapping[Path, Assembly] = {}
    additions: Mapping[str, Assembly] = {}
    languages: tuple[str, ...] = ()
    constants: Mapping[str, str] = {}
    judge_languages: tuple[Language, ...] = ()
    language_warnings: Mapping[str, Finding] = {}
    choices: Mapping[str, LanguageChoice] = {}
    online_judge: bool = True


def substituted(data: bytes, constants: Mapping[str, str], place: Place) -> bytes:
    """A file's content with the constants' values in it."""
    for mark, value in constants.items():
        if len(data) + data.count(mark.encode()) * len(value) > _MOST_SUBSTITUTED_BYTES:
            most = format_size(_MOST_SUBSTITUTED_BYTES)
            raise ConfigError(f"its constants make it more than {most}", place)
        data = data.replace(mark.encode(), value.encode())
    return data
