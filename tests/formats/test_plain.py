"""Folders that keep inputs and answers apart."""

import pytest


def judged(space, files):
    space.write({f"tests/{name}": text for name, text in files.items()})
    space.write({"echo.py": "print(input())\n"})
    return space.run("judge", "tests", "echo.py", "--all-tests", "--json")


def verdicts(ran):
    return [(test["name"], test["verdict"]) for test in ran.submission["tests"]]


@pytest.mark.parametrize(
    ("given", "answer", "name"),
    [
        ("input/input{}.txt", "output/output{}.txt", "{}"),
        ("input/{}.in", "output/{}.out", "{}"),
        ("in/main_{}.txt", "out/main_{}.txt", "main_{}"),
        ("a/Inputs/{}", "a/Answers/{}", "a/{}"),
    ],
)
def test_files_pair_by_name_in_natural_order(space, given, answer, name):
    files = {given.format(10): "1\n", answer.format(10): "2\n"}
    files |= {given.format(9): "3\n", answer.format(9): "3\n"}
    assert verdicts(judged(space, files)) == [(name.format(9), "AC"), (name.format(10), "WA")]


def test_they_mix_with_pairs_that_lie_together(space):
    files = {"input/1.txt": "1\n", "output/1.txt": "1\n", "kept.in": "2\n", "kept.ans": "2\n"}
    assert verdicts(judged(space, files)) == [("1", "AC"), ("kept", "AC")]


def test_an_answer_beside_its_input_wins_over_a_folder_of_outputs(space):
    files = {"in/1.in": "1\n", "in/1.ans": "1\n", "out/1.out": "2\n"}
    assert verdicts(judged(space, files)) == [("in/1", "AC")]


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("input/input2.txt", "no answer goes with input/input2.txt"),
        ("input/1.txt", "1.txt and input1.txt are the same test's"),
    ],
)
def test_a_file_that_does_not_pair_is_named(space, extra, words):
    ran = judged(space, {"input/input1.txt": "1\n", "output/output1.txt": "1\n", extra: "1\n"})
    assert ran.code == 2
    assert words in ran.json["error"]["message"]


def test_an_answer_with_no_input_gets_a_warning(space):
    ran = judged(space, {"input/1.txt": "1\n", "output/1.txt": "1\n", "output/2.txt": "2\n"})
    assert ran.code == 0
    assert "no input goes with output/2.txt" in ran.err
