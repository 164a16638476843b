import pytest

from tests.sources.readers.files import read

STORY = "<p>The harbour board met on Monday and agreed to dredge the north channel before the winter storms.</p>" * 2
HEADLINE = '<a href="/ferry">Why the ferry was late all summer</a>'
PROFILES = '<a href="https://x.com/port">X</a> and <a href="https://www.facebook.com/port/">Facebook</a>'


@pytest.mark.parametrize(
    ("markup", "words", "is_kept"),
    [
        (f"<p><b>Read more: {HEADLINE}</b></p><p>Work starts in May.</p>", "ferry", False),
        (f"<p><b>Source:</b> {HEADLINE}</p><p>Work starts in May.</p>", "ferry", True),
        (f"<p>For more news from the quay, you can follow us on {PROFILES}.</p>", "follow us", False),
        (f"<p>The board has closed its accounts on {PROFILES}.</p><p>Work starts in May.</p>", "closed", True),
    ],
)
def test_a_line_that_only_sends_the_reader_elsewhere_is_left_out(markup, words, is_kept):
    text = read(f"<html><body><article>{STORY}{markup}</article></body></html>", "a.html").text
    assert "dredge" in text
    assert (words in text) == is_kept
