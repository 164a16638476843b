import subprocess
import sys

import pytest

from research.exports.captions import captions_for
from research.exports.formats import file_name
from research.text.languages import LANGUAGES


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Do heat pumps pay off?", "do-heat-pumps-pay-off.pdf"),
        ('../../a"b\r\nc: d\\e\u202e\ud800', "a-b-c-d-e.pdf"),
        ("日本の電力、２０２５年？", "日本の電力-2025年.pdf"),
        ("हिन्दी Cafe\u0301", "हिन्दी-café.pdf"),
        ("?!", "report.pdf"),
        ("CON", "report-con.pdf"),
        ("question " * 500, "-".join(["question"] * 6) + ".pdf"),
        ("語" * 500, "語" * 40 + ".pdf"),
    ],
)
def test_file_names_are_short_and_safe(title, expected):
    assert file_name(title, "pdf") == expected


def test_every_report_language_has_its_own_captions():
    assert len({captions_for(language) for language in LANGUAGES}) == len(LANGUAGES)


def test_listing_the_formats_loads_no_pdf_or_word_library():
    code = "import sys, research.exports.formats; sys.exit(bool({'typst', 'docx'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
