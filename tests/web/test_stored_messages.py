"""Messages that workers store with a code, on a page in another language."""

import ast
import re
from collections import Counter

import pytest
from django.utils import translation

from research.models import Job, Pass
from research.sources.readers.isolation import read_in_child
from research.sources.reading import Unreadable
from research.text.messages import Message, code_of, joined
from research.web.tags import translated
from tests.driving import research
from tests.processes import ROOT


@pytest.fixture(scope="module")
def written():
    """Every `Message(...)` in the source."""
    paths = [path for path in (ROOT / "research").rglob("*.py") if path != ROOT / "research/text/messages.py"]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    return [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"]


def test_each_code_is_written_once(written):
    codes = Counter(ast.literal_eval(call.args[0]) for call in written)
    assert codes and not [code for code, count in codes.items() if count > 1]


def test_each_message_is_given_the_parameters_that_it_names(written):
    for call in written:
        wording = ast.literal_eval(call.args[1])
        assert set(re.findall(r"%\((\w+)\)s", wording)) == {keyword.arg for keyword in call.keywords}, wording
        assert "%" not in re.sub(r"%\(\w+\)s|%%", "", wording), wording


def test_a_run_keeps_the_codes_in_its_rows_and_free_text_as_it_is(owner, standins):
    standins.web.results = []
    research(owner)
    busy = Message("workers_busy", "every worker is busy with other runs.")
    notice = joined(Message("waiting", "Waiting its turn: %(why)s", why=busy), "Trying again shortly. 5%\0")
    Pass.objects.update(notice=notice)
    Job.objects.update(error='{"code": "stale"}')
    with translation.override("ja"):
        assert re.fullmatch(r"順番待ち：[^a-z]+Trying again shortly\. 5%", translated(Pass.objects.get().notice))
    assert code_of(Pass.objects.get().error.parts[0]) == "nothing_to_read"
    assert {(code_of(job.error), job.error) for job in Job.objects.all()} == {("", '{"code": "stale"}')}


def test_a_refusal_leaves_the_readers_process_with_its_code():
    with pytest.raises(Unreadable) as refusal:
        read_in_child(b"%PDF-1.4 and no more", "broken.pdf")
    assert code_of(str(refusal.value)) == "file_misnamed"


def test_two_readers_of_one_run_each_get_its_error_in_their_language(signed_in, owner, standins):
    standins.web.results = []
    url = research(owner).get_absolute_url()
    japanese, english = (signed_in.get(url, headers={"Accept-Language": code}).text for code in ("ja", "en"))
    assert "根拠は見つかりませんでした" in japanese and "No evidence was found" not in japanese
    assert "No evidence was found" in english
