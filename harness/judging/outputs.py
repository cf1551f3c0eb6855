"""Matches the files of an output-only submission to the tests, by their names.

    matched = OutputNames(problem).match([PurePath("output_1.txt"), PurePath("big/02.out")])

Case, leading zeros, punctuation and words such as `output` do not count. A folder counts if tests
lie in one of that name. What could mean two things is refused, and never guessed.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePath

from harness.model.errors import ConfigError, Place
from harness.model.limits import format_size
from harness.model.text import printable, some_of
from harness.model.text_files import cleaned
from harness.model.verdicts import Check, Verdict
from harness.problem.definition import FixedFiles, Problem, Test
from harness.problem.files import read_at_most
from harness.problem.recipes import is_auto
from harness.store import Store

_SUFFIXES = re.compile(r"(\.(out|output|ans|answer|sol|res|ok|a|txt))+$")
_ANSWER = re.compile(r"\.(ans|a)$")
_INPUT_WORDS = {"in", "inp", "input"}
_OUTPUT_WORDS = {"out", "output", "ans", "answer"}
_IDLE_WORDS = {*_INPUT_WORDS, *_OUTPUT_WORDS, "txt", "test", "case", "result", "solution"}
_Key = tuple[str, ...]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _stem(file: PurePath) -> str:
    return _SUFFIXES.sub("", _folded(file.name))


def _words(text: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"[0-9]+|[^\W0-9_]+", _folded(text))]


def is_input(file: PurePath) -> bool:
    """Whether it is named as an input: `1.in` or `input_1.txt`, but not `1.in.out`."""
    words = [word for word in _words(file.name) if word in _INPUT_WORDS | _OUTPUT_WORDS]
    return bool(words) and words[-1] in _INPUT_WORDS


class OutputNames:
    """What the output of each of a problem's tests may be called."""

    def __init__(self, problem: Problem) -> None:
        self._tests = [test for subtask in problem.subtasks for test in subtask.tests]
        self._has_auto = any(is_auto(test.source) for test in self._tests)
        self._idle = _IDLE_WORDS | {word for word in _words(problem.name) if word.isalpha()}
        self._folders = {test.name: {*_folded(test.name).split("/")[:-1]} for test in self._tests}
        self._any_folder = {folder for own in self._folders.values() for folder in own}
        self._by_stem: dict[str, list[Test]] = {}
        self._by_key: dict[_Key, list[Test]] = {}
        self._by_whole_key: dict[_Key, list[Test]] = {}
        for test in self._tests:
            stem = _folded(test.name).rpartition("/")[2]
            self._by_stem.setdefault(stem, []).append(test)
            self._by_key.setdefault(self._key(stem), []).append(test)
            self._by_whole_key.setdefault(self._key(test.name), []).append(test)

    def is_output(self, file: PurePath) -> bool:
        """Whether its name is that of some test's output, or is a number."""
        return not is_input(file) and bool(self._named(PurePath(file.name)) or self._number(file))

    def is_test_folder(self, name: str) -> bool:
        return _folded(name) in self._any_folder

    def match(self, files: Iterable[PurePath]) -> dict[str, PurePath]:
        """Each test's file, by the test's name. Raises ConfigError, without a place."""
        outputs = list(filter(self.is_output, files))
        others = {(one.parent, _stem(one)) for one in outputs if not _is_answer(one)}
        if any((one.parent, _stem(one)) in others for one in outputs if _is_answer(one)):
            outputs = [one for one in outputs if not _is_answer(one)]  # They came with the tests.
        named = {file: self._named(file) for file in outputs}
        if numbered := self._numbered(outputs):
            if all(map(_are_one, named.values())) and named != numbered:
                file = next(one for one in outputs if named[one] != numbered[one])
                raise _ambiguous(file, [*named[file], *numbered[file]])
            named = numbered
        matched: dict[str, PurePath] = {}
        for file, tests in named.items():
            if tests and not _are_one(tests):
                raise _ambiguous(file, tests)
            for test in tests:
                if (first := matched.setdefault(test.name, file)) != file:
                    both = f"'{printable(str(first))}' and '{printable(str(file))}'"
                    raise ConfigError(f"both {both} are outputs for {test.name}; keep one")
        self._refuse_other_numbering([file for file in outputs if not named[file]], outputs)
        by_input = {
            _input_of(test): matched[test.name] for test in self._tests if test.name in matched
        }
        copies = {x.name: by_input[key] for x in self._tests if (key := _input_of(x)) in by_input}
        return copies | matched

    @property
    def advice(self) -> str:
        return f"name each file after its test, such as {self._tests[-1].name}.out"

    def _refuse_other_numbering(self, strays: list[PurePath], outputs: list[PurePath]) -> None:
        """The `strays` have a number that is no test's, which may put the others in doubt."""
        has_zero = any(self._number(file) == "0" for file in outputs)
        ends = "0", str(len(self._tests)) if ("0",) in self._by_key and not has_zero else "0"
        for file in strays:
            shown, number = printable(str(file)), self._number(file)
            if number in ends:
                fault = f"no test is called {number}, so with '{shown}' all may be off by one"
                raise ConfigError(f"{fault}; {self.advice}")
            if self._has_auto:
                fault = f"no test is called {number}, and with `auto` a place cannot name one"
                raise ConfigError(f"{fault}; judge on the folder that `generate --numbered` wrote")

    def _key(self, name: str) -> _Key:
        return tuple(word for word in _words(name) if word not in self._idle)

    def _number(self, file: PurePath) -> str:
        """The number that is all of its name, if any."""
        key = self._key(_stem(file))
        return key[0] if len(key) == 1 and re.fullmatch("[0-9]{1,9}", key[0]) else ""

    def _fits_folders(self, file: PurePath, test: Test) -> bool:
        return {*map(_folded, file.parts[:-1])} & self._any_folder <= self._folders[test.name]

    def _named(self, file: PurePath) -> list[Test]:
        """The tests that the file is named after, in the closest way in which it is after any."""
        stem, key = _stem(file), self._key(_stem(file))
        ways = [self._by_stem.get(stem, [])]
        if key or not _OUTPUT_WORDS.isdisjoint(_words(file.name)):
            ways += [self._by_key.get(key, []), self._by_whole_key.get(key, [])]
        fitting = ([test for test in tests if self._fits_folders(file, test)] for tests in ways)
        return next(filter(None, fitting), [])

    def _numbered(self, files: Collection[PurePath]) -> dict[PurePath, list[Test]]:
        """The tests by their places in the problem, if that is how all the files are named.

        Where tests have numbers for names, a place must be spelled as `generate --numbered` does.
        `auto` may leave tests out, so with it there is no telling a place.
        """
        tests, digits = self._tests, max(2, len(str(len(self._tests))))
        places = {file: int(self._number(file) or 0) for file in files}
        if self._has_auto or not all(1 <= place <= len(tests) for place in places.values()):
            return {}
        if any(self._number(PurePath(stem)) for stem in self._by_stem):
            is_spelled = all(_stem(file) == f"{at:0{digits}}" for file, at in places.items())
            if not is_spelled or any(_stem(file) in self._by_stem for file in files):
                return {}
        found = {file: [tests[place - 1]] for file, place in places.items()}
        return found if all(self._fits_folders(x, own[0]) for x, own in found.items()) else {}


def _is_answer(file: PurePath) -> bool:
    return bool(_ANSWER.search(_folded(file.name)))


def _input_of(test: Test) -> str:
    """The same for the copies of a test, which a package may repeat through links."""
    return os.path.realpath(test.source.input) if isinstance(test.source, FixedFiles) else test.name


def _are_one(tests: list[Test]) -> bool:
    return len({*map(_input_of, tests)}) == 1


def _ambiguous(file: PurePath, tests: list[Test]) -> ConfigError:
    names = some_of([test.name for test in tests])
    fault = f"'{printable(str(file))}' fits several tests: {names}"
    return ConfigError(f"{fault}; name it as one of them, such as {tests[0].name}.out")


def stored_outputs(
    problem: Problem, matched: Mapping[str, Path], store: Store
) -> tuple[tuple[str, str | Check], ...]:
    """`Launch.outputs` for these files. Each is stored as UTF-8 with LF, unless it is binary."""
    most_bytes, outputs = problem.limits.output_bytes, dict[str, str | Check]()
    for name in (test.name for subtask in problem.subtasks for test in subtask.tests):
        if (path := matched.get(name)) is None:
            outputs[name] = Check(Verdict.WA, message=f"there is no output, such as {name}.out")
        elif path.stat().st_size > most_bytes:
            message = f"{printable(path.name)} has more than {format_size(most_bytes)}"
            outputs[name] = Check(Verdict.OLE, message=message)
        else:
            content = read_at_most(path, most_bytes, Place(str(path)))
            outputs[name] = store.add_bytes(cleaned(content, keep_spacing=True)[0])
    return tuple(outputs.items())
