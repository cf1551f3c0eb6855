"""`harness statement`, and the statements of exports."""

import re
import sys
import zipfile
from html import unescape
from pathlib import Path

import pypdf
import pytest
import typst
from click.shell_completion import ShellComplete

from harness.cli.commands import harness
from harness.model.errors import Place
from harness.statement.formulas import read_formula
from harness.statement.markdown import plain_text, read_markdown
from tests.formats.export.problems import DOT

CONFIG = """\
version: 1
title: Adding up
statement: text/en.md
limits: {time: 1500ms, memory: 64MiB}
input: a b
constraints: 1 <= a, b <= 4321
reference: sum.py
subtasks:
  - {name: samples, points: 0, tests: [{file: 1.in}]}
  - {name: small, points: 40, constraints: a <= 987, tests: [{file: 2.in}]}
  - {name: full, points: 60, includes: [samples, small], requires: small, tests: [{file: 2.in}]}
"""
CASES = r"$$f(x) = \begin{cases} 1 & \text{if $x$ is odd} \\ 2 & x \lt 0 \end{cases}$$"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" width="9" height="9">{}</svg>'


@pytest.fixture
def add(space):
    space.write(
        {
            "add.yaml": CONFIG,
            "sum.py": "print(sum(map(int, input().split())))\n",
            "1.in": "111 222\n",
            "2.in": "555 666\n",
            "text/en.md": "Add $a$ and $b$.\n",
        }
    )
    return space


def make(space, out, *words, text=None, problem="add.yaml"):
    if text is not None:
        space.write({"text/en.md": text})
    return space.run("statement", problem, "--out", out, *words)


def pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def shown(space, out="s.html", *words, **given):
    """The words that a reader sees."""
    ran = make(space, out, *words, **given)
    assert ran.code == 0, ran.err
    if out.endswith(".pdf"):
        return " ".join(pages(out))
    body = Path(out).read_text().partition("</style>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


both = pytest.mark.parametrize("out", ["s.html", "s.pdf"])


@both
def test_the_config_gives_limits_constraints_subtasks_and_samples(add, out):
    text = shown(add, out)
    for piece in (
        "Adding up",
        "1.5 s",
        "64 MiB",
        "4321",
        "987",
        "111 222",
        "333",
        "full 60 None small small",
    ):
        assert piece in text
    assert "555" not in text


@pytest.mark.parametrize(
    "change", [("name: samples, points: 0", "name: samples, points: 1"), ("samples", "first")]
)
def test_a_test_that_is_no_sample_is_never_shown(add, change):
    add.write({"add.yaml": CONFIG.replace(*change)})
    assert "111" not in shown(add)
    assert "no test is shown as a sample" in make(add, "s.html").err


def test_the_parts_go_among_the_authors_sections(add):
    text = "# Other\n\n### Note\n\nEarly\n\n### Output\n\nOut\n\n### Scoring\n\nOwn\n\n### Notes\n\nLate\n"
    order = (
        "Adding up .*Early .*Out Constraints .*4321 Scoring Own Subtask .* Sample .*333 Notes Late$"
    )
    assert re.match(order, shown(add, text=text))
    assert re.search("Examples .*333 Why$", shown(add, text="## Examples\n\nWhy\n"))
    assert (
        "en.md:3: the config gives the samples"
        in make(add, "s.html", text="## Sample\n\n```\n1\n```\n").err
    )


@both
def test_formulas_as_setters_write_them(add, out):
    text = rf"""
$$$10^9+7$$$ \(x\) $ n \le 5 $ $200\,000 \pmod{{m}}$ $50% + 71$ $\texttt{{A_B}}$ for $5 or $6

{CASES}

$$
\sum_{{\substack{{i \\ j}}}} \left\lfloor \frac{{a}}{{b}} \right\rfloor \binom nk \sqrt[3]{{\hat x}}
- \begin{{pmatrix}} 1 & 2 \\ 3 \end{{pmatrix}} \underbrace{{\color{{red}} \boxed{{z}}}}_n
$$

\begin{{align*}} a &= \max_i b \\ &= \begin{{array}}{{l|r}} 8 & 9 \\ \hline 7 \end{{array}} \end{{align*}}

| x | y |
|---|---|
| $|s|$ | kept |
"""
    seen = shown(add, out, text=text)
    assert "\\" not in seen and seen.count("$") == 2
    assert all(piece in seen for piece in ("is odd", "71", "for $5 or $6", "kept"))


def read(text):
    faults = []
    passage = read_markdown(text, Path(), Place("s.md"), faults)
    return passage, list(map(str, faults))


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Bob has $10. It costs 5$ or 6$, then 7$.", []),
        ("It costs $5 ($x$ in all), or 5 $ and 6 $.", ["x"]),
        (r"$1 <= ai <= 9$, 10$^9$, $2 n$, $`x`$", ["1 <= ai <= 9", "^9", "2 n", "x"]),
        (r"$ \mathrm{query}_1 $ and 整数$ dp_i $が", [r"\mathrm{query}_1", "dp_i"]),
    ],
)
def test_prices_and_formulas_are_told_apart(text, formulas):
    assert [one.meta["formula"].latex for one in read(text)[0].spans("math")] == formulas


@pytest.mark.parametrize(
    ("written", "latex"),
    [
        (r"\color{red}{1}, 2", r"\textcolor{red}{1}, 2"),
        (r"\texttt{a\underline{b}_}", r"\texttt{a}\underline{\texttt{b}}\texttt{\_}"),
        (r"\text{if $a_{i}$ or \(b\).}", r"\text{if }a_{i}\text{ or }b\text{.}"),
        (r"\begin{cases}a\\[4pt]b\end{cases}", r"\begin{cases}a\\b\end{cases}"),
        (r"\texttt{\^{}}", r"\texttt{\textasciicircum }"),
    ],
)
def test_formulas_that_other_sites_take(written, latex):
    assert read_formula(written, is_display=False).latex == latex


def test_the_stars_of_a_product_are_no_emphasis():
    passage, _ = read("2*10^5 and **n*(m+1)*k** in the *i*th")
    assert plain_text(passage.tokens[1]) == "2*10^5 and n*(m+1)*k in the ith"


def test_a_table_loses_nothing_at_a_bar():
    passage, faults = read("| $|s|$ | b |\n|-|-|\n| `a|b` | c |\n| x|y | z |\n")
    cells = [plain_text(one) for one in passage.tokens if one.type == "inline"]
    assert cells[:4] == ["|s|", "b", "a|b", "c"]
    assert len(faults) == 1 and faults[0].startswith("s.md:4: this row has more cells")


def test_markup_that_is_shown_as_text_is_named(add):
    assert "en.md:2: <img is shown as" in make(add, "s.html", text="`<br>`\n<img src=a>").err


def test_the_samples_follow_the_output_and_precede_their_explanation(add):
    text = "## Example\n\nStory\n\n## Output\n\n## Explanation for sample 1\n\nWhy\n"
    assert re.search("Example Story Output .*333 Explanation for", shown(add, text=text))
    text = "## Sample Input 1\n\n```\n1\n```\n"
    assert "is this a copy?" in make(add, "s.html", text=text).err


@both
def test_text_stays_text(add, out):
    trap = '#read("1.in") <script>x</script> \\input{x} "); panic("'
    add.edit("Adding up", f"'{trap}'", "add.yaml")
    add.write(
        {
            "add.yaml": Path("add.yaml").read_text().replace("small", "a_b_c"),
            "sum.py": f"print({trap!r}[:30])",
        }
    )
    text = shown(
        add,
        out,
        text=f"{trap} [a](javascript:x) [b](file:///etc) [c](1.in) <!-- private -->\n$\\text{{<i>}}$",
    )
    assert text.count('#read("1.in")') == 3 and "private" not in text and "a_b_c" in text
    assert not re.search(
        rb"<script|<i>|href=" if "html" in out else b"/URI", Path(out).read_bytes()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r"$\input{2.in}$", r"\input is no command"),
        (r"$\def\a{b}$", "can define nothing"),
        (r"$\frac{1}{$", "the formula"),
        (r"$$\frac 12", "does not end"),
        ("$" + r"\sqrt{" * 50 + "x" + "}" * 50 + "$", "nested too deeply"),
        ("![](../dot.png)", "must lie in the statement's folder"),
        ("![](link.png)", "must lie in the statement's folder"),
        ("![](HERE/text/dot.png)", "must lie in the statement's folder"),
        ("![](https://example.org/a.png)", "nothing is fetched"),
        ("![](absent one.png)", "no such file"),
        ("![](en.md)", "not a PNG, JPEG or SVG"),
        ("![](script.svg)", "no script"),
        ("![](handler.svg)", "no script"),
        ("![](image.svg)", "no other file"),
        ("![](style.svg)", "no other file"),
        ("![](cut.png)", "cannot be set as a PDF"),
        ("\U000f1234", "no font on this machine has"),
    ],
    ids=range(17),
)
def test_what_cannot_be_shown_is_refused_at_its_line(add, line, cause):
    drawings = {
        "script": "<script>1</script>",
        "handler": '<g onload="1"/>',
        "image": '<image x:href="../dot.png"/>',
        "style": "<style>g { fill: url( '../a.svg#b') }</style>",
    }
    add.write({f"text/{name}.svg": SVG.format(inside) for name, inside in drawings.items()})
    add.write({"dot.png": DOT, "text/dot.png": DOT, "text/cut.png": DOT[:20], "s.pdf": "old"})
    Path("text/link.png").symlink_to("../dot.png")
    ran = make(
        add, "s.pdf", text=f"One\n\nThree $x +\ny$\n{line.replace('HERE', str(add.folder))}\n"
    )
    assert ran.code == 2 and "text/en.md:5: " in ran.err and cause in ran.err
    assert Path("s.pdf").read_text() == "old"


def test_pictures_are_in_the_file(add):
    add.write(
        {"text/a dot.PNG": DOT, "text/sub/box.svg": SVG.format('<g id="a"/><use x:href="#a"/>')}
    )
    assert "width" not in shown(add, text="![a](a dot.PNG){width=40%} ![b](sub/box.svg)")
    page = Path("s.html").read_text()
    assert (
        re.findall(r'src="data:image/(.*?);', page) == ["png", "svg+xml"] and "width: 40%" in page
    )
    shown(add, "s.pdf")
    assert len(pypdf.PdfReader("s.pdf").pages[0].images) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(add, encoding):
    text = "# T\n\nÅ $$a\n+ b$$\n\n## Notes\nEnd"
    assert shown(add, text=text) == shown(add, text=text.replace("\n", "\r\n").encode(encoding))


def test_a_long_sample_stays_on_the_page(add):
    add.write({"sum.py": "print('7' * 500, *range(300), sep='\\n')"})
    text = shown(add, "s.pdf")
    assert "299" in text and len(pages("s.pdf")) > 5
    lines = pypdf.PdfReader("s.pdf").pages[0].extract_text().split("\n")
    assert 50 < max(line.count("7") for line in lines) < 100


def test_translations(add):
    add.edit(
        "text/en.md", "{en: text/en.md, sv: text/sv.md, eo: text/eo.md, he: text/he.md}", "add.yaml"
    )
    add.write(
        {
            "text/sv.md": "# Summan\n\nAddera.\n",
            "text/eo.md": "---\nwords: {time: Tempolimo}\n---\nAdiciu.\n",
            "text/he.md": "חברו את המספרים $a$ `b`\n",
        }
    )
    assert "Add a" in shown(add)
    assert re.match(
        "Summan Tidsgräns.* Begränsningar .* Indata", shown(add, "s.pdf", "--language", "sv")
    )
    assert re.match("Adding up Tempolimo.* Memory limit", shown(add, "s.html", "--language", "eo"))
    assert "no words in 'eo' for" in make(add, "s.html", "--language", "eo").err
    shown(add, "s.html", "--language", "he")
    assert 'lang="he" dir="rtl"' in Path("s.html").read_text()
    ran = make(add, "other.html", "--language", "de")
    assert ran.code == 2 and "no statement in 'de'" in ran.err and not Path("other.html").exists()


def test_a_lone_statement_is_in_the_language_of_its_headings(add):
    assert "Ограничения" in shown(add, "s.pdf", text="## Входные данные\n\n## Выходные данные\n")


def test_other_scripts_take_the_systems_fonts(add):
    if "Noto Serif Thai" not in typst.Fonts().families():
        pytest.skip("the Noto fonts are not installed")
    shown(add, "s.pdf", text="ไทย हिन्दी العربية\n")
    assert {b"NotoSerifThai", b"NotoSerifDevanagari", b"NotoNaskhArabic"} <= set(
        re.findall(rb"Noto[A-Za-z]+", Path("s.pdf").read_bytes())
    )


def test_a_booklet(add):
    shown(add, "text/ready.pdf", text="Done before.")
    add.write(
        {
            "text/en.md": "Fresh.",
            "ready.yaml": CONFIG.replace("en.md", "ready.pdf").replace("Adding up", "Ready"),
            "round.yaml": "title: Spring\nproblems:\n  A: {problem: add.yaml, points: 50, time_limit: 3s}\n  B: ready.yaml\n",
        }
    )
    ran = make(add, "b.pdf", "--json", problem="round.yaml")
    assert [one["label"] for one in ran.json["problems"]] == ["A", "B"]
    contents, first, second = pages("b.pdf")
    assert re.match(r"Spring A\. Adding up[ .]*2 B\. Ready[ .]*3", contents)
    assert all(piece in first for piece in ("Fresh.", "3 s", "full 30", "2 / 3"))
    assert "Done before." in second
    assert "ready PDF cannot become HTML" in make(add, "b.html", problem="round.yaml").err
    assert make(add, "copy.pdf", problem="ready.yaml").code == 0
    assert Path("copy.pdf").read_bytes() == Path("text/ready.pdf").read_bytes()
    assert "made from this file" in make(add, "text/ready.pdf", problem="round.yaml").err


def test_an_interactive_problem_shows_a_dialogue_and_not_the_secret(add):
    add.write(
        {
            "checkers/add.py": "def interact(given, solution):\n    solution.send(70)\n    return solution.integer() == 71\n",
            "sum.py": "print(int(input()) + 1)\n",
        }
    )
    text = shown(add)
    assert text.endswith("Judge Your program 70 71") and "111" not in text
    add.write({"1.interaction": "<5\r\n>? 6\r\n---\r\n<8\r\n"})
    assert re.search(
        r"Run 1 Judge Your program 5 \? 6 Run 2 Judge Your program 8", shown(add, "s.pdf")
    )


def test_files_and_task_types(add):
    add.write({"1.ans": "333\n"})
    add.write({"add.yaml": CONFIG.replace("reference: sum.py", "files: {input: a.in}")})
    assert re.search("Input: a.in .* a.in Output 111 222", shown(add))
    add.write({"add.yaml": CONFIG + "type: output-only\n"})
    text = shown(add)
    assert "an output file for each input" in text and "Time limit" not in text
    add.write({"add.yaml": CONFIG + "type: multi-pass\nchecker: tokens\n"})
    assert re.search(
        "each test: 2 .*Run 1 Input Output 111 222 333 Run 2 Input Output 333 333", shown(add)
    )


def export(space, judge, out="out"):
    ran = space.run("export", "add.yaml", "--format", judge, "--out", out, "--json")
    assert ran.code == 0, ran.err
    return ran.json["warnings"]


def test_exports_carry_each_translation_with_its_formulas_and_pdf(add):
    add.edit("text/en.md", "{en: text/en.md, sv: text/sv.md}", "add.yaml")
    add.write({"text/en.md": f"{CASES} $x$\n", "text/sv.md": "Addera.\n"})
    export(add, "kattis")
    tex = Path("out/problem_statement/problem.en.tex").read_text()
    assert r"\[f(x) = \begin{cases} 1 & \text{if }x\text{ is odd} \\ 2 & x < 0 \end{cases}\]" in tex
    assert r"\le 4321" in tex and r"small & 40 & \(a \le 987\)" in tex and "111" not in tex
    assert "Begränsningar" in Path("out/problem_statement/problem.sv.tex").read_text()
    assert "111 222" in pages("out/problem_statement/problem.sv.pdf")[0]
    export(add, "kattis", "again")
    assert add.files("again/problem_statement") == add.files("out/problem_statement")
    export(add, "dmoj", "dmoj")
    assert sorted(add.files("dmoj/statement")) == [
        f"statement.{x}" for x in ("md", "pdf", "sv.md", "sv.pdf")
    ]
    text = Path("dmoj/statement/statement.md").read_text()
    assert all(piece in text for piece in (r"$$f(x) = \begin{cases}", "~x~", "4321", "111 222"))


def test_dmojs_markdown_has_text_as_text_and_each_picture(add):
    add.write({"text/a.png": DOT, "text/b/a.png": DOT + b"2"})
    text = "<b>~5 <!-- private --> `$n$` $n$\n\n![](a.png) ![](b/a.png)\n\n|x|\n|-|\n|$|s|$|\n"
    add.write({"text/en.md": text + "\n> 1. a\n>    - *b*\n"})
    export(add, "dmoj")
    files = add.files("out/statement")
    assert Path("out/statement/statement.md").read_text().split("\n\n")[1:5] == [
        "&#60;b&#62;<span>&#126;</span>5  `$n$` ~n~",
        "![](1-a.png) ![](2-a.png)",
        "| x |\n| --- |\n| ~\\|s\\|~ |",
        "> 1. a\n> \n>    - *b*",
    ]
    assert files["1-a.png"] != files["2-a.png"]


def test_kattis_gets_drawings_and_colours_and_shows_what_is_missing(add):
    text = r"![](d.svg) ![](gone.png) $\color{teal}{\mathscr A}$"
    add.write({"text/d.svg": SVG.format(""), "text/en.md": text})
    export(add, "kattis")
    tex = Path("out/problem_statement/problem.en.tex").read_text()
    assert "{1-d.pdf}" in tex and len(pages("out/problem_statement/1-d.pdf")) == 1
    assert r"\textcolor[rgb]{0.00,0.50,0.50}{\mathcal A}" in tex
    assert "gone.png" in tex and "gone.png" in pages("out/problem_statement/problem.en.pdf")[0]


def test_kattis_gets_no_command_that_its_latex_lacks(add):
    add.write({"text/en.md": r"$a \rArr \tg b \subset c$ and $\cancel{x}$"})
    assert any(r"LaTeX lacks \cancel" in one for one in export(add, "kattis"))
    tex = Path("out/problem_statement/problem.en.tex").read_text()
    assert r"\(a \Rightarrow  \operatorname{tg} b \subset c\)" in tex and r"\cancel" not in tex


def test_domjudges_pdf_promises_no_points(add):
    export(add, "domjudge")
    text = pages(zipfile.ZipFile("out/add.zip").extract("problem.pdf"))[0]
    assert "4321" in text and "Points" not in text and "987" not in text
    ran = make(add, "s.html", problem="out/add.zip")
    assert re.match(r"error: add\S*/en.pdf: a ready PDF", ran.err)


def test_a_contest_of_packages_gives_a_booklet(add):
    add.write({"text/en.md": f"Hello {CASES}\n", "icpc/problems.yaml": "- {id: add, label: Q}\n"})
    export(add, "kattis", "icpc/add")
    text = shown(add, problem="icpc/problems.yaml")
    assert re.search(r"Q \. Adding up .*Hello .*is odd .*4321 .*111 222 333", text)
    assert text.count("Subtask Points") == 1 and "555" not in text


def test_without_the_extra(add, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    ran = make(add, "s.pdf")
    assert ran.code == 2 and "needs the extra `pdf`" in ran.err and "install typst" in ran.err
    assert "4321" in shown(add)
    assert any("no PDF of the statement" in one for one in export(add, "kattis"))
    assert list(add.files("out/problem_statement")) == ["problem.en.tex"]


@pytest.mark.parametrize(("out", "cause"), [("s.txt", ".pdf or .html"), ("no/s.pdf", "folder")])
def test_a_bad_out(add, out, cause):
    ran = make(add, out)
    assert ran.code == 2 and cause in ran.err


def test_the_shell_offers_the_translations(add):
    add.edit("text/en.md", "{en: text/en.md, sv: text/en.md}", "add.yaml")
    completion = ShellComplete(harness, {}, "harness", "")
    offers = completion.get_completions(["statement", "add.yaml", "--language"], "")
    assert [one.value for one in offers] == ["en", "sv"]
