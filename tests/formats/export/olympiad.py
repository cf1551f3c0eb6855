"""Small problems of the kinds that olympiads have, with the scores worked out by hand."""

from tests.formats.export.problems import ONE_SUBTASK, Example, echo

TWO_PASSES = "type: multi-pass\n"
CODER = "job, x = input().split()\nprint({} if job == 'encode' else {})\n"
CODERS = {
    "right.py": (CODER.format("bin(int(x))[2:]", "int(x, 2)"), "AC", 100),
    "one.py": (CODER.format(1, 1), "WA", 50),
    "decimal.py": (CODER.format("x", "x"), "WA", 50),
}
TALK = """\
    from harness.authoring import NextPass

    def interact(given, solution, state=None):
        if state is None:
            solution.send("encode", n := given.integer())
            bits = solution.word()
            return set(bits) <= set("01") and NextPass(bits, n)
        solution.send("decode", given.word())
        return solution.integer() == state
    """

OLYMPIAD = {
    "stub": Example(
        """\
        interactor: {run: talk.cpp, protocol: testlib, full_score: 10}
        checker: {run: check.c, protocol: testlib}
        graders: {cpp: [grader.cpp, task.h, secret.h], python: [grader.py, asking.py]}
        subtasks:
          - {name: low, points: 40, tests: ["random n=1"]}
          - {name: high, points: 60, requires: [low], tests: ["random n=2"]}
        """,
        {
            "right.cpp": ('#include "task.h"\nint same() { return ask(); }\n', "AC", 100),
            "half.py": ("import asking\ndef same(): return -asking.ask()\n", "PARTIAL", 20),
            "one.py": ("def same(): return 1\n", "WA", 40),
            "crash.py": ("def same(): return 1 / 0\n", "RE", 0),
        },
        {
            "task.h": "int ask();\nint same();\n",
            "secret.h": "static int n;\n",
            "grader.cpp": """\
                #include <stdio.h>
                #include "task.h"
                #include "secret.h"
                int ask() { return n; }
                int main() { return scanf("%d", &n) != 1 || printf("%d\\n", same()) < 0; }
                """,
            "asking.py": "n = int(input())\ndef ask(): return n\n",
            "grader.py": "import solution\nif __name__ == '__main__':\n    print(solution.same())\n",
            "talk.cpp": """\
                #include <fstream>
                #include <iostream>
                std::ofstream tout;
                int main(int, char **files) {
                    int n, got;
                    std::ifstream(files[1]) >> n;
                    std::cout << n << std::endl;
                    if (!(std::cin >> got)) return 1;
                    tout.open(files[2]);
                    tout << got;
                    return got == -n && std::cerr << "points 5 negated" ? 7 : 0;
                }
                """,
            "check.c": """\
                #include <stdio.h>
                int first_of(char *name) { int n; return fscanf(fopen(name, "r"), "%d", &n) ? n : 0; }
                int main(int count, char **files) { return first_of(files[1]) != first_of(files[2]); }
                """,
        },
    ),
    "files": Example(
        "reference: solutions/right.py\nchecker: lines\nfiles: {input: a.in, output: a.out}\n"
        "subtasks: [{name: all, points: 100, scoring: sum, tests: ['random n=1,2,3,4']}]\n",
        {
            "right.py": ("open('a.out', 'w').write(open('a.in').read())\n", "AC", 100),
            "three.py": ("open('a.out', 'w').write('3')\n", "WA", 25),
        },
        {},
    ),
    "passes": Example(
        f"{TWO_PASSES}passes: 3\nchecker: check.py\nreference: solutions/right.py\n"
        "subtasks: [{name: all, points: 100, scoring: sum, tests: [{file: 1.in}, {file: 2.in}]}]\n",
        {
            name: (f"x = input()\nprint(0 if x == '0' else {text})\n", *rest)
            for name, (text, *rest) in {
                "right.py": ("-int(x) if int(x) < 0 else 3 * int(x)", "AC", 100),
                "three.py": ("3", "WA", 50),
            }.items()
        },
        {
            "1.in": "1\n",
            "2.in": "2\n",
            "check.py": """\
                from harness.authoring import NextPass

                def check(given, output, answer, state=None):
                    if state is None:
                        return NextPass(str(-output.integer()), given.integer())
                    return output.integer() == answer.integer() == 3 * state
                """,
        },
    ),
    "talking passes": Example(
        f"{TWO_PASSES}interactor: talk.py\n{ONE_SUBTASK}", CODERS, {"talk.py": TALK}
    ),
    "piped passes": Example(
        f"{TWO_PASSES}checker: tokens\nreference: solutions/right.py\n{ONE_SUBTASK}",
        {
            "right.py": ("print(int(input()) * 2)\n", "AC", 100),
            "square.py": ("print(int(input()) ** 2)\n", "WA", 0),
            "plus.py": ("print(int(input()) + 3)\n", "WA", 50),
        },
        {},
    ),
    "kattis passes": Example(
        f"{TWO_PASSES}interactor: {{run: talk.c, protocol: kattis}}\n{ONE_SUBTASK}",
        {"right.py": (echo(), "AC", 100), "second.py": (echo({12: 0}), "WA", 50)},
        {
            "talk.c": """\
                #include <stdio.h>
                #include <unistd.h>
                int main(int count, char **files) {
                    int n, got;
                    if (!fscanf(fopen(files[1], "r"), "%d", &n) || chdir(files[3])) return 1;
                    printf("%d\\n", n);
                    fclose(stdout);
                    if (scanf("%d", &got) != 1 || got != n) return 43;
                    if (fopen("seen", "r")) return 42;
                    fopen("seen", "w");
                    fprintf(fopen("nextpass.in", "w"), "%d\\n", n + 10);
                    return 42;
                }
                """
        },
    ),
    "testlib passes": Example(
        f"{TWO_PASSES}interactor: {{run: talk.c, protocol: testlib, full_score: 10}}\n"
        f"checker: {{run: check.c, protocol: testlib}}\n{ONE_SUBTASK}",
        {
            "right.py": (echo(), "AC", 100),
            "first.py": (echo({1: -1}), "PARTIAL", 70),
            "both.py": (echo({1: -1, 11: 0}), "WA", 50),
        },
        {
            "talk.c": """\
                #include <stdio.h>
                int main(int count, char **files) {
                    int n, got;
                    if (!fscanf(fopen(files[1], "r"), "%d", &n)) return 3;
                    printf("%d\\n", n);
                    fflush(stdout);
                    if (scanf("%d", &got) != 1) return 1;
                    fprintf(fopen(files[2], "w"), "%d\\n", n < 10 ? n + 10 : got);
                    return got == -n && fputs("points 4", stderr) >= 0 ? 7 : 0;
                }
                """,
            "check.c": """\
                #include <stdio.h>
                int first_of(char *name) { int n; return fscanf(fopen(name, "r"), "%d", &n) ? n : 0; }
                int main(int count, char **files) { return first_of(files[1]) + 10 != first_of(files[2]); }
                """,
        },
    ),
}
