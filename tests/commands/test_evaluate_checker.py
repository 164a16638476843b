import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from research.evaluation.checker import macro_f1

pytestmark = pytest.mark.usefixtures("db")
EVIDENCE = ["The bridge opened in 1932 and cost 1,200,000 pounds."]
CLAIMS = [
    {"id": "same", "claim": "The bridge cost 1.2 million pounds.", "evidence": EVIDENCE, "label": "supported"},
    {"id": "year", "claim": "The bridge opened in 1923.", "evidence": EVIDENCE, "label": "unsupported"},
    {"id": "else", "claim": "Penguins dislike jazz.", "evidence": EVIDENCE, "label": "unsupported"},
]


def evaluate(tmp_path, *flags, text=None):
    file, out = tmp_path / "claims.jsonl", StringIO()
    file.write_text("\n".join(map(json.dumps, CLAIMS)) if text is None else text, encoding="utf-8")
    call_command("evaluate", "checker", str(file), "--json", *flags, stdout=out)
    return json.loads(out.getvalue())


def test_without_a_model_unsupported_means_vetoed(tmp_path):
    figures = evaluate(tmp_path, "--no-model")
    assert [item["verdict"] for item in figures["items"]] == ["supported", "unsupported", "supported"]
    assert figures["macro_f1"] == pytest.approx(2 / 3, abs=1e-4)


@pytest.mark.parametrize(("flags", "most_rulings", "calls"), [((), 16, 1), (("--check-batch", "1"), 16, 2), ((), 1, 2)])
def test_the_judge_rules_on_the_rest_in_batches_and_is_asked_again_only_for_what_it_skipped(
    tmp_path, standins, flags, most_rulings, calls
):
    def ruling(request):
        claims = re.findall("^Claim: (.*)", request.user, re.MULTILINE)[:most_rulings]
        verdicts = ["fails" if "Penguins" in claim else "supported" for claim in claims]
        return {"rulings": [{"case": case, "verdict": verdict} for case, verdict in enumerate(verdicts, 1)]}

    standins.model.script = ruling
    assert evaluate(tmp_path, *flags)["macro_f1"] == evaluate(tmp_path, *flags)["macro_f1"] == 1
    assert len(standins.model.calls) == calls


def test_a_claim_that_the_judge_never_rules_on_is_counted_and_does_not_pass(tmp_path, standins):
    standins.model.script = lambda request: {"rulings": [{"case": 9, "verdict": "supported"}]}
    figures = evaluate(tmp_path)
    assert (figures["unanswered"], figures["supported_passed"]) == (2, "0 of 1")


def test_a_file_saved_on_windows_gives_the_same_result(tmp_path):
    saved = "\ufeff" + "\r\n".join(map(json.dumps, CLAIMS)) + "\r\n\r\n"
    assert evaluate(tmp_path, "--no-model", text=saved) == evaluate(tmp_path, "--no-model")


def test_a_sample_can_be_held_out_from_another(tmp_path):
    first, rest = (evaluate(tmp_path, "--no-model", flag, "1")["items"] for flag in ("--limit", "--skip"))
    assert sorted(item["id"] for item in first + rest) == ["else", "same", "year"]
    with pytest.raises(CommandError, match="leaves no claims"):
        evaluate(tmp_path, "--no-model", "--skip", "3")


def test_a_bad_row_is_named_by_line_and_field(tmp_path):
    with pytest.raises(CommandError, match="line 2, label"):
        evaluate(tmp_path, "--no-model", text=json.dumps(CLAIMS[0]) + "\n" + json.dumps(CLAIMS[1] | {"label": "yes"}))


def test_macro_f1_weighs_both_labels_alike():
    assert macro_f1(["a", "a", "a", "b"], ["a", "a", "a", "a"]) == pytest.approx(3 / 7, abs=1e-4)
