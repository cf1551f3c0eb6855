"""The LaTeX of packages' statements, as Markdown."""

import pytest

from harness.formats.latex_statement import markdown_of

FILES = {"example.01": "1 2\n", "example.01.a": "3\n", "loop.tex": "a\\input{loop}"}


def converted(latex, has_samples=False):
    text, lost = markdown_of(latex, {"a": "a.png"}.get, FILES.get, has_samples=has_samples)
    return text.strip(), lost


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        ("\\section*{Input}\n  Two numbers % of note\n  follow.", "## Input\n\nTwo numbers follow."),
        ("$ a_1 <\n b $, $$$x$$$ and \\(y\\) cost 5\\% or \\$2", "$a_1 < b$, $x$ and $y$ cost 5% or \\$2"),
        ("\\[ x % why\n \\]", "$$\nx\n$$"),
        ("\\begin{align*} a &= 1 \\end{align*}", "$$\n\\begin{aligned} a &= 1 \\end{aligned}\n$$"),
        ("\\textbf{not }{\\it so} \\t{a\\_b--c} \\verb|%*|", "**not** *so* `a_b--c` `%*`"),
        ("``G\\\"{o}ta''~--- \\aa{}r", "\u201cG\u00f6ta\u201d\u00a0\u2014 \u00e5r"),
        ("a * b <i> [c]", "a \\* b \\<i\\> \\[c\\]"),
        ("\\newcommand{\\N}{100}$n \\le \\N$", "$n \\le 100$"),
        ("\\begin{enumerate}\\item a\\begin{itemize}\\item b\\end{itemize}\\item c\\end{enumerate}", "1. a\n\n   - b\n2. c"),
        ("\\begin{tabular}{|l|l|}\\hline a & $|s|$\\\\ \\hline\\multicolumn{2}{c}{b}\\\\\\end{tabular}", "| a | $\\|s\\|$ |\n| --- | --- |\n| b |  |"),
        ("\\begin{verbatim}\n  % $x\n\\end{verbatim}", "```\n  % $x\n```"),
        ("\\ref{f}\\begin{figure}[h]\\includegraphics{a}\\caption{A}\\label{f}\\end{figure}", "1\n\n![](a.png)\n\nA"),
    ],
)  # fmt: skip
def test_it_is_converted(latex, markdown):
    assert converted(latex) == (markdown, [])


def test_polygons_examples_stay_unless_a_subtask_has_them():
    latex = (
        "\\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 megabytes}\n\nAdd.\n"
        "\\InputFile\nTwo.\n\\Examples\n\\begin{example}\n\\exmpfile{example.01}{example.01.a}%\n"
        "\\end{example}\n\\end{problem}"
    )
    text = "# Sum\n\nAdd.\n\n## Input\n\nTwo."
    assert converted(latex, has_samples=True) == (text, [])
    assert converted(latex)[0] == f"{text}\n\n## Example 1\n\n```\n1 2\n```\n\n```\n3\n```"


def test_an_example_without_its_files_is_named():
    latex = "Add.\\exmpfile{example.01}{gone.a}"
    assert converted(latex) == ("Add.", ["the example example.01, whose files are missing"])
    assert converted(latex, has_samples=True) == ("Add.", [])


def test_what_is_unknown_stays_and_is_named():
    text, lost = converted("\\odd[1]{a} \\begin{tikzpicture}\\draw;\\end{tikzpicture}")
    assert lost == ["\\odd", "the environment tikzpicture"]
    assert "odd" in text and "\\draw;" in text


@pytest.mark.parametrize("latex", ["{" * 5000, "\\input{loop}", "\\textbf{" * 500])
def test_endless_nesting_ends(latex):
    assert converted(latex)[1]
