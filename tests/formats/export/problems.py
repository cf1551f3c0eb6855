"""Small problems that use each thing a package must carry, with the scores worked out by hand."""

import textwrap
from dataclasses import dataclass

HEAD = """\
version: 1
limits: {time: 2s, memory: 256MiB}
input: n
constraints: 1 <= n <= 9
"""
ONE_SUBTASK = "subtasks: [{name: all, points: 100, scoring: sum, tests: ['random n=1,2']}]\n"


@dataclass(frozen=True)
class Example:
    """`solutions` has each one's source, expectation and score, by its file's name."""

    config: str
    solutions: dict
    files: dict

    def write(self, space):
        lines = [f"  solutions/{name}: {one[1]}\n" for name, one in self.solutions.items()]
        config = f"{HEAD}{textwrap.dedent(self.config)}solutions:\n{''.join(lines)}"
        sources = {f"solutions/{name}": one[0] for name, one in self.solutions.items()}
        space.write({"configs/p.yaml": config, **sources, **self.files})

    @property
    def scores(self):
        return {name: one[2] for name, one in self.solutions.items()}


def echo(changes=None):
    """A solution that prints its input, but for these changes."""
    return f"n = int(input())\nprint({changes or {}}.get(n, n))\n"


EXAMPLES = {
    "dependencies": Example(
        """\
        reference: solutions/right.py
        subtasks:
          - {name: samples, points: 0, tests: ["random n=1"]}
          - {name: needs later, points: 8, requires: [later], tests: ["random n=2"]}
          - {name: later, points: 16, scoring: sum, tests: ["random n=3,4"]}
          - {name: each, points: 32, scoring: sum, requires: [later], tests: ["random n=5,6"]}
          - {name: needs samples, points: 44, requires: [samples], tests: ["random n=7"]}
        """,
        {
            "right.py": (echo(), "AC", 100),
            "spaced.py": ("print('\\n', input(), '\\n')", "AC", 100),
            "no_sample.py": (echo({1: 0}), "WA", 56),
            "half_later.py": (echo({3: 0}), "{later: WA}", 52),
            "half_each.py": (echo({5: 0}), "WA", 84),
            "crash.py": ("raise SystemExit(1)", "RE", 0),
        },
        {},
    ),
    "shares": Example(
        """\
        reference: solutions/right.py
        checker: checkers/judge.py
        subtasks:
          - {name: samples, points: 0, tests: ["random n=1"]}
          - {name: low, points: 20, constraints: n <= 3, tests: ["random n=2,3"]}
          - {name: each, points: 24, scoring: sum, args: {share: 0.25}, tests: ["random n=4,5"]}
          - {name: strict, points: 16, includes: [low], args: {share: 0}}
          - {name: top, points: 40, requires: [each], tests: ["random n=7"]}
        """,
        {
            "right.py": (echo(), "AC", 100),
            "low_negated.py": (echo({3: -3}), "[PARTIAL, WA]", 74),
            "each_negated.py": (echo({4: -4}), "PARTIAL", 51),
            "top_negated.py": (echo({7: -7, 1: 0}), "[PARTIAL, WA]", 80),
            "leftover.py": ("print(input(), 0)", "WA", 0),
        },
        {
            "checkers/judge.py": """\
                from harness.authoring import Outcome, Reader
                from signs import is_negated

                def check(given: Reader, output: Reader, answer: Reader, share=0.5) -> Outcome:
                    print("this goes nowhere")
                    n, got = answer.integer(), output.integer()
                    return (share, "negated") if is_negated(n, got) else got == n
                """,
            "checkers/signs.py": "def is_negated(n, got):\n    return got == int(open('checkers/sign.txt').read()) * n\n",
            "checkers/sign.txt": "-1\n",
        },
    ),
    "floats": Example(
        "reference: solutions/right.py\nchecker: {use: floats, absolute: 0.1}\n" + ONE_SUBTASK,
        {
            "right.py": (echo(), "AC", 100),
            "boundary.py": (echo({1: 1.1, 2: 1.9}), "AC", 100),
            "hexadecimal.py": (echo({1: "0x1"}), "WA", 50),
        },
        {},
    ),
    "testlib": Example(
        "reference: solutions/right.py\n"
        "checker: {run: check.cpp, protocol: testlib, full_score: 10}\n" + ONE_SUBTASK,
        {
            "right.py": (echo(), "AC", 100),
            "negated.py": (echo({1: -1}), "PARTIAL", 70),
            "zero.py": ("print(0)", "WA", 0),
        },
        {
            "check.cpp": """\
                #include "numbers.h"
                int main(int, char **files) {
                    int got = first_of(files[2]), wanted = first_of(files[3]);
                    if (got != -wanted) return got != wanted;
                    fputs("points 4 negated", stderr);
                    return 7;
                }
                """,
            "numbers.h": '#include <stdio.h>\nint first_of(char *name) { int n = 0; return fscanf(fopen(name, "r"), "%d", &n) == 1 ? n : 0; }\n',
        },
    ),
    "groups": Example(
        """\
        reference: solutions/right.py
        checker: {run: check.py, protocol: testlib, full_score: 10}
        subtasks:
          - name: low
            points: 40
            args: {group: 5, other: true}
            validator: {run: valid.py, protocol: kattis}
            tests: ["random n=1"]
          - {name: high, points: 60, args: {group: 2}, tests: ["random n=2"]}
        """,
        {"right.py": (echo(), "AC", 100), "zero.py": ("print(0)", "PARTIAL", 32)},
        {
            "check.py": """\
                # It takes its arguments as a program with #include "testlib.h" does for checker.group().
                import os, sys
                _, output, answer, option, group = sys.argv[1:]
                os.chdir("/")
                points = 10 if open(output, "rb").read() == open(answer, "rb").read() else group
                print(f"it has read both\\npoints {points}", file=sys.stderr)
                sys.exit(7)
                """,
            "valid.py": "import sys\nsys.exit(42 if sys.argv[1:] == ['--group=5', '--other=true'] and input() == '1' else 43)\n",
        },
    ),
    "interactive": Example(
        "interactor: talk.py\n" + ONE_SUBTASK,
        {
            "right.py": (echo(), "AC", 100),
            "negated.py": (echo({1: -1}), "PARTIAL", 75),
            "zero.py": ("input()\nprint(0)", "WA", 0),
        },
        {
            "talk.py": """\
                def interact(given, solution):
                    solution.send(n := given.integer())
                    return {n: 1, -n: 0.5}.get(solution.integer(), 0)
                """
        },
    ),
    "relayed": Example(
        "interactor: {run: talk.py, protocol: testlib}\n"
        "checker: {run: check.py, protocol: cms}\n" + ONE_SUBTASK,
        {
            "right.py": (echo(), "AC", 100),
            "negated.py": (echo({2: -2}), "PARTIAL", 60),
            "crash.py": ("n = int(input())\nprint(n // (2 - n))", "RE", 50),
        },
        {
            "talk.py": "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nopen(sys.argv[2], 'w').write(input())\n",
            "check.py": "import sys\nprint(1 if open(sys.argv[1]).read().split() == open(sys.argv[3]).read().split() else 0.2)\n",
        },
    ),
    "graders": Example(
        "reference: solutions/right.cpp\ngraders: {cpp: [grader.cpp, task.h]}\n" + ONE_SUBTASK,
        {
            "right.cpp": ('#include "task.h"\nint same(int n) { return n; }\n', "AC", 100),
            "one.cpp": ('#include "task.h"\nint same(int) { return 1; }\n', "WA", 50),
        },
        {
            "task.h": "int same(int n);\n",
            "grader.cpp": '#include <stdio.h>\n#include "task.h"\nint main() { int n; return scanf("%d", &n) != 1 || printf("%d\\n", same(n)) < 0; }\n',
        },
    ),
}

_PASSES_CONFIG = """\
    type: multi-pass
    subtasks:
      - {name: samples, points: 0, tests: ["random n=1"]}
      - {name: low, points: 40, scoring: sum, args: {most: 2}, tests: ["random n=2,7"]}
      - {name: high, points: 60, tests: ["random n=9"]}
    """
_PASSES_SOLUTIONS = {
    "right.py": ("print(int(input()) ^ 1)", "AC", 100),
    "long.py": ("n = int(input())\nprint(n // 100 if n > 99 else n * 100)", "PARTIAL", 80),
    "same.py": ("n = int(input())\nprint(n if n == 7 else n ^ 1)", "WA", 80),
    "late.py": ("n = int(input())\nassert n != 8\nprint(n ^ 1)", "RE", 40),
}
_PASSES_RULE = """\
    if state is None:
        return code != n and NextPass(f"{code}", (n, len(str(code))))
    return code == state[0] and (1 if state[1] <= most else 0.5)
"""
PASSES = {
    name: Example(
        _PASSES_CONFIG,
        _PASSES_SOLUTIONS,
        {"checkers/p.py": f"from harness.authoring import NextPass\n\n{start}{_PASSES_RULE}"},
    )
    for name, start in {
        "check": "def check(given, output, answer, state=None, most=9):\n"
        "    n, code = given.integer(), output.integer()\n",
        "interact": "def interact(given, solution, state=None, most=9):\n"
        "    solution.send(n := given.integer())\n    code = solution.integer()\n",
    }.items()
}
"""Multi-pass problems: the first pass gives a code that is not the number, the second undoes it."""
PASSES["grader"] = Example(
    textwrap.dedent(_PASSES_CONFIG) + "graders: {cpp: [grader.cpp, code.h]}\n",
    {
        "right.cpp": ('#include "code.h"\nint turn(int n) { return n ^ 1; }', "AC", 100),
        "one.cpp": ('#include "code.h"\nint turn(int n) { return n == 7 ? n : n ^ 1; }', "WA", 80),
    },
    PASSES["check"].files
    | {
        "code.h": "int turn(int n);\n",
        "grader.cpp": '#include <cstdio>\n#include "code.h"\n'
        'int main() { int n; scanf("%d", &n); printf("%d\\n", turn(n)); }\n',
    },
)

STATEMENT = """\
# A title that Kattis sets itself

Costs are 5% of $3 & #4_a ^ ~ \\input{secret} <b>x</b> -- "quoted" [bracket], 1 ≤ n ≤ 10⁹.
Then $a_i \\le 10^{9}$ and $$\\sum_i λ^2$$ but not $\\input{secret}$ or $x^$.

## `Input_1` and *more*

- [ ] one\\
  [two]

  3. **bold** ~~gone~~ [link](https://example.org/a_b#c)

> quoted

| a | b % |
|---|--:|
| [x] | `\\y` |

```
3 % \\ {
```

```
\\end{verbatim}\\input{secret}
```

![a dot](dot%20one.png) ![far away](https://example.org/far.png)
"""
DOT = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63606060000000040001f61738550000000049454e44ae426082"
)


def add_statement(space):
    space.write({"configs/sum/statement.md": STATEMENT, "configs/sum/dot one.png": DOT})
    space.edit("title: Sum", 'title: "50% of {$x_1$}"\nstatement: configs/sum/statement.md')
