import csv
from io import StringIO

import pytest

from research.evaluation.submissions import submission_files


@pytest.mark.parametrize(
    ("text", "mark"), [*((f"{start}1+1", "'") for start in ("=", "+", "-", "@", "\t=", "\r\n =", "＝")), ("1=1", "")]
)
def test_no_cell_of_a_csv_is_a_formula(text, mark):
    item = {"question": text, "baseline_answer": text, "arms": {"full": {"report": text}}}
    results = {"kind": "reports", "format": "questions", "arms": ["full"], "model": "", "items": [item]}
    _, row = csv.reader(StringIO(submission_files(results)["questions-full.csv"], newline=""))
    assert row == [mark + text] * 3
