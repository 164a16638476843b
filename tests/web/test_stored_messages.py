"""Messages that workers store in English, on a page in another language."""

import ast

import pytest
from django.utils import translation

from research.web.stored_messages import PLACEHOLDER, translated
from research.web.stored_sentences import SENTENCES
from tests.driving import research
from tests.processes import ROOT


def test_every_listed_sentence_is_still_said_somewhere():
    paths = [path for path in (ROOT / "research").rglob("*.py") if path.name != "stored_sentences.py"]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    said = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    wordings = {listed: [part.strip(" (") for part in PLACEHOLDER.split(listed)[::2]] for listed in SENTENCES}
    assert not [listed for listed, parts in wordings.items() if not all(part in said for part in parts)]


def test_every_listed_sentence_finds_its_own_translation():
    with translation.override("ja"):
        for listed in SENTENCES:
            facts = {name: f"{name}.5" for name in PLACEHOLDER.findall(listed)}
            assert translated(listed % facts) == translation.gettext(listed) % facts != listed % facts


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("The file is empty. Split it into parts.", "ファイルが空です。分割してください。"),
        ("Waiting its turn: no worker is running.", "順番待ち：ワーカーが動いていません。"),
        ("It rose by 5%. See %(this)s. The file is empty.", "It rose by 5%. See %(this)s. ファイルが空です。"),
        ("The evidence does not give the figure 40%.", "根拠に数値「40%」がありません。"),
    ],
)
def test_sentences_are_translated_one_by_one_and_unknown_ones_are_kept(stored, shown):
    with translation.override("ja"):
        assert translated(stored) == shown
    with translation.override("en"):
        assert translated(stored) == stored


def test_two_readers_of_one_run_each_get_its_error_in_their_language(signed_in, owner, standins):
    standins.web.results = []
    url = research(owner).get_absolute_url()
    japanese, english = (signed_in.get(url, headers={"Accept-Language": code}).text for code in ("ja", "en"))
    assert "根拠が見つからなかったため" in japanese and "No evidence was found" not in japanese
    assert "No evidence was found" in english
