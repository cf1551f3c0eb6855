"""A CMS task's statements: one PDF in its `primary_language`, or one for each language."""

from __future__ import annotations

import os
from pathlib import Path

from harness.formats.package import Package

_LANGUAGES = """
af:afrikaans ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali bs:bosnian
ca:catalan cs:czech da:danish de:german el:greek en:english es:spanish et:estonian fa:persian
fi:finnish fil:filipino fr:french ga:irish he:hebrew hi:hindi hr:croatian hu:hungarian
hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian kk:kazakh ko:korean
ky:kyrgyz lb:luxembourgish lt:lithuanian lv:latvian mk:macedonian mn:mongolian ms:malay nl:dutch
no:norwegian pl:polish pt:portuguese ro:romanian ru:russian si:sinhala sk:slovak sl:slovene
sr:serbian sv:swedish ta:tamil tg:tajik th:thai tk:turkmen tr:turkish uk:ukrainian ur:urdu
uz:uzbek vi:vietnamese zh:chinese
"""
LANGUAGE_NAMES = dict(pair.split(":") for pair in _LANGUAGES.split())
"""The name of a statement's file, without `.pdf`, by the code of its language."""


def statements(package: Package, primary: str) -> dict[str, Path]:
    """By language, with the `primary` one first."""
    for name in ("statement", "testo"):
        folder = package.root / name
        named = {code: folder / f"{stem}.pdf" for code, stem in LANGUAGE_NAMES.items()}
        for paths in (named, {primary.replace("_", "-"): folder / f"{name}.pdf"}):
            if found := [code for code, path in paths.items() if os.path.isfile(path)]:
                return {code: paths[code] for code in sorted(found, key=lambda x: x != primary)}
    return {}
