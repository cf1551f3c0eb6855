"""`generate --numbered`."""

from tests.support import FIRST_THREE

NAMES = ["small/01", "small/02", "small/03", "full/04"]


def test_the_numbers_run_through_the_subtasks_and_the_folder_judges_alike(good):
    named = good.run("generate", "sum", "--out", "t", "--json").json["tests"]
    numbered = good.run("generate", "sum", "--out", "t", "--numbered", "--json").json["tests"]
    assert [test["name"] for test in numbered] == NAMES
    for key in ("input_sha256", "answer_sha256", "recipe"):
        assert [test[key] for test in numbered] == [test[key] for test in named]
    files = {f"{name}{suffix}" for name in NAMES for suffix in (".in", ".ans")}
    assert good.files("t").keys() == {*files, "manifest.json"}
    judged = good.run("judge", "t", FIRST_THREE, "--json").submission
    assert (judged["score"], judged["subtasks"][1]["failed_test"]) == (30, "full/04")


def test_one_subtask_keeps_the_numbers_that_it_has_in_the_whole(good):
    good.edit("    includes: [small]\n", "")
    ran = good.run("generate", "sum", "--out", "t", "--numbered", "--subtask", "full", "--json")
    assert [test["name"] for test in ran.json["tests"]] == ["full/04"]


def test_a_packages_groups_follow_the_new_names(good):
    good.run("export", "sum", "--format", "kattis", "--out", "kattis")
    assert good.run("generate", "kattis", "--out", "t", "--numbered").code == 0
    assert good.run("judge", "t", FIRST_THREE, "--json").submission["score"] == 30


def test_a_hundred_tests_get_three_digits(space):
    space.write({f"tests/t{n}.{end}": "1\n" for n in range(100) for end in ("in", "ans")})
    tests = space.run("generate", "tests", "--out", "t", "--numbered", "--json").json["tests"]
    assert (tests[0]["input"], tests[-1]["input"]) == ("001.in", "100.in")
