import textwrap

import pytest

from tests.audit.sound import CONFIG, findings, only, written_at


def test_a_sound_problem_has_no_findings(sound):
    assert findings(sound, "--strict") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "subtask", "words", "line"),
    [
        ("noise n=max", "noise n=49", "full", "n = 50; the greatest is 49", "1 <= n <= 50"),
        ("random n=max", "random n=2", "small", "n = 3; the greatest is 2", "constraints: n <= 3"),
    ],
)
def test_an_unreached_limit_is_mended_by_its_recipe(sound, old, new, subtask, words, line):
    sound.edit(old, new)
    finding = only(sound, "unreached-limit")
    assert (finding["subtask"], written_at(sound, finding)) == (subtask, line)
    assert words in finding["message"]
    assert finding["recipe"] == "random n=max"
    sound.edit(new, f"{finding['recipe']}\n      - {new}")
    assert findings(sound) == []


def test_included_tests_count_and_unscored_subtasks_do_not(sound):
    sound.edit("    includes: [small]\n", "")
    assert {
        (one["subtask"], one["message"].split("limit ")[1].split(";")[0]) for one in findings(sound)
    } == {
        ("full", "n = 1"),
        ("full", "a = 0"),
        ("full", "a = 100"),
    }
    sound.edit("points: 70", "points: 0")
    sound.edit("points: 30", "points: 100")
    assert findings(sound) == []


@pytest.mark.slow
def test_a_limit_that_an_included_subtask_misses_too_is_named_once(sound):
    sound.edit("a=max", "a=99")
    finding = only(sound, "unreached-limit")
    assert finding["subtask"] == "small"
    sound.edit("- random n=min", f"- {finding['recipe']}\n      - random n=min")
    assert findings(sound) == []


def write_problem(space, name, description, constraints, tests, more=""):
    def block(text):
        return textwrap.indent(text.replace("; ", "\n"), "  ")

    files = {f"configs/{name}/{index}.in": text + "\n" for index, text in enumerate(tests)}
    files |= {f"configs/{name}/{index}.ans": f"{index}\n" for index in range(len(tests))}
    files[f"configs/{name}.yaml"] = (
        f"version: 1\nlimits: {{time: 5s, memory: 256MiB}}\n{more}"
        f"input: |\n{block(description)}\nconstraints: |\n{block(constraints)}\n"
        f"subtasks:\n  - name: all\n    points: 1\n    tests:\n      - file: configs/{name}/*.in\n"
    )
    space.write(files)


def findings_by_problem(space):
    ran = space.run("verify", "-j1", "--json")
    assert ran.code == 0, ran.err
    assert not any(one["audit"]["undone"] for one in ran.json["problems"])
    return {one["problem"]: one["findings"] for one in ran.json["problems"]}


MISSED = {
    "length": ("s:word", "1 <= len(s) <= 9", ["a", "abc"], "len(s) = 9"),
    "real": ("x:real", "0 <= x <= 1.5", ["0", "1.25"], "x = 1.5; the greatest is 1.25"),
    "abs": ("x", "abs(x) <= 9", ["9", "0"], "lower limit x = -9"),
    "sum": ("a[3]", "1 <= a <= 9; sum(a) <= 20", ["1 9 2"], "sum(a) = 20"),
    "loose_sum": ("a[3]", "1 <= a <= 9; sum(a) <= 99", ["1 9 2"], "sum(a) = 27"),
    "least_sum": ("a[3]", "1 <= a <= 9; sum(a) >= 5", ["1 9 2"], "sum(a) = 5"),
    "element": ("a[3]", "1 <= a <= 10^9; distinct(a)", ["1 3 2"], "a = 1000000000"),
    "total": (
        "t; repeat t: n",
        "1 <= t <= 3; 1 <= n <= 9; total(n) <= 20",
        ["1\n9", "3\n1\n1\n1"],
        "total(n) = 20; the greatest is 9",
    ),
    "link_product": ("n m", "1 <= n, m <= 9; n*m <= 24", ["1 9", "9 1"], "n*m = 24"),
    "link_range": ("repeat 2: l r", "1 <= l <= r <= 9", ["1 9\n2 3"], "l = r"),
    "link_strict": ("repeat 2: l r", "1 <= l < r <= 9", ["1 9\n2 4"], "l+1 = r"),
}
REACHED_OR_OUT_OF_REACH = {
    "remainder": ("n", "1 <= n <= 10; n % 3 == 2", ["2", "8"]),
    "hole": ("n", "1 <= n <= 10; n != 10", ["1", "9"]),
    "prime": ("n m", "2 <= n, m <= 9; n*m <= 23", ["2 9", "9 2"]),
    "parity": ("a[2]", "0 <= a <= 8; a % 2 == 0; sum(a) <= 9", ["0 8"]),
    "open": ("x:real", "0 < x < 1", ["0.5"]),
    "permutation": ("n; p[n]", "1 <= n <= 3; permutation(p)", ["1\n1", "3\n3 1 2"]),
    "chain": ("n k", "1 <= k <= n <= 5", ["1 1", "5 5"]),
    "forms": ("repeat 2:;   one of:;     a = 1 x;     b = 2", "3 <= x <= 4", ["1 3\n2", "2\n1 4"]),
}


def test_each_kind_of_limit_is_found_and_each_recipe_mends_it(space):
    for name, case in MISSED.items():
        write_problem(space, name, *case[:3])
    found = findings_by_problem(space)
    for name, (_, constraints, _, words) in MISSED.items():
        kind = "never-tight" if name.startswith("link") else "unreached-limit"
        assert [one["kind"] for one in found[name]] == [kind], name
        (finding,) = found[name]
        assert words in finding["message"]
        assert written_at(space, finding) in constraints.split("; ")
        if finding["recipe"]:
            added = f"*.in\n      - {finding['recipe']}\nchecker: any.py\n"
            space.edit("*.in\n", added, finding["file"])
        else:
            assert words.split(";")[0] in finding["advice"]
    space.write({"any.py": "def check(given, output, answer): return False"})
    left = {name for name, own in findings_by_problem(space).items() if own}
    assert left == {name for name, own in found.items() if not own[0]["recipe"]}
    assert left <= {"sum", "least_sum", "total", "element"}


def test_limits_that_are_reached_or_out_of_reach(space):
    for name, case in REACHED_OR_OUT_OF_REACH.items():
        write_problem(space, name, *case)
    assert findings_by_problem(space) == {name: [] for name in REACHED_OR_OUT_OF_REACH}


def test_a_limit_that_the_validator_forbids(space):
    space.write(
        {
            "odd.py": """\
            from harness.authoring import Invalid

            def validate(values):
                if values["n"] % 2 == 0:
                    raise Invalid("even")
            """
        }
    )
    write_problem(space, "odd", "n", "1 <= n <= 10", ["3", "9"], "validator: odd.py\n")
    assert "lower limit n = 1" in only(space, "unreached-limit")["message"]


def test_a_link_need_be_tight_in_one_subtask_only(sound):
    sound.edit("  0 <= a <= 100\n", "  0 <= a <= 100\n  a <= 100*n\n")
    assert "a = 100*n" in only(sound, "never-tight")["message"]
    assert findings(sound, "--subtask", "small") == []
    sound.edit("- noise n=max", "- random n=1 a=100\n      - noise n=max")
    assert findings(sound) == []


def test_a_variable_with_no_bound(sound):
    sound.edit("0 <= a <= 100", "0 <= a")
    sound.edit("a=max", "a=7")
    finding = only(sound, "unbounded-variable")
    assert (finding["file"], finding["subtask"]) == (CONFIG, None)
    assert "a has no upper bound" in finding["message"]
