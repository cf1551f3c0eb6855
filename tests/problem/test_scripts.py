"""`script:` among a subtask's tests: generator commands as Polygon and task-maker keep them."""

import pytest

from harness.model.errors import ConfigError
from harness.problem.config import config_files, read_config
from harness.problem.definition import Command

CONFIG = """\
    version: 1
    limits: {time: 1s, memory: 64MiB}
    reference: echo.py
    subtasks:
      - {name: all, points: 100, tests: [{script: %s}]}
    """
FILES = {
    "echo.py": "print(input())\n",
    "gen.py": "import sys\nprint(*sys.argv[1:], '')\n",
    "generators/multi.py": "import sys\nfor n in (1, 2, 7): print(sys.argv[1], n, file=open(f'{n:02}', 'w'))\n",
}


def loaded(space, script, name="gen.txt", **files):
    space.write(FILES | {"a.yaml": CONFIG % name} | files)
    (space.folder / name).parent.mkdir(exist_ok=True)
    (space.folder / name).write_bytes(script if isinstance(script, bytes) else script.encode())
    return read_config(space.folder / "a.yaml", ["python"]).subtasks[0].tests


def commands(tests):
    return [
        " ".join((one.source.path.name, *one.source.arguments))
        if isinstance(one.source, Command)
        else one.source.input.name
        for one in tests
    ]


def test_a_polygon_script_makes_its_tests(space):
    loaded(
        space, '# small\ngen 1 2 > $\n\ngen.exe "a  b" .# >5\nmulti x > {1-2,7}  # three\n./gen 9\n'
    )
    assert space.run("generate", "a.yaml", "--out", "out").code == 0
    made = {path.stem: path.read_text() for path in (space.folder / "out/all").glob("*.in")}
    assert (made["05"], made["07"]) == ("a  b .#\n", "x 7\n")
    assert sorted(made.values()) == ["1 2\n", "9\n", "a  b .#\n", "x 1\n", "x 2\n", "x 7\n"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_saved_on_windows_is_the_same(space, encoding):
    clean = loaded(space, "gen 1 > $\ngen 2 > $\n")
    assert loaded(space, "gen 1 > $\r\ngen 2 > $".encode(encoding)) == clean


def test_a_new_line_changes_no_other_test(space):
    def made(script):
        return {one.name: one.source for one in loaded(space, script)}

    before = made("gen 1 {seed} > $\nmulti x > {1-2}\n")
    after = made("gen 0 {seed} > $\ngen 1 {seed} > $\nmulti y > {7}\nmulti x > {1-2}\n")
    assert len(before) == 3
    assert before.items() < after.items()


def test_a_file_gives_its_number_only_to_one_test(space):
    first, *others = (one.name for one in loaded(space, "multi x > {1-2}\nmulti y > {2}\n"))
    assert (first, [name[:10] for name in others]) == ("all/01", ["all/multi-"] * 2)


def test_a_gen_file_has_the_arguments_of_its_one_generator(space):
    files = {"gen/generator.py": "", "gen/generator": "built", "testo/first.txt": "1\n"}
    script = "#ST: 5\n#COPY: testo/first.txt\n10 tree # a note\nline 3\n"
    tests = loaded(space, script, "gen/GEN", **files)
    assert commands(tests) == ["first.txt", "generator.py 10 tree", "generator.py line 3"]


def test_loops_are_expanded(space):
    script = """<#-- gen 0 > $
        gen 00 > $ -->
        <#assign most = 10 * 10000>
        <#list ["a", "b"] as kind>
          <#list 1..2 as i>
            gen ${kind} ${(most / i)?c} > $
          </#list>
        </#list>
        <#list 3..<5 as i>gen ${i} > ${i + 10}
        </#list>"""
    tests = loaded(space, script)
    assert commands(tests) == [
        *("gen.py a 100000", "gen.py a 50000", "gen.py b 100000", "gen.py b 50000"),
        *("gen.py 3", "gen.py 4"),
    ]
    assert [(one.name, one.place.line) for one in tests[-1:]] == [("all/14", 9)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gne 1", "the generator 'gne' is neither"),
        ("gen 1 | sort > $", "'|' needs a shell"),
        ("gen $(id) > $", "needs a shell"),
        ("gen 1 > ../out.txt", "'>' needs a shell"),
        ("gen 2 > 1", "line 1 already makes a test named 'all/01'"),
        ("multi > {../x}", "the files that it writes"),
        ("multi > {1-999999999}", "at most 100,000 tests"),
        ("#COPY: lost.txt", "there is no file 'lost.txt'"),
        ("<#if true>", "cannot expand the FreeMarker '<#if true>'"),
        ("gen ${1 / 2} > $", "cannot expand the FreeMarker"),
        ("gen ${n} > $", "'n' has no value"),
        ("<#list 1..3 as i>", "has no </#list>"),
        ("<#list 1..999999999999 as i></#list>", "too much text"),
    ],
)
def test_an_error_has_the_scripts_line(space, line, cause):
    with pytest.raises(ConfigError) as caught:
        loaded(space, f"gen 1 > 1\n{line}\n")
    assert str(caught.value).startswith("gen.txt:2: ")
    assert cause in str(caught.value)


def test_a_name_that_fits_two_sources_is_refused(space):
    with pytest.raises(ConfigError, match=r"may be gen\.cpp.*gen\.py"):
        loaded(space, "gen 1 > $\n", **{"gen.cpp": ""})


def test_watch_is_told_of_the_script_and_its_generators(space):
    loaded(space, "multi 1 > {1}\n")
    paths, _ = config_files(space.folder / "a.yaml", ["python"])
    assert {space.folder / "gen.txt", space.folder / "generators/multi.py"} <= {*paths}
