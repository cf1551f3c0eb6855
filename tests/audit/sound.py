"""The files of a sound problem, and ways to look at what `verify` finds in it."""

from tests.support import Space

CONFIG = "configs/sum.yaml"
DESCRIPTION = "input: |\n  n\n  a[n]\nconstraints: |\n  1 <= n <= 50\n  0 <= a <= 100\n"
SOUND = {
    CONFIG: "version: 1\nlimits: {time: 5s, memory: 256MiB}\n"
    + DESCRIPTION
    + """\
reference: solutions/sum/right.py
subtasks:
  - name: small
    points: 30
    constraints: n <= 3
    tests:
      - random n=min a=min
      - random n=max a=max
  - name: full
    points: 70
    includes: [small]
    tests:
      - noise n=max count=2
""",
    "generators/sum.py": """\
        def noise(rng, n):
            values = [rng.integer(1, 99) for _ in range(n)]
            return f"{n}\\n{' '.join(map(str, values))}\\n"
        """,
    "solutions/sum/right.py": "input()\nprint(sum(map(int, input().split())))\n",
}


def audited(space, *options):
    ran = space.run("verify", "-j1", "--json", *options)
    assert ran.code == 0, ran.err
    (problem,) = ran.json["problems"]
    assert problem["audit"]["undone"] == []
    return problem


def findings(space, *options):
    return audited(space, *options)["findings"]


def only(space, kind, *options):
    found = findings(space, *options)
    assert [one["kind"] for one in found] == [kind]
    assert found[0]["advice"]
    return found[0]


def variants(space, change, cases):
    """The findings in a changed copy of the problem for each case. One command is quicker."""
    copies = [Space(space.folder / str(index), None) for index in range(len(cases))]
    for copy, case in zip(copies, cases, strict=True):
        copy.write(SOUND)
        change(copy, *case)
    ran = space.run("verify", "-j1", "--json", *(copy.folder / CONFIG for copy in copies))
    assert ran.code == 0, ran.err
    assert not any(one["audit"]["undone"] for one in ran.json["problems"])
    return [one["findings"] for one in ran.json["problems"]]


def written_at(space, finding):
    """The line that a finding points to."""
    return (space.folder / finding["file"]).read_text().splitlines()[finding["line"] - 1].strip()


def without_description(space):
    space.edit(DESCRIPTION, "")
    space.edit("    constraints: n <= 3\n", "")
    space.edit("random n=min a=min", "noise n=1")
    space.edit("random n=max a=max", "noise n=3")
    space.edit("n=max", "n=50")
