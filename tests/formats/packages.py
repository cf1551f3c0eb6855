"""Small packages for a problem whose answer is twice its input, and ways to look at results."""

import stat
import zipfile

RIGHT = "print(2 * int(input()))\n"
ECHO = "print(input())\n"
KATTIS_VALIDATOR = """\
    import sys
    most = int(sys.argv[1]) if sys.argv[1:] else 100
    sys.exit(42 if 0 <= int(input()) <= most else "too large")
    """


def wrong_on(*numbers):
    return f"n = int(input())\nprint(2 * n + (n in {numbers}))\n"


def cases(folder, *numbers, answer=".ans"):
    """A test named after each number."""
    ends = {".in": 1, answer: 2}
    return {f"{folder}/{n}{end}": f"{times * n}\n" for n in numbers for end, times in ends.items()}


def judged(space, package, *sources, options=()):
    """The submissions for these source texts."""
    files = {f"mine/{index}.py": text for index, text in enumerate(sources)}
    space.write(files)
    ran = space.run("judge", package, *files, "--json", *options)
    assert "submissions" in ran.json, ran.json
    return ran.json["submissions"]


def scores(space, package, *sources):
    return [submission["score"] for submission in judged(space, package, *sources)]


def surprises(ran):
    """The names of the solutions that `verify` found not to be as labelled."""
    (problem,) = ran.json["problems"]
    return {
        one["source"].rpartition("/")[2] for one in problem["submissions"] if not one["as_expected"]
    }


def refusal(space, package):
    """The message of the usage error that loading the package gives."""
    ran = space.run("generate", package, "--out", "out")
    assert ran.code == 2, ran
    assert "Traceback" not in ran.err
    return " ".join(ran.err.split())


def write_zip(path, files, links=None):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        for name, target in (links or {}).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(entry, target)
