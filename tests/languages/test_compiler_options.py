"""`-I`, `-D` and `--std`."""

import pytest

import harness
from harness.cli.commands import COMMANDS
from tests.cli.screens import watching
from tests.support import needs_cpp

pytestmark = needs_cpp
TESTS = {"t/1.in": "1 2\n", "t/1.out": "3\n"}
PRINTS = '#include <stdio.h>\nint main() { printf("%ld\\n", (long) (VALUE)); }\n'
LIBRARY = {
    "lib/mine/all": "#include <mine/math>\n",
    "lib/mine/math": '#include "mine/math.hpp"\n#include "inner.hpp"\n',
    "lib/mine/math.hpp": "#pragma once\nconst int two = 2;\n",
    "lib/mine/inner.hpp": '#include "math.hpp"\n#define VALUE two + 1\n',
    "src/a.cpp": "#include <mine/all>\n" + PRINTS,
}


def test_a_library_is_found_and_a_change_to_it_is_noticed(space):
    space.write(TESTS | LIBRARY)
    assert space.run("judge", "t", "src/a.cpp", "--json").submission["verdict"] == "CE"
    ran = space.run("judge", "t", "src/a.cpp", "-Ilib")
    assert (ran.code, ran.err) == (0, ""), ran.out
    space.edit("two = 2", "two = 5", "lib/mine/math.hpp")
    assert "got '6'" in space.run("judge", "t", "src/a.cpp", "-I", "lib").out


def test_the_first_folder_wins_and_its_headers_are_no_part_of_the_submission(space):
    space.write(TESTS | {"x/v.h": "#define VALUE 3\n", "y/v.h": "#define VALUE 4\n"})
    space.write({"src/a.c": "#include <v.h>\n" + PRINTS})
    (right,) = harness.judge("t", "src/a.c", include=["x", "y"]).submissions
    (wrong,) = harness.judge("t", "src/a.c", include=["y", "x"]).submissions
    assert (right.verdict, wrong.verdict) == ("AC", "WA")
    assert [name for name, _ in right.files] == ["src/a.c"]


@pytest.mark.parametrize("name", ["t/1.out", "t/answer.h", "other/b.c", "../outside.h"])
def test_a_folder_gives_no_test_no_program_and_nothing_beyond_it(space, name):
    space.write(TESTS | {"t/answer.h": "", "other/b.c": "int main() {}", "../outside.h": ""})
    space.write({"src/a.c": f"#include <{name}>\n"})
    ran = space.run("judge", "t", "src/a.c", "-I", ".")
    assert f"{name}: No such file" in ran.out
    assert "src/a.c does not get" in ran.err


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("a.cpp", "-D VALUE=X+2 -DX"),
        ("a.cpp", "-DVALUE=(__cplusplus==201402)*3 --std c++14"),
        ("a.cpp", "-DVALUE=(__cplusplus==201703)*3 -std=17"),
        ("a.c", "-DVALUE=(__STDC_VERSION__==199901)*3 --std c99"),
        ("a.c", "-DVALUE=3 --std c++17"),
        ("a.c", "-DVALUE=3 --std 20"),
    ],
)
def test_macros_and_standards(space, source, options):
    space.write(TESTS | {source: PRINTS})
    ran = space.run("judge", "t", source, *options.split())
    assert ran.code == 0, ran.out


def test_the_reference_gets_macros_only_from_a_command_that_takes_no_source(space):
    config = "version: 1\nreference: r.c\nsubtasks: [{name: all, points: 1, tests: [{file: 1.in}]}]"
    config += "\nlimits: {time: 5s, memory: 256MiB}"
    source = "#ifndef VALUE\n#define VALUE 3\n#endif\n" + PRINTS
    space.write({"p.yaml": config, "1.in": "1\n", "r.c": source, "a.c": source, "4.txt": "4\n"})
    assert "expected '3', got '4'" in space.run("judge", "p.yaml", "a.c", "-DVALUE=4").out
    assert space.run("check", "p.yaml", "1.in", "4.txt", "-DVALUE=4").code == 0


def test_a_command_to_paste_has_the_options(good):
    good.write(LIBRARY)
    ran = good.run("judge", "sum", "src/a.cpp", "-Ilib", "-DX=1", "--std", "17", "--json")
    assert ran.submission["shrink"].endswith("-I lib -D X=1 --std 17")


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("-I", "nowhere", "no folder"), ("-D", "1 x", "NAME=VALUE"), ("--std", "new", "c++17")],
)
def test_a_bad_value(space, option, value, cause):
    space.write(TESTS | {"a.c": PRINTS})
    ran = space.run("judge", "t", "a.c", option, value)
    assert (ran.code, cause in ran.err) == (2, True)


def test_each_command_that_runs_programs_has_them(space):
    helps = {name: space.run(name, "--help").out for name in COMMANDS}
    lacking = [name for name, text in helps.items() if "--trust" in text and "--std" not in text]
    assert lacking == ["import", "export"]


@pytest.mark.slow
def test_a_librarys_header_is_watched(space):
    space.write(TESTS | LIBRARY)
    with watching(space, "judge", "t", "src/a.cpp", "-I", "lib", "--watch") as watcher:
        assert "AC 100/100" in watcher.round()
        space.edit("two = 2", "two = 5", "lib/mine/math.hpp")
        assert "WA 0/100" in watcher.round()
