"""The manual's links lead somewhere, and its pages for contributors quote the code truly."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("page", ["architecture", "contributing"])
def test_each_path_exists(page):
    text = (ROOT / f"docs/{page}.md").read_text()
    paths = set(re.findall(r"`(\w+/[\w/.]*)`", text)) - {"harness/bundled"}
    missing = [p for p in paths if not any((top / p).exists() for top in (ROOT, ROOT / "harness"))]
    assert len(paths) > 20
    assert missing == []


def test_each_example_is_from_the_file_named_before_it():
    text = (ROOT / "docs/contributing.md").read_text()
    examples = re.findall(r"\n\n[^`\n]*`([\w/]+\.py)`.*\n\n```python\n((?s:.*?))```", text)
    assert len(examples) == text.count("```python") > 0
    for name, example in examples:
        lines = {line.strip() for line in (ROOT / "harness" / name).read_text().splitlines()}
        assert {line.strip() for line in example.splitlines()} <= lines, name


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


def test_each_link_leads_somewhere():
    links = [
        (page.parent / file if file else page, anchor)
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "examples/README.md")
        for text in [re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())]
        for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text)
    ]
    assert len(links) > 100
    assert [
        (to, at) for to, at in links if not to.exists() or (at and at not in anchors_of(to))
    ] == []
