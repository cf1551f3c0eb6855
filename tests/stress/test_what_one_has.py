"""Stress with no description, no generator or no brute force."""

import os
import re
from pathlib import Path

import pytest

from tests.cli.screens import terminal
from tests.support import finished, needs_cpp

SEEDED = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 30)\nprint(n)\n"
READ = "n, *a = map(int, open(0).read().split())\n"
SEARCH = ("--iterations", 600, "--budget", "200s", "--json")


def shrunk(space, wrong_if, *words):
    space.write({"a.py": f"{READ}print(int({wrong_if}))\n", "brute.py": "print(0)\n"})
    ran = space.run("stress", "a.py", "brute.py", *words, *SEARCH)
    assert ran.code == 1, ran.err + ran.out
    return ran, [*map(int, Path(ran.json["failure"]["input_file"]).read_text().split())]


@pytest.mark.parametrize(
    ("row", "holds"),
    [
        ("[random.randint(5, 9) for _ in range(n)]", lambda a: a == [5] * 4),
        ("random.sample(range(1, n + 1), n)", lambda a: sorted(a) == [1, 2, 3, 4]),
        ("random.sample(range(n), n)", lambda a: sorted(a) == [0, 1, 2, 3]),
        ("sorted(random.sample(range(1, 99), n))", lambda a: a == [1, 2, 3, 4]),
        ("sorted(random.sample(range(1, 99), n))[::-1]", lambda a: a == [4, 3, 2, 1]),
    ],
    ids=["range", "permutation", "from 0", "rising", "falling"],
)
@pytest.mark.slow
def test_a_generators_row_keeps_its_range_and_structure(space, row, holds):
    space.write({"gen.py": f"{SEEDED}print(*{row}, '')\n"})
    ran, (n, *a) = shrunk(space, "n > 3", "gen.py")
    assert (ran.json["inferred"], n) == ("n; a[n]", 4)
    assert holds(a), a


@pytest.mark.slow
def test_a_generators_tree_stays_one(space):
    edges = "p = random.sample(range(1, n + 1), n)\n"
    edges += "for i in range(1, n): print(p[i], random.choice(p[:i]))\n"
    space.write({"gen.py": SEEDED + edges})
    _, (n, *ends) = shrunk(space, "n > 3", "gen.py")
    reached = {1}
    for _ in range(n):
        reached.update(*(x for x in zip(ends[::2], ends[1::2], strict=True) if reached & {*x}))
    assert (n, reached) == (4, {1, 2, 3, 4})


def test_where_applies_to_what_is_inferred(space):
    space.write({"gen.py": f"{SEEDED}print(*[random.randint(5, 9) for _ in range(n)])\n"})
    assert shrunk(space, "n > 1", "gen.py", "--where", "a >= 2")[1] == [2, 2, 2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gen.py a.py brute.py", "in that order"),
        ("a.py gen.py brute.py", "in that order"),
        ("a.py brute.py gen.py --against a.py", "Both brute.py and --against"),
        ("a.py brute.py", "nothing to draw inputs from"),
        ("a.py --describe n --keep", "--keep needs"),
    ],
)
def test_words_that_cannot_be_meant(space, words, cause):
    space.write(dict.fromkeys(("a.py", "brute.py", "gen.py"), "print(1)\n"))
    ran = space.run("stress", *words.split())
    assert ran.code == 2
    assert cause in ran.err


SAMPLES = {
    "test/1.in": "3\n1 2 3\n",
    "test/1.out": "0\n",
    "test/2.in": "1\n1\n",
    "test/2.out": "0\n",
}


def test_samples_give_the_format_and_only_bounds_are_asked_for(space):
    space.write({**SAMPLES, "a.py": "", "brute.py": "print(0)\n"})
    ran = space.run("stress", "a.py", "brute.py")
    assert ran.code == 2
    assert '--describe "n; a[n]"' in ran.err
    assert "LOW <= n <= HIGH" in ran.err
    # These samples are permutations by chance, as the bound on `a` shows.
    assert shrunk(space, "a[0] > 50", "--where", "1 <= n <= 9; 1 <= a <= 99")[1] == [1, 51]


def test_a_samples_tree_is_kept(space):
    space.write({"test/1.in": "5\n1 2\n3 1\n3 4\n5 3\n", "test/1.out": "0\n"})
    ran, (n, *ends) = shrunk(space, "n == 3 or len(set(a)) < n", "--where", "2 <= n <= 50")
    assert (n, {*ends}) == (3, {1, 2, 3})
    assert "tree(n, u, v)" in ran.err


def test_a_terminal_is_asked_for_the_bounds(space):
    samples = {"test/1.in": "2\n7 5\n", "test/1.out": "0\n"}
    space.write({**samples, "a.py": f"{READ}print(int(a[0] > 50))\n", "brute.py": "print(0)\n"})
    with terminal() as (screen, tty):
        process = space.start(
            "stress", "a.py", "brute.py", "--iterations", 600, stdin=tty, stderr=tty
        )
        os.close(tty)
        for prompt, typed in (("n:", b"1..\n"), ("n:", b"1 9\n"), ("a:", b"1 <= a <= 99\n")):
            screen.until(f"\n{prompt}")
            os.write(screen.descriptor, typed)
        assert "--where '1 <= n <= 9; 1 <= a <= 99'" in screen.until()
        assert "on this input:\n  1\n  51\n" in finished(process).out


ROW = ("--describe", "n; a[n]", "--where", "1 <= n <= 10^5; 1 <= a <= 10^9")


def test_with_no_brute_force_a_pass_says_what_it_did_not_check(space):
    space.write({"a.py": "print(1)\n"})
    ran = space.run("stress", "a.py", *ROW, "--iterations", 20)
    assert ran.code == 0
    assert "No crash or time-out found" in ran.out
    assert "No output was checked" in ran.out


@needs_cpp
@pytest.mark.slow
def test_with_no_brute_force_a_sanitizer_finds_an_overflow(space):
    source = '#include <cstdio>\nint main() { int n, a, sum = 0; scanf("%d", &n);\n'
    source += 'while (n--) scanf("%d", &a), sum += a;\nprintf("%d", sum); }\n'
    space.write({"a.cpp": source})
    failure = space.run("stress", "a.cpp", *ROW, *SEARCH).json["failure"]
    assert (failure["verdict"], failure["tokens"]) == ("RE", 4)
    assert "a.cpp:3" in failure["message"]
    assert "signed integer overflow" in space.run(*failure["replay"].split()[1:]).err


@pytest.mark.slow
def test_an_input_too_large_for_the_brute_force_can_still_crash(space):
    space.write({"a.py": f"{READ}assert n < 90_000\nprint(0)\n"})
    space.write({"brute.py": f"{READ}while n > 40: pass\nprint(0)\n"})
    ran = space.run("stress", "a.py", "brute.py", *ROW, "--iterations", 300, "--json")
    assert (ran.json["failure"]["verdict"], ran.json["failure"]["against"]) == ("RE", None)
    assert "brute.py was too slow" in ran.err


@pytest.mark.slow
def test_a_long_path_meets_heavy_weights_and_no_size_is_left_out(space):
    graph = ("--describe", "n m; repeat m: u v w")
    graph += ("--where", "2 <= n <= 1000; 1 <= m <= 1000; 1 <= u, v <= n; 1 <= w <= 10^9")
    far = """\
        n, m, *e = map(int, open(0).read().split())
        d = {1: 0}
        for u, v, w in [*zip(e[::3], e[1::3], e[2::3])] * min(n, 12):
            for a, b in (u, v), (v, u):
                if a in d:
                    d[b] = min(d.get(b, 10**18), d[a] + w)
        print(int(10**10 < d.get(n, 0)))
        """
    space.write({"a.py": far, "zero.py": "print(0)\n"})
    assert space.run("stress", "a.py", "zero.py", *graph, *SEARCH).json["failure"]["tokens"] == 35
    space.write({"same.py": "print(1 - 1)\n"})
    sizes = space.run("stress", "same.py", "zero.py", *graph, "--iterations", 130, "--json")
    sizes = sizes.json["sizes"]
    assert [one["tokens"] for one in sizes] == [10, 100, 1000, 10_000]


def test_a_shrunk_input_is_shown_whole(space):
    space.write({"a.py": f"{READ}print(int(n == 40))\n", "brute.py": "print(0)\n"})
    lines = ("--describe", "n; repeat n: x", "--where", "40 <= n <= 40; 7 <= x <= 7")
    assert "  40\n" + "  7\n" * 40 + "\n" in space.run("stress", "a.py", "brute.py", *lines).out


@pytest.mark.slow
def test_a_picture_whose_edits_are_invalid_gives_way_to_a_smaller_one(space):
    rows = "000100000000 000001000000 0 0 000101100000 000000010000 100100000000 000100000000"
    rows += " 000010011001 000000010000"
    picture = "".join(" ".join(row.ljust(12, "0")) + "\n" for row in rows.split())
    space.write({"x.in": f"12 10 10\n{picture}"})
    words = ("logo", "solutions/logo/first_fit.py", "x.in", "--budget", "300s", "--json")
    assert space.run("shrink", *words).json["failure"]["tokens"] < 60


ROW_OF_N = "print(*[r(1, 9) for _ in range(n)])"
WORD = "''.join(random.choices('ab', k=n))"


@pytest.mark.parametrize(
    ("generator", "wrong_if", "expected"),
    [
        (f"print(1); print(n, r(1, 9)); {ROW_OF_N}", "int(t[1]) > 1", "1 2 1 1 1"),
        (f"print(n); {ROW_OF_N}; print()", "int(t[0]) > 1", "2 1 1"),
        (f"print({WORD}); print({WORD})", "len(t[1]) > 1", "aa aa"),
        (f"print({WORD}); print(r(1, n))", "int(t[1]) > 2", "aaa 3"),
        ("m = r(1, 9); print(n, m, r(1, n * m))", "int(t[2]) > 1 == int(t[0])", "1 2 2"),
        (
            "a = [r(1, 50) for _ in range(n)]; print(n); print(*a); random.shuffle(a); print(*a)",
            "int(t[-1]) > 1",
            "1 2 2",
        ),
        (
            "print(n, 1 + n % 3)\nfor _ in range(1 + n % 3):\n"
            "    print(*random.choice([(1, r(1, n), r(1, 99)), (2, *sorted((r(1, n), r(1, n))))]))",
            "t[2] == '2' and int(t[3]) > 1",
            "2 1 2 2 2",
        ),
    ],
    ids=["one case", "blank line", "lengths", "place", "product", "shuffle", "kinds"],
)
@pytest.mark.slow
def test_a_shrunk_input_is_one_that_the_generator_could_write(space, generator, wrong_if, expected):
    start = "import random, sys\nrandom.seed(sys.argv[1])\nr = random.randint\nn = r(1, 9)\n"
    space.write({"gen.py": start + generator, "brute.py": "print(False)\n"})
    space.write({"a.py": f"t = open(0).read().split()\nprint({wrong_if})\n"})
    failure = space.run("stress", "a.py", "brute.py", "gen.py", *SEARCH).json["failure"]
    assert Path(failure["input_file"]).read_text().split() == expected.split()
    assert len(Path(failure["found_file"]).read_text().split()) == failure["found_tokens"]


@pytest.mark.parametrize(
    ("sample", "where", "assumed"),
    [
        ("4 3\n1 2 5\n2 3 1\n3 4 7\n", "2 <= n <= 9; 1 <= m <= 9; 1 <= w <= 9", "connected simple"),
        ("2\n3 2\n5 5 5\n2 1\n4 4\n", "1 <= t <= 9; 1 <= m <= n <= 99; 1 <= a <= 9", ""),
    ],
)
def test_a_samples_coincidences_are_not_assumed(space, sample, where, assumed):
    space.write({"test/1.in": sample, "test/1.out": "", "a.py": ""})
    ran = space.run("stress", "a.py", "--where", where, "--iterations", 5)
    assert (ran.code, sorted(re.findall(r"(\w+)\(", ran.err))) == (0, assumed.split())


def test_the_replay_of_a_crash_with_no_brute_force_has_the_configs_limits(space):
    config = (
        "version: 1\nlimits: {time: 700ms, memory: 64MiB, time_factor: {python: 2}}\ninput: n\n"
    )
    config += "constraints: 1 <= n <= 9\nsubtasks: [{name: all, points: 100, tests: random}]"
    space.write({"p.yaml": config, "a.py": "print(len(b'x' * 10**8))\n"})
    failure = space.run("stress", "p.yaml", "a.py", "--checker", "lines", *SEARCH).json["failure"]
    assert failure["replay"].endswith("--time-limit 1400ms --memory-limit 64MiB")
    assert space.run(*failure["replay"].split()[1:], "--json").json["verdict"] == "MLE"
