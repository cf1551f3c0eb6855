"""When the tests run as root: the table as `nobody`, from an installed copy, in the C locale."""

import importlib.util
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.languages.installed import needed

SYSTEM_PYTHON = f"/usr/bin/python3.{sys.version_info.minor}"
PACKAGES = ("harness", "click", "msgspec", "numpy", "yaml", "platformdirs", "psutil")
PACKAGES += ("jinja2", "markupsafe", "pygments")
SCRIPT = """
import sys, tempfile
from pathlib import Path
import harness
from tests.verdicts.surroundings import surroundings, survivors
from tests.verdicts.table import Row, judge_rows, protected_rows

rows = protected_rows()
if any(row.protection == "files" for row in rows):
    bundled = Path(harness.__file__).parent / "bundled/solutions/secret.py"
    rows.append(Row("reading_a_bundled_solution", "read", bundled, "AC"))
with surroundings(Path.cwd()) as targets:
    results = judge_rows(sys.argv[1], rows, Path(tempfile.mkdtemp(dir=Path.cwd())), targets)
for row, result in zip(rows, results):
    print(ascii(row.complaint(result.verdict, result.message)))
assert not survivors(targets["marker"])
"""

pytestmark = [
    pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as an ordinary user"),
    pytest.mark.skipif(not os.path.exists(SYSTEM_PYTHON), reason=f"needs {SYSTEM_PYTHON}"),
]


@pytest.fixture(scope="module")
def home():
    """A folder of nobody's own, with a virtual environment that holds a copy of the harness."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        subprocess.run([SYSTEM_PYTHON, "-m", "venv", "--without-pip", home / "venv"], check=True)
        (installed,) = home.glob("venv/lib/*/site-packages")
        for package in PACKAGES:
            folder = Path(importlib.util.find_spec(package).origin).parent
            for part in filter(Path.exists, (folder, folder.with_suffix(".libs"))):
                shutil.copytree(part, installed / part.name, ignore=shutil.ignore_patterns("tests"))
        shutil.copytree(Path(__file__).parent, installed / "tests/verdicts")
        (installed / "harness/bundled/solutions").mkdir(parents=True, exist_ok=True)
        (installed / "harness/bundled/solutions/secret.py").write_text("print(42)")
        (home / "work").mkdir()
        subprocess.run(["chown", "-hR", "nobody", home], check=True)
        yield home


@pytest.mark.slow
@pytest.mark.parametrize("disabled", ["", "launcher"], ids=["launcher", "fork"])
@pytest.mark.parametrize("language", ["c", "python"])
def test_the_table_as_nobody(home, language, disabled):
    needed(language)
    nobody = pwd.getpwnam("nobody")
    done = subprocess.run(
        [home / "venv/bin/python", "-c", SCRIPT, language],
        cwd=home / "work",
        env={
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "LC_ALL": "C",
            "PYTHONUTF8": "0",
            "HARNESS_DISABLE_PROTECTION": disabled,
        },
        user=nobody.pw_uid,
        group=nobody.pw_gid,
        extra_groups=[],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert set(done.stdout.splitlines()) == {"None"}
