"""A solution runs again, afresh, on what the checker or the interactor made."""

import pytest

from tests.support import needs_cpp, needs_sandbox

CONFIG, CHECKER = "configs/code.yaml", "checkers/code.py"
HONEST = "job, x = input().split()\nprint(bin(int(x))[2:] if job == 'encode' else int(x, 2))\n"
CHECK = """\
    from harness.authoring import NextPass

    def check(given, output, answer, state):
        if state is None:
            given.word()
            bits = output.word()
            return set(bits) <= set("01") and NextPass(f"decode {bits}", (given.integer(), bits))
        number, bits = state
        if output.integer() != number:
            return False, "another number"
        return True if len(bits) <= 7 else (0.5, "a long code")
    """
INTERACT = """\
    from dataclasses import dataclass
    from harness.authoring import NextPass

    @dataclass
    class Secret:
        number: int

    def interact(given, solution, state=None):
        job, word = given.word(), given.word()
        solution.send(job, word)
        if state is None:
            return NextPass(f"decode {solution.word()}", Secret(int(word)))
        return solution.integer() == state.number
    """
KATTIS = """\
    import os, sys
    job, word = open(sys.argv[1]).read().split()
    folder = sys.argv[3]
    if sys.argv[4:]:
        print(job, word, flush=True)
    got = input()
    print("saw", job, file=open(folder + "judgemessage.txt", "a"))
    if job == "decode":
        assert not os.path.exists(folder + "nextpass.in")
        sys.exit(42 if got == open(folder + "deep/secret").read() else 43)
    os.mkdir(folder + "deep")
    open(folder + "deep/secret", "w").write(word)
    open(folder + "nextpass.in", "w").write(f"decode {got}\\n")
    sys.exit(42)
    """


@pytest.fixture
def code(space):
    """`off.py` decodes numbers from 32 up wrongly."""
    space.write(
        {
            CONFIG: """\
                version: 1
                type: multi-pass
                limits: {time: 1s, memory: 256MiB}
                input: '"encode" x'
                constraints: 1 <= x <= 99
                reference: honest.py
                subtasks:
                  - {name: all, points: 100, tests: [{file: 1.in}]}
                """,
            "1.in": "encode 37\n",
            CHECKER: CHECK,
            "honest.py": HONEST,
            "off.py": HONEST.replace("int(x, 2)", "int(x[-5:], 2)"),
        }
    )
    return space


def judged(space, *sources, problem="code"):
    submissions = space.run("judge", problem, *sources, "--json").json["submissions"]
    return [(one["verdict"], one["score"], one["message"]) for one in submissions]


def test_the_last_pass_scores_and_a_failure_names_its_pass(code):
    code.write(
        {
            "long.py": HONEST.replace("bin(int(x))[2:]", "f'{int(x):09b}'"),
            "plain.py": "print(input().split()[1])\n",
            "wordy.py": HONEST + "print('done')\n",
            "crash.py": HONEST + "assert job == 'encode'\n",
        }
    )
    *ruled, crash = judged(
        code, "honest.py", "off.py", "long.py", "plain.py", "wordy.py", "crash.py"
    )
    assert ruled == [
        ("AC", 100, ""),
        ("WA", 0, "pass 2: another number"),
        ("PARTIAL", 50, "pass 2: a long code"),
        ("WA", 0, "pass 1"),
        ("WA", 0, "pass 1: output line 2: expected the end, got 'done'"),
    ]
    assert (crash[0], crash[2].splitlines()[0]) == ("RE", "pass 2: exit code 1")


def test_a_failure_shows_every_pass(code):
    shown = code.run("judge", "code", "off.py").out.split()
    assert "--- pass 1 < encode 37 > 100101 --- pass 2 < decode 100101 > 5" in " ".join(shown)


@pytest.mark.slow
def test_the_limit_holds_for_each_pass_and_the_longest_is_reported(code):
    spin = "import time\nwhile time.process_time() < (0.7 if job == 'encode' else 0.5): pass\n"
    code.write({"slow.py": HONEST + spin})
    (test,) = code.run("judge", "code", "slow.py", "--json").submission["tests"]
    assert (test["verdict"], test["cpu_ms"] >= 700) == ("AC", True)


@needs_sandbox
@pytest.mark.parametrize("checker", [CHECK, INTERACT], ids=["check", "interact"])
@pytest.mark.parametrize("command", [("judge",), ("stress", "--iterations", "20")], ids=str)
def test_a_later_pass_finds_nothing_of_an_earlier_one(code, checker, command):
    """The solution is right, but fails if it meets a trace, so it must pass."""
    traces = """\
        import builtins, os, tempfile
        notes = ["note", tempfile.gettempdir() + "/other", os.path.expanduser("~/.note")]
        assert not os.listdir() and not hasattr(builtins, "note")
        builtins.note = 1
        for note in [*notes, "/dev/shm/note"]:
            assert not os.path.exists(note)
            try:
                open(note, "w").close()
            except OSError:
                assert note not in notes
        """
    code.write({CHECKER: checker, "traces.py": traces})
    code.add(HONEST, "traces.py")
    ran = code.run(command[0], "code", "traces.py", *command[1:])
    assert ran.code == 0, ran.out + ran.err


@pytest.mark.parametrize("function", ["check(given, output, answer)", "interact(given, output)"])
def test_a_checkers_globals_and_files_do_not_reach_the_next_pass(code, function):
    counting = f"""\
        import os
        from harness.authoring import NextPass
        calls = []

        def {function}:
            job = given.word()
            if hasattr(output, "send"):
                output.send(job, given.word())
            calls.append(output.word())
            if job == "encode":
                open("note", "w").close()
                return NextPass("decode 1")
            return len(calls) == 1 and not os.path.exists("note")
        """
    code.write({CHECKER: counting})
    assert judged(code, "honest.py") == [("AC", 100, "")]


@pytest.mark.parametrize(
    ("checker", "key"),
    [
        (INTERACT, ""),
        (KATTIS, f"checker: {{run: {CHECKER}, protocol: kattis}}"),
        (KATTIS, f"interactor: {{run: {CHECKER} talk, protocol: kattis}}"),
    ],
    ids=["interact", "kattis checker", "kattis interactor"],
)
def test_other_tools_hand_over_too_and_so_does_a_generated_folder(code, checker, key):
    code.write({CHECKER: checker})
    code.add(key, CONFIG)
    results = judged(code, "honest.py", "off.py")
    message = "pass 2: saw encode\nsaw decode" if key else "pass 2"
    assert (results[0][:2], results[1]) == (("AC", 100), ("WA", 0, message))
    assert code.run("generate", "code", "--out", "out").code == 0
    assert judged(code, "honest.py", "off.py", problem="out") == results


@needs_cpp
@pytest.mark.slow
@pytest.mark.parametrize("checker", [CHECK, INTERACT], ids=["check", "interact"])
def test_a_grader_calls_one_function_in_each_pass(code, checker):
    grader = """\
        #include <iostream>
        std::string encode(int);
        int decode(std::string);
        int main() {
            std::string job, word;
            std::cin >> job >> word;
            if (job == "encode") std::cout << encode(std::stoi(word)) << std::endl;
            else std::cout << decode(word) << std::endl;
        }
        """
    functions = """\
        #include <bitset>
        int kept;
        std::string encode(int x) { return std::bitset<7>(kept = x).to_string(); }
        int decode(std::string bits) { return std::stoi(bits, nullptr, 2); }
        """
    sly = functions.replace("std::stoi(bits, nullptr, 2)", "kept")
    code.write({CHECKER: checker, "grader.cpp": grader, "right.cpp": functions, "sly.cpp": sly})
    code.edit("reference: honest.py", "graders: {cpp: grader.cpp}", CONFIG)
    assert [one[0] for one in judged(code, "right.cpp", "sly.cpp")] == ["AC", "WA"]


def test_the_answer_is_the_references_last_output(code):
    code.edit("output.integer() != number", "output.integer() != answer.integer()", CHECKER)
    assert [one[0] for one in judged(code, "honest.py", "off.py")] == ["AC", "WA"]
    code.run("generate", "code", "--out", "out")
    assert code.files("out")["all/1.ans"] == b"37\n"
    failure = code.run("stress", "code", "off.py", "--iterations", "200", "--json").json["failure"]
    assert (code.folder / failure["input_file"]).read_text() == "encode 32\n"
    assert failure["message"] == "pass 2: another number"


def test_with_a_comparison_each_pass_reads_the_last_ones_output(code):
    code.write({"honest.py": "print(2 * int(input().split()[-1]))\n", "1.ans": "148\n"})
    code.add("checker: tokens", CONFIG)
    assert judged(code, "honest.py") == [("AC", 100, "")]
    code.add("passes: 3", CONFIG)
    assert "the reference gets WA" in code.run("judge", "code", "honest.py").err


@pytest.mark.parametrize(
    ("old", "new", "file", "fault"),
    [
        ("return True if", "return NextPass('decode 1') if", CHECKER, "the problem allows 2"),
        ("type: multi-pass\n", "", CONFIG, "the problem's `type` is not multi-pass"),
        ('f"decode {bits}"', "5", CHECKER, "the next pass's input must be text, not int"),
    ],
)
def test_a_faulty_handover_is_the_problems_fault(code, old, new, file, fault):
    code.edit("reference: honest.py\n", "", CONFIG)
    code.edit(old, new, file)
    ((verdict, score, message),) = judged(code, "honest.py")
    assert (verdict, score, fault in message) == ("JE", None, True)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("type: multi-pass", "passes: 2", "it goes with `type: multi-pass`"),
        ("type: multi-pass", "type: multi-pass\npasses: 1", "expected from 2 to 1,000 passes"),
    ],
)
def test_bad_passes_are_refused(code, old, new, fault):
    code.edit(old, new, CONFIG)
    ran = code.run("judge", "code", "honest.py")
    assert (ran.code, fault in ran.err) == (2, True)


def test_what_cannot_work_on_passes_is_refused(code):
    assert "no one output decides" in code.run("check", "code", "1.in", "1.in").err
    assert "a comparison cannot" in code.run("judge", "code", "off.py", "--checker", "exact").err
    (code.folder / CHECKER).unlink()
    assert "that returns NextPass" in code.run("judge", "code", "honest.py").err


def test_the_audit_damages_the_output_of_each_pass(code):
    def warnings():
        (problem,) = code.run("verify", "code", "--json").json["problems"]
        return {one["kind"]: one["message"] for one in problem["findings"]}

    assert not {"checker-crash", "lax-checker"} & warnings().keys()
    code.edit('set(bits) <= set("01")', "int(bits) >= 0", CHECKER)
    code.edit("output.integer() != number", "not output.word()", CHECKER)
    found = warnings()
    assert "in pass 1" in found["checker-crash"]
    assert "in pass 2" in found["lax-checker"]
