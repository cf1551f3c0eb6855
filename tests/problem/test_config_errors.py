"""Each test breaks one thing in a good config. `validate` loads a config and little else."""

import pytest

LIMITS = "limits: {time: 2s, memory: 256MiB}"
RECIPE = "same n=max value=7"

BREAKS = [
    ("  1 <= n <= 50", "  - 1 <= n <= 50", 8, "it would be a minus sign"),
    ("right.py: AC", "right.py: {}", 24, "expected a verdict"),
    ("2s,", "1,5s,", 3, "a value with a comma needs quotes"),
    (RECIPE, "same n=1-5 value=1", 22, "write 1..5 for a range"),
    (RECIPE, RECIPE + "\n        count: 2", 23, "a recipe takes `count=3`"),
    ("title:", "titel:", 2, "titel: unknown key 'titel'; did you mean 'title'?"),
    ("memory:", "memroy:", 3, "limits.memroy: unknown key 'memroy'; did you mean 'memory'?"),
    ("points: 70", "points: 70\n    points: 7", 20, "duplicate key; it is also on line 19"),
    ("version: 1", "version: 2", 1, "version: version 2 is unknown"),
    (LIMITS + "\n", "", 1, "the key 'limits' is missing"),
    ("2s", "2", 3, "limits.time: '2' needs a unit"),
    ("2s", "0s", 3, "must be more than zero"),
    ("256MiB", "256MiBs", 3, "unknown unit 'MiBs' in '256MiBs'; did you mean 'MiB'?"),
    ("2s,", "2s, time_factor: {pyhton: 3},", 3, "did you mean 'python'?"),
    (
        "reference: solutions/sum/right",
        "reference: solutions/sum/rihgt",
        10,
        "'solutions/sum/right.py'?",
    ),
    ("sum/sample.in", "sum/simple.in", 16, "there is no file 'configs/sum/simple.in'"),
    ("first_three.py:", "three.py:", 25, "there is no file"),
    ("0 <= a <= 100", "0 <= b <= 100", 9, "'b'"),
    ("n <= 3", "n > 50", 14, "n > 50"),
    ("n <= 3", "[n, a <= 3]", 14, "YAML splits a [...] list at every comma"),
    ("input: |", "input: >", 4, "write `|`"),
    ("  a[n]", "  count[n]", 6, "reserved"),
    ("points: 30", "points: 30\n    includes: [full]", 14, "cycle: small -> full -> small"),
    ("points: 30", "points: 30\n    requires: small", 14, "cycle: small -> small"),
    ("[small]", "[smal]", 20, "unknown subtask 'smal'; did you mean 'small'?"),
    ("name: full", "name: Small", 18, "there is already a subtask 'small'"),
    ("name: full", "name: ../full", 18, "no slash"),
    ("points: 30", "points: -1", 13, "must be at least 0"),
    ("points: 30", "points:", 13, "expected a number, found nothing"),
    ("points: 30", "points: 30\n    scoring: summ", 14, "did you mean 'sum'?"),
    (f"\n      - {RECIPE}", f" [{RECIPE},8]", 21, "YAML splits"),
    (RECIPE, "sane n=1 value=1", 22, "unknown generator 'sane'"),
    (RECIPE, "same n=1 valeu=1", 22, "same takes no 'valeu'; did you mean 'value'?"),
    (RECIPE, "same n=1", 22, "same needs a value for 'value'"),
    (RECIPE, "same n = 1", 22, "expected key=value"),
    (RECIPE, "same n=1 n=2", 22, "gives 'n' twice"),
    (RECIPE, "same n=5..2 value=1", 22, "empty range"),
    (RECIPE, "same n=1 value=max", 22, "needs an input variable 'value'"),
    (RECIPE, "random count=0", 22, "count=0 must be one whole number, 1 or more"),
    (RECIPE, "random m=1", 22, "'m'"),
    (RECIPE, "random count=10^9", 22, "at most 100,000 tests"),
    (RECIPE, "random " + " ".join(f"k{i}=1,2,3" for i in range(40)), 22, "at most 100,000 tests"),
    (RECIPE, "configs/sum/sample.in", 22, "write `file: PATH`"),
    (RECIPE, "run: python3 generators/sum.py", 22, "leave out 'python3'"),
    ("full: WA", "ful: WA", 25, "did you mean 'full'?"),
    ("right.py: AC", "right.py: OK", 24, "unknown verdict 'OK'"),
    ("title: Sum", "checker: token", 2, "did you mean 'tokens'?"),
    ("title: Sum", "checker: {use: lines, absolute: 1}", 2, "an option of floats"),
    ("title: Sum", "checker: generators/sum.py", 2, "function `check`"),
    ("title: Sum", "files: {input: ../in}", 2, "plain file name"),
    ("title: Sum", "title: !!python/object/apply:os.getpid []", 2, "tags are not allowed"),
    ("    points: 30", "\tpoints: 30", 13, "not tabs"),
    ("version: 1", "version:\xa01", 1, "no-break space"),
    ("title: Sum", "title: a: b", 2, "needs quotes"),
    ("title: Sum", "title: " + "[" * 99 + "]" * 99, 2, "nested more than 20 deep"),
    ("title: Sum", "title: &loop [*loop]", 2, "no anchor '&loop'"),
]


@pytest.mark.parametrize(("old", "new", "line", "words"), BREAKS, ids=[b[3] for b in BREAKS])
def test_an_error_names_its_file_line_and_cause(good, old, new, line, words):
    good.edit(old, new)
    ran = good.run("validate", "sum", "configs/sum/sample.in", "--json")
    assert ran.code == 2
    error = ran.json["error"]
    assert (error["file"], error["line"]) == ("configs/sum.yaml", line)
    assert words in error["message"]
    assert ran.err.startswith(f"error: configs/sum.yaml:{line}: ")


def test_aliases_cannot_expand_without_end(good):
    levels = [f"k{i}: &k{i} [{', '.join([f'*k{i - 1}'] * 10)}]" for i in range(1, 12)]
    good.add("\n".join(["k0: &k0 x", *levels]))
    assert "with its aliases expanded" in good.run("verify").err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "the file is empty"),
        (b"- a\n", "expected a map"),
        (b"title: caf\xe9\n", "sum.yaml:1: this is not UTF-8"),
        (b"title: a\n\x01", "sum.yaml:2: YAML allows no control characters"),
        (b"#" * (2 << 20), "at most 1 MiB"),
        (b"a: 1\n---\nb: 2\n", "one YAML document"),
    ],
    ids=range(6),
)
def test_files_that_are_no_config(good, content, words):
    good.write({"configs/sum.yaml": content})
    ran = good.run("verify", "sum")
    assert ran.code == 2
    assert words in ran.err


def test_an_unknown_problem_gets_a_suggestion(good):
    ran = good.run("verify", "cofee")
    assert (ran.code, ran.out) == (2, "")
    assert "did you mean 'coffee'?" in ran.err
