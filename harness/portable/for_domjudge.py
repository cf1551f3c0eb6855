"""The output validator of a DOMjudge package: Kattis's, with flags that DOMjudge cannot pass."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NoReturn

from harness.portable import for_kattis
from harness.portable.case_table import recognised
from harness.portable.checker import Settings


def main(folder: str, settings: Settings) -> NoReturn:
    treatment, answer = recognised(settings, Path(sys.argv[2]).read_bytes())
    if "size" in treatment:
        sys.argv[2] = str(Path(sys.argv[3], "answer.txt"))
        Path(sys.argv[2]).write_bytes(answer)
    sys.argv[4:] = ["whole", f"args={treatment.get('subtask', '')}"]
    for_kattis.main(folder, settings)
