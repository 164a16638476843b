"""The formatter breaks a long line inside an element, which shows wherever the style sheets heed white space."""

import re

from tests.processes import ROOT

HEEDS_SPACE = r'class="(?:[^"]* )?(?:passage|stored|streamed|comment-text|grounds|toast)(?: [^"]*)?"'
PADDED = re.compile(rf"{HEEDS_SPACE}(?:\{{%.*?%\}}|[^>{{]|\{{\{{)*>\s")


def test_no_layout_gets_into_an_element_that_keeps_line_breaks_or_hides_when_empty():
    padded = [path.name for path in (ROOT / "templates").rglob("*.html") if PADDED.search(path.read_text("utf-8"))]
    assert not padded, "Join the element's lines, and put {# djangofmt: ignore[format] #} before it."
