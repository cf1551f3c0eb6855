"""Tasks in CMS's `task.yaml` layout."""

import shutil

import pytest

from tests.formats.packages import ECHO, RIGHT, judged, refusal, scores, surprises, wrong_on

SETTINGS = "name: twice\ntitle: Twice\ntime_limit: 10\nmemory_limit: 128\n"
STREAMS = "infile: ''\noutfile:\n"
GEN = "# n\n# ST: 30\n1\n2 # the second\n\n#ST:70\n#STNAME: large\n#COPY: three.txt\n4\n"
HALVES = """\
    import sys
    given, answer, output = (open(name).read() for name in sys.argv[1:])
    print(1.0 if output == answer else 0.5 if int(output) == int(answer) + 1 else 0.0)
    print("translate:partial", file=sys.stderr)
    """
MANAGER = """\
    import sys
    n = int(input())
    assert open("input.txt").read() == f"{n}\\n"
    replies, questions = open(sys.argv[1]), open(sys.argv[2], "w")
    print(n, file=questions, flush=True)
    print({str(2 * n): 1, str(2 * n + 1): 0.5}.get(replies.readline().strip(), 0))
    """
FUNCTION = "def twice(n): return 2 * n\n"


def write(space, more="", files=(), gen=GEN, streams=STREAMS, saved=(1, 2, 3, 4)):
    task = {"task.yaml": SETTINGS + streams + more, **({"gen/GEN": gen} if gen else {})}
    for index, n in enumerate(saved):
        task |= {f"input/input{index}.txt": f"{n}\n", f"output/output{index}.txt": f"{2 * n}\n"}
    space.write({f"t/{name}": text for name, text in (task | dict(files)).items()})


def stated(kind, parameters):
    return f"n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}\n"


@pytest.mark.parametrize(
    ("more", "gen", "expected"),
    [
        ("", GEN, 30 / 2 + 70),
        ("", "\ufeff" + GEN.replace("\n", " \r\n"), 85),
        ("score_type: Sum\n", GEN, 85),
        ("total_value: 40\n", "1\n2\n3\n4\n", 30),
        ("n_input: 4\n", None, 75),
        ("n_input: 2\n", None, 50),
        (stated("Sum", 5), GEN, 15),
        (stated("GroupMul", "[[40, 2], [60, 2]]"), GEN, 40 / 4 + 60),
        (stated("GroupMin", "[[40, 1], [60, 3]]"), None, 50),
        (stated("GroupMin", "[[40, '00[23]'], [60, '000|003']]"), GEN, 70),
        (stated("GroupMin", "[{max_score: 8, testcases: ['001', '002']}]"), GEN, 4),
    ],
)
def test_score_types(space, more, gen, expected):
    write(space, more, {"check/checker.py": HALVES}, gen)
    assert scores(space, "t", wrong_on(1, 2)) == [expected]


def test_a_product_is_kept_by_generate_and_is_0_after_a_failure(space):
    write(space, stated("GroupMul", "[[40, 2], [60, 2]]"), {"cor/correttore.py": HALVES})
    assert space.run("generate", "t", "--out", "g").code == 0
    fails = "n = int(input())\nprint(2 * n * (n != 3))\n"
    got = judged(space, "g", wrong_on(1, 2), fails, RIGHT)
    assert [(x["verdict"], x["score"]) for x in got] == [("PARTIAL", 70), ("WA", 40), ("AC", 100)]


def test_white_diff_keeps_lines_apart(space):
    write(space, files={"output/output0.txt": "a b\nc\n"}, gen=None, saved=[1])
    outputs = " a \t\v\f b\r\nc\n\n \n", "a b\nc", "a b c\n", "\na b\nc\n", "A b\nc\n"
    sources = [f"print(end={text!r})" for text in outputs]
    assert scores(space, "t", *sources) == [100, 100, 0, 0, 0]


def test_files_are_the_default_and_keys_may_be_italian(space):
    write(space, files={"task.yaml": "nome_breve: x\nnome: X\ntimeout: 9.5\nmemlimit: 99\n"})
    by_files = "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))"
    assert scores(space, shutil.make_archive("p", "zip", ".", "t"), by_files, RIGHT) == [100, 0]
    limits = space.run("generate", "t/task.yaml", "--out", "g", "--json").json["judging"]["limits"]
    assert (limits["time_ms"], limits["memory_bytes"]) == (9500, 99 << 20)


def test_missing_tests_are_generated_validated_by_subtask_and_answered(space):
    files = {
        "three.txt": "3\n",
        "gen/generatore.py": "import sys; print(sys.argv[1])",
        "gen/limiti.py": "MOST = {'1': 2, '2': 4}",
        "gen/valida.py": "import sys, limiti\n"
        "assert int(open(sys.argv[1]).read()) <= limiti.MOST[sys.argv[2]]",
        "sol/soluzione.py": RIGHT,
    }
    write(space, files=files, saved=())
    assert scores(space, "t", wrong_on(3), wrong_on(2)) == [30, 70]
    space.write({"t/gen/GEN": GEN.replace("2 #", "3 #")})
    ran = space.run("generate", "t", "--out", "g")
    assert ran.code == 3
    assert "invalid in the subtask 'subtask1'" in " ".join(ran.err.split())


def test_verify_holds_solutions_to_their_checks(space):
    files = {
        "sol/solution.py": wrong_on(4),
        "sol/any.py": ECHO,
        "sol/kept.py": "# @check-accepted: sub*\n# @check-zero: large\n" + wrong_on(3),
        "sol/broken.py": "# @check-wrong-answer: *\n" + wrong_on(3),
    }
    write(space, files=files)
    ran = space.run("verify", "t", "--json")
    assert (ran.code, surprises(ran)) == (1, {"solution.py", "broken.py"})


@pytest.mark.parametrize("module", ["twice", "solution"])
def test_a_python_grader_imports_the_task_by_its_name(space, module):
    grader = f"from {module} import twice\nprint(twice(int(input())))\n"
    write(space, files={"sol/grader.py": grader})
    space.write({"twice.py": FUNCTION})
    assert space.run("generate", "t", "--out", "g").code == 0
    assert scores(space, "g", FUNCTION) == [100]
    assert space.run("judge", "t", "twice.py").code == 0


@pytest.mark.slow
def test_a_c_grader_has_its_headers_and_eval(space):
    main = 'int main(void) { int n; scanf("%d", &n); printf("%d", twice(n)); }'
    grader = f'#include <stdio.h>\n#include "twice.h"\n{main}'
    write(space, files={"sol/grader.c": grader, "sol/twice.h": "int twice(int);"})
    guard = "#if defined EVAL && !defined ONLINE_JUDGE"
    space.write({"a.c": f"{guard}\nint twice(int n) {{ return 2 * n; }}\n#endif\n", "b.py": RIGHT})
    ran = space.run("judge", "t", "a.c", "b.py", "--json")
    assert [one["verdict"] for one in ran.json["submissions"]] == ["AC", "SKIPPED"]


def test_a_manager_scores_and_a_failed_solution_keeps_its_verdict(space):
    write(space, files={"check/manager.py": MANAGER}, streams="")
    assert space.run("generate", "t", "--out", "g").code == 0
    got = judged(space, "g", RIGHT, wrong_on(3), "print(0)", "", "print(0); exit(1)")
    expected = [("AC", 100), ("PARTIAL", 65), ("WA", 0), ("WA", 0), ("RE", 0)]
    assert [(one["verdict"], one["score"]) for one in got] == expected


def test_a_stub_may_talk_for_the_solution(space):
    stub = "import twice\nprint(twice.twice(int(input())))\n"
    write(space, "user_io: std_io\n", {"check/manager.py": MANAGER, "sol/stub.py": stub})
    assert scores(space, "t", FUNCTION) == [100]


TWO_WAY_MANAGER = """\
    import sys
    n = input()
    for number in range(2):
        with open(sys.argv[2 * number + 2], "w") as question:
            print(n, file=question)
        n = open(sys.argv[2 * number + 1]).read().strip()
    print(int(n == str(2 * int(open("input.txt").read()) + 1)))
    """
FIFO_STUB = """\
    import sys, twice
    print("this goes nowhere", flush=True)
    n = int(open(sys.argv[1]).read())
    print(twice.step(int(sys.argv[3]), n), file=open(sys.argv[2], "w"))
    """


def test_several_processes_open_their_fifos_and_share_nothing(space):
    files = {"check/manager.py": TWO_WAY_MANAGER, "sol/stub.py": FIFO_STUB}
    write(space, "num_processes: 2\n", files, gen=None, saved=[3])
    assert space.run("generate", "t", "--out", "g").code == 0
    honest = "def step(number, n): return n + 1 if number else 2 * n\n"
    sly = "def step(number, n): return open('x').read() if number else open('x', 'w').write('7')\n"
    got = judged(space, "g", honest, FUNCTION.replace("twice(", "step(_, "), sly)
    assert [(one["verdict"], one["score"]) for one in got] == [("AC", 100), ("WA", 0), ("RE", 0)]


@pytest.mark.slow
def test_processes_have_the_time_limit_together(space):
    write(space, "num_processes: 2\n", {"check/manager.py": TWO_WAY_MANAGER}, gen=None, saved=[3])
    spin = "import sys, time\nwhile time.process_time() < 0.6: pass\n"
    source = spin + "print(int(input()) + (1 if sys.argv[1] == '1' else 3))\n"
    for limit, verdict in (("1s", "TLE"), ("3s", "AC")):
        assert judged(space, "t", source, options=["--time-limit", limit])[0]["verdict"] == verdict


def test_a_manager_that_opens_no_fifo_is_at_fault(space):
    write(space, "num_processes: 2\n", {"check/manager.py": "exit(1)"}, gen=None, saved=[3])
    assert judged(space, "t", RIGHT)[0]["verdict"] == "JE"


def test_outputs_are_handed_in_under_the_names_that_cms_asks_for(space):
    write(space, "output_only: true\n")
    space.write({f"mine/output_00{n}.txt": f"{2 * n + 2}\n" for n in (0, 2, 3)})
    assert space.run("judge", "t", "mine", "--json").json["submissions"][0]["score"] == 70


ORIGINAL = "title: Twice\ntime_limit: 10\nmemory_limit: 128\n"
CASES = """\
    : GEN other gen/plus.py
    : GEN default gen/same.py N
    : VAL default gen/most.py
    : VAL named gen/most.py $INPUT $ST_NAME
    : CONSTRAINT 1 <= $N < 5

    : SUBTASK 12.5 very small  # the first
    :CONSTRAINT $N=1
    1
    : SUBTASK 37.5 middle
    : VAL named
    : STDEP verysmall
    : COPY gen/two.txt
    : RUN other '1 + 2'
    : SUBTASK 50
    : GEN other
    2+2
    """


def write_original(space, more="", cases=CASES):
    files = {
        "task.yaml.orig": ORIGINAL + more,
        "gen/cases.gen": cases,
        "gen/two.txt": "2\n",
        "gen/same.py": "import sys; print(sys.argv[1])",
        "gen/plus.py": "import sys; print(sum(map(int, sys.argv[1].split('+'))))",
        "gen/most.py": "import sys\n"
        "assert int(open(sys.argv[1]).read()) <= {'0': 1, 'middle': 3, '2': 4}[sys.argv[2]]",
        "sol/solution.py": RIGHT,
    }
    space.write({f"t/{name}": text for name, text in files.items()})


@pytest.mark.parametrize(
    ("more", "expected"), [("", [50, 62.5, 50]), ("score_type: sum\n", [75, 87.5, 50])]
)
def test_task_makers_own_files_need_no_build(space, more, expected):
    write_original(space, more)
    assert scores(space, "t", wrong_on(1), wrong_on(3), wrong_on(4)) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\n    1\n", "\n    2\n", "cases.gen:9: this test breaks $N = 1"),
        ("RUN other", "RUN othre", "other"),
        ("STDEP verysmall", "STDEP tiny", "tiny"),
        ("1 <= $N < 5", "$N", "1 <= $N <= 1000"),
        (": GEN other gen/plus.py", "7", "before the first `: SUBTASK`"),
        ("'1 + 2'", "'1", "a quote is not closed"),
    ],
)
def test_mistakes_in_cases_gen(space, old, new, cause):
    write_original(space, cases=CASES.replace(old, new))
    assert cause in refusal(space, "t")


def test_dependencies_are_followed_through_and_may_be_all(space):
    gen = "#ST: 1\n#STNAME: a\n#STDEP: b\n1\n#ST: 2\n#STNAME: b\n#STDEP: c\n2\n"
    gen += "#ST: 4\n#STNAME: c\n3\n#ST: 8\n#STDEP: *\n4\n"
    stale = "# tm-allow-delete\n" + SETTINGS
    write(space, files={"task.yaml.orig": ORIGINAL, "task.yaml": stale}, gen=gen)
    assert scores(space, "t", *map(wrong_on, (1, 2, 3, 4))) == [6, 4, 0, 7]


@pytest.mark.parametrize(
    ("more", "files", "cause"),
    [
        ("output_only_testcases: 0, 1\n", {}, "output-only tests"),
        ("task_type: TwoSteps\n", {}, "the task type TwoSteps"),
        ("", {"sol/manager.cpp": ""}, "a two-steps task"),
        ("", {"check/controller.py": ""}, "with a controller"),
        ("num_processes: 99\n", {"check/manager.py": ""}, "1 to 32 processes"),
        ("", {"check/check.py": ""}, "would compare outputs without this program"),
        ("", {"check/checker.py": "", "cor/correttore.py": ""}, "for the same job"),
        (stated("GroupThreshold", "[[100, 4, 1]]"), {}, "the score type GroupThreshold"),
        (stated("GroupMin", "[[100, '9']]"), {}, "subtask1 has no tests"),
        (stated("GroupMin", "[[100, '(']]"), {}, "bad pattern"),
        (stated("GroupMin", "[100]"), {}, "expected a subtask's points and its tests"),
        ("n_input: 3\n", {}, "gen/GEN lists 4 tests"),
        ("", {"gen/GEN": "0\n" + GEN}, "GEN:1: this test comes before"),
        ("", {"gen/GEN": "#ST: many\n1"}, "GEN:1: expected a number"),
        ("", {"gen/GEN": GEN + "#STDEP: x"}, "`STDEP` without"),
        ("", {"gen/GEN": GEN + "5"}, "there is no input/input4.txt"),
        ("", {"gen/GEN": GEN + "5", "gen/gen.toml": ""}, "does not run gen/gen.toml"),
        ("", {"gen/GEN": GEN + "5", "input/input4.txt": "5"}, "not saved with an answer"),
        ("", {"gen/GEN": GEN + "#COPY: ../x"}, "lies outside the package"),
    ],
)
def test_refusals(space, more, files, cause):
    write(space, more, files)
    assert cause in refusal(space, "t")


def test_a_task_without_its_settings_is_no_plain_folder(space):
    write(space, "n_input: 4\n", gen=None)
    shutil.move("t/task.yaml", "t.yaml")
    assert "has no task.yaml" in refusal(space, "t")


def test_what_is_left_out_is_named(space):
    write(space, stated("GroupMin", "[[100, 3]]") + "infil: x\n", {"input/input9.txt": "9\n"})
    warnings = " ".join(space.run("generate", "t", "--out", "g").err.split())
    for cause in ("infil: this key has no effect", "input/input9.txt", "003: they are in no"):
        assert cause in warnings


def test_a_contest_of_tasks(space):
    write(space, files={"sol/solution.py": RIGHT})
    space.write({"contest.yaml": "name: c\ntasks: [t]\n", "class/s1/twice.py": wrong_on(1)})
    assert space.run("grade", "contest.yaml", "class", "--json").json["students"][0]["total"] == 70
    assert space.run("verify", "contest.yaml").code == 0
    assert space.run("generate", "contest.yaml", "--out", "g").code == 0
    assert scores(space, "g/t", wrong_on(4)) == [30]
