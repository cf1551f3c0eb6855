"""Every misbehaving program gets its verdict, in every language, through the public API."""

import itertools

import pytest

import harness
from harness.sandbox import Sandbox
from tests.languages.installed import needed
from tests.support import slow_except
from tests.verdicts.surroundings import surroundings, survivors, write_problem
from tests.verdicts.table import (
    AMPLE_TIME,
    MEMORY_LIMIT,
    SOURCES,
    judge_rows,
    protected_rows,
)


@pytest.fixture(autouse=True, params=["launcher", pytest.param("fork", marks=pytest.mark.slow)])
def starter(request, monkeypatch):
    """Every test here runs with both ways of starting a program."""
    monkeypatch.setenv("HARNESS_DISABLE_PROTECTION", "launcher" * (request.param == "fork"))
    with Sandbox() as sandbox:
        if sandbox.has_launcher() != (request.param == "launcher"):
            pytest.skip("the launcher cannot be built here")
    return request.param


@pytest.mark.parametrize("language", slow_except(SOURCES, "cpp", "python"))
def test_each_row_gets_its_verdict_and_leaves_nothing_behind(language, tmp_path):
    needed(language)
    rows = protected_rows()
    with surroundings(tmp_path) as targets:
        results = dict(zip(rows, judge_rows(language, rows, tmp_path, targets), strict=True))

    complaints = [row.complaint(result.verdict, result.message) for row, result in results.items()]
    assert not any(complaints), "\n".join(filter(None, complaints))
    assert survivors(targets["marker"]) == []
    assert not targets["outside"].exists() or all(row.protection != "files" for row in rows)
    growing = next(result for row, result in results.items() if row.name == "memory_gradually")
    assert 48 << 10 < growing.memory_kib < 512 << 10, "a hungry run is stopped early"


@pytest.fixture
def judge(tmp_path, starter):
    def judge(language, file, source, given="1\n", **options):
        needed(language)
        problem = write_problem(tmp_path / "problem", {"only": given})
        source += "\n" * (starter == "fork")  # or the cache would answer
        (problem / file).write_text(source, encoding="utf-8")
        options = {"time_limit": AMPLE_TIME, "memory_limit": MEMORY_LIMIT, **options}
        return harness.judge(problem, [problem / file], language=language, **options).submissions[0]

    return judge


STATIC_ARRAY = {
    "c": "volatile char a[SIZE];\n"
    "int main() { for (long i = 0; i < 1 << 30; i += 4096) a[i % SIZE]++; }",
    "rust": "static mut A: [u8; SIZE] = [0; SIZE];\n"
    "fn main() { for i in (0..1 << 30).step_by(4096) "
    "{ unsafe { std::ptr::write_volatile(&mut A[i % SIZE], 1) } } }",
    "go": "package main\nvar a [SIZE]byte\n"
    "func main() { for i := 0; i < 1<<30; i += 4096 { a[i%SIZE]++ } }",
}
STATIC_ARRAY["pascal"] = (
    "var a: array[0..SIZE] of byte; i: integer;\n"
    "begin for i := 0 to 1 shl 18 do inc(a[int64(i) * 4096 mod SIZE]) end."
)
STATIC_ARRAY["cpp"] = STATIC_ARRAY["c"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "size"),
    [
        *itertools.product(STATIC_ARRAY, [300 << 20, 3 << 30]),
        *itertools.product(["c", "go"], [4 << 40]),
    ],
)
def test_a_static_array(judge, language, size):
    result = judge(language, "static", STATIC_ARRAY[language].replace("SIZE", str(size)))
    assert result.verdict == "MLE", result.message


@pytest.mark.slow
def test_a_million_frames_in_pypy_given_room(judge):
    source = SOURCES["pypy"].read_text()
    result = judge("pypy", "deep.py", source, "recurse_in_thread\n1000000\n", memory_limit="2GiB")
    assert result.verdict == "AC", result.message


@pytest.mark.slow
@pytest.mark.parametrize("language", SOURCES)
def test_a_source_that_does_not_compile(judge, language):
    result = judge(language, "broken.txt", "\x1b[2J )(\n")
    assert result.verdict == "CE"
    assert "broken.txt" in result.message
    assert "\x1b" not in result.message


@pytest.mark.slow
def test_a_source_that_compiles_without_end(judge, monkeypatch):
    monkeypatch.setattr("harness.languages.compilation.COMPILE_CPU_MS", 500)
    source = "#if __INCLUDE_LEVEL__ < 24\n#include __FILE__\n#include __FILE__\n#endif\n"
    result = judge("c", "endless.c", source)
    assert result.verdict == "CE"
    assert "the compiler was stopped" in result.message


@pytest.mark.parametrize("name", ["only.ans", "../problem/only.ans", "{}/problem/only.ans"])
@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", '#define ok 0\nint main() { return\n#include "NAME"\n; }'),
        ("rust", 'fn main() { print!("{}", include_str!("NAME")) }'),
    ],
    ids=["c", "rust"],
)
def test_including_an_answer(judge, tmp_path, language, source, name):
    if not any(row.protection == "files" for row in protected_rows()):
        pytest.skip("this machine lacks the protection 'files'")
    result = judge(language, "cheat", source.replace("NAME", name.format(tmp_path)))
    assert result.verdict == "CE"
    assert "only.ans" in result.message


def test_a_sanitizers_report_is_the_reason(judge):
    source = "#include <vector>\nint main() { std::vector<int> a(3); return a.data()[3]; }"
    result = judge("cpp", "slip.cpp", source, sanitize=True)
    assert result.verdict == "RE"
    assert "heap-buffer-overflow" in result.message
    assert "slip.cpp:2" in result.message
