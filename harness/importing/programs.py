"""Copies a package's programs with all that they need, and says in a config how they are built."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from harness.checking.protocols import DMOJ_COMPARISONS
from harness.formats.package import stays_inside
from harness.importing.draft import Draft, Yaml, refuse
from harness.judging.jury import Jury
from harness.languages import HEADER_EXTENSIONS, Language, language_of
from harness.languages.families.executable import SCRIPTS
from harness.languages.language import text_of
from harness.languages.programs import reached
from harness.model.checkers import Arithmetic, Comparison, Points, Protocol
from harness.model.errors import ConfigError, Place
from harness.problem.assembly import ANY_LANGUAGE, Assembly, substituted
from harness.problem.building import ONLINE_JUDGE, ONLY
from harness.problem.definition import Command, PythonFile
from harness.problem.files import files_below, plain_name
from harness.problem.schema import BRIDGED_TYPES

Tool = Comparison | PythonFile | Command
_LIBRARIES = ("testlib.h", "validate.h")
"""Headers that can give points, whether or not the program that includes them does."""
_TESTLIB_POINTS = rb"\b(quitpi?|_points|_pc|_partially)\b"
_POINTS = {
    Protocol.KATTIS: rb"(?i)score",
    Protocol.TESTLIB: rb"points|partial|_pc\b",
    Protocol.DMOJ_TESTLIB: rb"points|partial",
    Protocol.DMOJ: rb"point|CheckerResult",
    Protocol.DMOJ_PLAIN: rb"(?!)",
}
"""What the source of a program that gives points must have. Other protocols always give them."""


@dataclass
class Programs:
    """`copies` has the name that each main source got, and `build` the config's key so far."""

    draft: Draft
    jury: Jury
    copies: dict[Path, str] = field(default_factory=dict)
    build: dict[str, Yaml] = field(default_factory=dict)
    _gives_points: dict[Path, bool] = field(default_factory=dict)

    def gives_points(self, tool: Tool | None) -> bool:
        """Whether a checker or an interactor may give a part of a test's points, by its source."""
        if not isinstance(tool, Command) or tool.path == DMOJ_COMPARISONS:
            return isinstance(tool, PythonFile)
        if tool.points is Points.REFUSED:  # Giving any would be a fault.
            return False
        if tool.path not in self._gives_points:
            parts = self._parts(tool.path)
            text = b"".join(self.content(x) for x in parts.values() if x.name not in _LIBRARIES)
            sign = _POINTS.get(tool.protocol, b"")
            if tool.protocol is Protocol.TESTLIB and b"testlib.h" in text:
                sign = _TESTLIB_POINTS
            self._gives_points[tool.path] = b"\0" in text or bool(re.search(sign, text))
        return self._gives_points[tool.path] or any("score" in word for word in tool.arguments)

    def gives_shares(self, tool: Tool | None) -> bool:
        """Whether it gives points, and they count."""
        is_ignored = isinstance(tool, Command) and tool.points is Points.IGNORED
        return self.gives_points(tool) and not is_ignored

    def essential(self, tool: Tool | None) -> Tool | None:
        """A checker or an interactor without the settings that cannot bear on its rulings."""
        if isinstance(tool, Comparison):
            is_arithmetic = bool(tool.options) or tool.is_bytewise
            return tool if is_arithmetic else replace(tool, arithmetic=Arithmetic.EXACT)
        if not isinstance(tool, Command) or self.gives_points(tool):
            return tool
        if tool.path == DMOJ_COMPARISONS:
            keywords = json.loads(tool.keywords)
            name = keywords.pop("comparison")
            path = self.draft.root.with_name(f"{self.draft.name}.dmoj") / f"by_{name}.py"
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"from dmoj.checkers.{name} import check\n")
            tool = replace(tool, path=path, keywords=json.dumps(keywords))
        is_bridged = tool.protocol in (Protocol.DMOJ_PLAIN, Protocol.DMOJ_TESTLIB)
        return replace(tool, full_score=None, points=tool.points if is_bridged else Points.SHARE)

    def tool(self, tool: Tool, *, is_interactor: bool = False) -> Yaml:
        """The value of a key such as `checker`."""
        if isinstance(tool, Comparison):
            return _comparison(tool)
        name = self.copy(tool.path, f"checkers/{self.draft.name}")
        if isinstance(tool, PythonFile):
            return name
        entries: dict[str, Yaml] = {"run": shlex.join([name, *tool.arguments])}
        entries["protocol"] = str(tool.protocol).partition("-")[0]
        if "-" in tool.protocol:
            kind = next(key for key, one in BRIDGED_TYPES.items() if one is tool.protocol)
            entries["type"] = (
                "coci" if is_interactor and tool.layout and kind == "testlib" else kind
            )
        if tool.processes > 1:
            entries["processes"] = tool.processes
        if tool.opens_fifos:
            entries["fifos"] = True
        if tool.full_score is not None:
            entries["full_score"] = tool.full_score
        if tool.points is not Points.SHARE:
            entries["scores"] = str(tool.points)
        return entries | ({"keywords": tool.keywords} if json.loads(tool.keywords) else {})

    def solutions(self) -> dict[Path, str]:
        """Copies them all. They keep their folders, such as `accepted/`."""
        problem, folder = self.draft.problem, f"solutions/{self.draft.name}"
        paths = [*(one.path for one in problem.solutions), *filter(None, [problem.reference])]
        top = os.path.commonpath([path.parent for path in paths]) if paths else ""
        for path in paths:
            own = "/".join([folder, *map(plain_name, path.parent.relative_to(top).parts)])
            if path.is_dir():  # of outputs
                self.copies[path] = f"{own}/{plain_name(path.name)}"
                for file in files_below(path):
                    name = f"{self.copies[path]}/{file.relative_to(path)}"
                    self.draft.add(name, self.draft.read(file))
            self.copy(path, own)
        return {path: self.copies[path] for path in paths}

    def copy(self, path: Path, folder: str) -> str:
        """Puts a program into the folder, or below it if that has other files of its names."""
        if path in self.copies:
            return self.copies[path]
        own = self.draft.problem.assembling.programs.get(path, Assembly())
        (main, _), *others = self._parts(path).items()
        main = os.path.join(os.path.dirname(main), plain_name(path.name))
        parts = {name: self.content(file) for name, file in (*others, (main, path))}
        label = plain_name(path.parent.name if own.is_scripted else path.stem)
        choices = [folder, f"{folder}/{label}", f"{folder}/{label}-{len(self.copies)}"]
        if own.is_scripted and not folder.endswith(f"/{label}"):
            del choices[0]  # All that is in its folder belongs to it.
        fits = (x for x in choices if all(self.draft.has_room(f"{x}/{n}", parts[n]) for n in parts))
        folder = next(fits, choices[-1])
        for name, data in parts.items():
            self.draft.add(f"{folder}/{name}", data)
        name = self.copies[path] = f"{folder}/{main}"
        if entries := self._how_built(path, own, name):
            self.build[name] = entries
        return name

    def content(self, path: Path) -> bytes:
        problem = self.draft.problem
        place = Place(problem.shown(path))
        return substituted(self.draft.read(path), problem.assembling.constants, place)

    def _parts(self, path: Path) -> dict[str, Path]:
        """A program's files, the main one first, by their names from the folder that they share."""
        problem = self.draft.problem
        own = problem.assembling.programs.get(path)
        language = self._language(path)
        if language is None or (own and own.runner):
            return {path.name: path}
        found = reached(path, language, lambda file: stays_inside(file, problem.root), None)
        parts, folders = {file: file for file in found}, []
        if own:
            parts |= {path.parent / name: file for name, file in self._used(path, own, language)}
        elif language.is_source and not any(one.path == path for one in problem.solutions):
            needs = self.jury.needs(path)
            parts |= {file: file for file in needs.files.values()}
            folders = [needs.workspace] if len(needs.files) > 1 else []
        top = os.path.commonpath([*folders, *(place.parent for place in parts)])
        return {os.path.relpath(place, top): file for place, file in parts.items()}

    def _used(self, path: Path, own: Assembly, language: Language) -> Iterator[tuple[str, Path]]:
        """The files of an assembly, without the headers and modules that nothing names."""
        waiting, texts = dict(own.files), [text_of(self.content(path))]
        for text in texts:
            for name, file in [*waiting.items()]:
                word = Path(name).name if name.endswith(HEADER_EXTENSIONS) else Path(name).stem
                if word in text or _is_listed(name, own, language):
                    texts.append(text_of(self.content(file)))
                    yield name, waiting.pop(name)

    def _language(self, path: Path) -> Language | None:
        """None for what is no program, such as a zip of outputs."""
        try:
            return self.jury.language(path)
        except ConfigError:
            return None

    def _how_built(self, path: Path, own: Assembly, name: str) -> dict[str, Yaml]:
        language = self._language(path)
        if language is None or own.runner:
            return {}
        if own.is_scripted:
            return {"language": SCRIPTS.name}
        known = self.draft.problem.assembling.judge_languages or self.jury.languages
        try:
            usual = language_of(self.draft.root / name, known)
        except ConfigError:
            usual = SCRIPTS
        entries: dict[str, Yaml] = (
            {} if usual.name == language.name else {"language": language.name}
        )
        if own.standard and (entries or own.standard != usual.standard):
            entries["standard"] = own.standard
        listed = [file for file, _ in own.files if _is_listed(file, own, language)]
        return entries | _settings(own, {one: f"{os.path.dirname(name)}/{one}" for one in listed})

    def languages(self) -> tuple[dict[str, Yaml], dict[str, Yaml]]:
        """The config's `graders`, and the part of its `build` that goes by language."""
        problem, known = self.draft.problem, {one.name: one for one in self.jury.languages}
        rules, build = problem.assembling, dict[str, dict[str, Yaml]]()
        for one in rules.judge_languages:
            if one.standard != known[one.name].standard:
                build.setdefault(one.name, {})["standard"] = one.standard
            for gained in sorted({*one.extensions} - {*known[one.name].extensions}):
                former = language_of(Path(f"any{gained}"), self.jury.languages)
                build.setdefault(former.name, {})["language"] = one.name
        graders = {
            name: self._graders(name, {path.name: path for path in paths})
            for name, paths in problem.graders.items()
            if name in known
        }
        additions = self._additions()
        are_graders = not graders and self._are_graders(additions)
        for name, addition in additions.items():
            copies = self._graders(name, dict(addition.files))
            if are_graders and copies:
                graders[name], copies = copies, {}
            if entries := _settings(addition, copies):
                build.setdefault(name, {}).update(entries)
        is_offline = any(known[x.name].online_judge > x.online_judge for x in rules.judge_languages)
        named: dict[str, Yaml] = {name: [*own.values()] for name, own in graders.items()}
        of_all: dict[str, Yaml] = {ONLINE_JUDGE: False} if is_offline else {}
        if rules.languages:
            allowed: Yaml = [name for name in dict.fromkeys(rules.languages) if name in known]
            of_all[ONLY] = allowed or refuse(problem, "that no language known here is allowed")
        return named, {**of_all, **build}

    def _additions(self) -> dict[str, Assembly]:
        """What goes with solutions, by the languages that are known here."""
        additions, languages = self.draft.problem.assembling.additions, self.jury.languages
        usual = additions.get(ANY_LANGUAGE, Assembly())
        if replace(usual, is_unbuffered=False) != Assembly():
            refuse(self.draft.problem, "files that go with the solutions of every language")
        unbuffered = (x.name for x in languages if x.unbuffering_flags or x.unbuffering_source)
        every = {**dict.fromkeys(unbuffered, usual), **additions}
        return {one.name: every[one.name] for one in languages if one.name in every}

    def _are_graders(self, additions: Mapping[str, Assembly]) -> bool:
        """Whether the key `graders` says the same, which bars the languages that have none."""
        given = {name: one for name, one in additions.items() if one.files}
        languages = (self._language(one.path) for one in self.draft.problem.solutions)
        return (
            given.keys() <= {"c", "cpp", "java"}
            and all(one.linked and not one.prelude for one in given.values())
            and not any("/" in name for one in given.values() for name, _ in one.files)
            and all(one and one.name in given for one in languages)
        )

    def _graders(self, language: str, files: Mapping[str, Path]) -> dict[str, str]:
        folder = f"checkers/{self.draft.name}/graders/{plain_name(language)}"
        return {n: self.draft.add(f"{folder}/{n}", self.content(files[n])) for n in files}


def _is_listed(name: str, own: Assembly, language: Language) -> bool:
    """Whether a file of an assembly goes with its program though no source names it."""
    is_code = name.lower().endswith((*HEADER_EXTENSIONS, *language.extensions))
    is_built = name.endswith((".gch", ".o", ".pyc", ".class"))
    return own.is_scripted or name in own.linked or not (is_code or is_built)


def _settings(assembly: Assembly, copies: Mapping[str, str]) -> dict[str, Yaml]:
    """`copies` says where each of its files lies now, if it must be listed."""
    entries: dict[str, Yaml] = {
        "flags": shlex.join(assembly.flags),
        "files": [copies[name] for name in copies if name not in assembly.linked],
        "linked": [copies[name] for name in copies if name in assembly.linked],
        "prelude": assembly.prelude.strip(),
        "unbuffered": assembly.is_unbuffered,
    }
    return {key: value for key, value in entries.items() if value}


def _comparison(rule: Comparison) -> Yaml:
    entries: dict[str, Yaml] = {"use": rule.method, **dict(rule.options)}
    if rule.ignore_case:
        entries["ignore_case"] = True
    if rule.spacing:
        entries["spacing"] = str(rule.spacing)
    if rule.arithmetic is not Arithmetic.EXACT:
        entries["like"] = str(rule.arithmetic)
    return entries if len(entries) > 1 else rule.method
