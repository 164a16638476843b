"""What the README has a new user do."""

import re

from research.documents.disk import list_files
from tests.release.interface import ROOT


def test_the_first_question_is_over_the_manual_and_nothing_else():
    """A picture among its pages would be read by OCR, with a warning, and cited."""
    [folder] = re.findall(r"redraft ask .* --docs (\S+)", (ROOT / "README.md").read_text("utf-8"))
    listing = list_files(ROOT / folder)
    assert {path.suffix for path in listing.files.values()} == {".md"}
    assert not listing.left_out
