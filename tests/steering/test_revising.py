import random
import re

import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.refusal import Refused
from research.reports.exporting import export
from research.runs.steering import conversation
from research.runs.steering.edits import lock_paragraph
from research.runs.steering.follow_ups import go_deeper
from research.text.messages import code_of
from tests.driving import TITLE, work
from tests.standins import conversing
from tests.standins.conversing import TRANSLATED
from tests.steering.reading import cited_paragraph, fresh, retype, texts
from tests.steering.test_asking import last


def revised(query, instruction, selected=()):
    conversation.revise(query.pk, instruction, query.owner, selected)
    return work(query)


def words(query):
    text = export(query, None, "md").content.decode().partition("## References")[0]
    text = re.sub(r"(?m)^Revision \d+ · .*", "", text)  # the export's dateline is no part of the report
    return len(re.findall(r"\S*\w\S*", re.sub(r"\[[\d, ]+\]", "", text)))


def scripted(standins, **tasks):
    standins.model.script = lambda request: tasks[request.task](request) if request.task in tasks else None


def with_peoples_work(report):
    locked = cited_paragraph(report.report, -1)[1]
    lock_paragraph(report.pk, locked.id, report.owner)
    retype(fresh(report), cited_paragraph(report.report)[1], lambda text: f"{text} We agree with all of this.")
    query = work(report)
    return query, next(block for block in query.report.draft.blocks if block.locked)


def test_a_cut_is_one_checked_revision_of_that_length_and_lists_all_that_it_left_out(report):
    query = revised(report, "Cut this to 150 words for the board")
    assert query.report.number == report.report.number + 1 and 135 <= words(query) <= 158
    assert all(claim.is_sound for claim in query.report.draft.claims)
    gone = set(texts(report.report)) - set(texts(query.report))
    assert set(last(query)["left_out"]) == {*gone, *report.report.draft.open_questions}


def test_a_rewrite_of_the_wrong_length_is_sent_back_and_at_last_reported(report, standins):
    scripted(
        standins,
        rewrite=lambda request: conversing.rewrite(request) if request.tags("attempt") else request.text_of("text"),
    )
    query = revised(report, "Cut this to 200 words")
    assert len(standins.model.calls_for("rewrite")) == 2 and words(query) <= 210
    scripted(standins, rewrite=lambda request: request.text_of("text").replace("Reportedly", "Notably", 1))
    assert list(map(code_of, last(revised(query, "Cut this to 50 words"))["notes"])) == ["length_missed"]


def test_a_sentence_that_keeps_its_citation_but_loses_a_detail_is_listed(report, standins):
    claim = cited_paragraph(report.report, -1)[1].claims[0]
    shorter = " ".join(claim.text.split()[:-2]) + "."
    scripted(standins, rewrite=lambda request: request.text_of("text").replace(claim.text, shorter))
    query = revised(report, "Make it plainer")
    assert query.report.draft.claim(claim.id).cites == claim.cites and set(last(query)["left_out"]) == {claim.text}


@pytest.mark.parametrize("reply", ["I cannot help with that.", "## Summary\n\nUNCHANGED"])
def test_a_reply_that_loses_the_report_unasked_is_not_used(report, standins, reply):
    scripted(standins, rewrite=lambda request: reply)
    query = revised(report, "Make it friendlier")
    assert query.latest == report.latest and code_of(query.current_pass.error) == "rewrite_lost_text"


def test_a_figure_that_a_rewrite_invents_does_not_stand(report, standins):
    claim = cited_paragraph(report.report, -1)[1].claims[0]
    scripted(
        standins,
        rewrite=lambda request: request.text_of("text").replace(claim.text, f"{claim.text[:-1]} at 987654 sites."),
    )
    assert "987654" not in " ".join(texts(revised(report, "Make it bolder").report))


def test_only_the_selection_changes(report):
    section, block = cited_paragraph(report.report)
    draft = revised(report, "Make this a list", [block.id]).report.draft
    assert [b for b in draft.blocks if b.kind != "item"] == [b for b in report.report.draft.blocks if b != block]
    assert [b.claims[0] for b in draft.section(section.id).blocks if b.kind == "item"] == list(block.claims)
    with pytest.raises(Refused, match="no longer"):
        conversation.revise(report.pk, "Again", report.owner, ["b0"])


def test_a_translation_keeps_every_citation_and_is_undone_with_its_title_and_language(report, owner):
    query = revised(report, "Translate it into German")
    old, new = report.report.draft.claims, query.report.draft.claims
    assert [(c.id, TRANSLATED + c.text, c.cites) for c in old] == [(c.id, c.text, c.cites) for c in new]
    assert all(claim.is_sound for claim in new) and last(query)["left_out"] == []
    text = export(query, None, "md").content.decode()
    assert all(part in text for part in (f"# {TRANSLATED}{TITLE}", "## Zusammenfassung", "## Quellen"))
    conversation.undo(report.pk, 1, owner)
    query = work(query)
    assert (query.report.draft, query.report.title, query.report.language) == (report.report.draft, TITLE, "en")
    assert [item.title for item in query.current_plan] == [s.title for s in report.report.draft.sections[1:]]


def test_later_research_on_a_translation_writes_in_its_language(report, owner):
    query = revised(report, "Translate it into German")
    go_deeper(query.pk, cited_paragraph(query.report)[0].id, owner)
    assert fresh(query).current_pass.options.language == "de"


def test_a_mistranslated_figure_is_translated_again_and_then_marked_with_its_citation(report, standins):
    claim = cited_paragraph(report.report, -1)[1].claims[0]

    def careless(request):
        items = conversing.translate(request)["items"]
        return {"items": [each | {"text": each["text"].replace(claim.text, f"987654 {claim.text}")} for each in items]}

    scripted(standins, translate=careless)
    query = revised(report, "Translate it into German")
    marked = query.report.draft.claim(claim.id)
    assert (marked.state, marked.cites) == (State.DOUBTFUL, claim.cites)
    assert "987654" in standins.model.calls_for("translate")[-1].request.user
    assert "revision_doubtful" in map(code_of, last(query)["notes"])


@pytest.mark.parametrize("instruction", ["Cut this to 120 words", "Make it a list", "Translate it into German"])
def test_locks_and_a_persons_sentences_hold(report, instruction):
    query, locked = with_peoples_work(report)
    query = revised(query, instruction)
    assert locked in query.report.draft.blocks and texts(query.report).count("We agree with all of this.") == 1
    assert "peoples_work_stays" in map(code_of, last(query)["notes"])


@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_model_returns_peoples_work_stays_ids_are_unique_and_no_loss_is_silent(report, standins, seed):
    before, locked = with_peoples_work(report)

    def scrambled(request):
        dice, lines = random.Random(seed), []
        sentences = [*conversing.PASSAGE.findall(request.text_of("text")), "We agree with all of this."]
        for sentence in dice.choices(sentences, k=len(sentences)):
            heading = dice.choice(["", "", "", f"## Part {len(lines)}\n\n", "## Summary\n\n", f"### {sentence}\n\n"])
            lines.append(heading + dice.choice(["{}", "- {}", "| Finding |\n|---|\n| {} |"]).format(sentence))
        return "\n\n".join(lines)

    scripted(standins, rewrite=scrambled, instruction=lambda _: {"rewrites": True, "removes": True})
    query = revised(before, "Restructure it")
    draft = query.report.draft
    assert query.report.kind == "rewrite" and locked in draft.blocks
    assert [claim for claim in draft.claims if claim.author] == [c for c in before.report.draft.claims if c.author]
    ids = [each.id for each in (*draft.sections, *draft.blocks, *(s for b in draft.blocks for s in b.sentences))]
    assert len(ids) == len(set(ids))
    told = " ".join([*(s.text for block in draft.blocks for s in block.sentences), *last(query)["left_out"]])
    assert all(text in told for text in texts(before.report))
    assert [item.id for item in query.current_plan] == [s.id for s in draft.sections if s.id != SUMMARY_ID]


def test_an_edit_made_meanwhile_is_revised_with_the_rest(report, owner, standins):
    conversation.revise(report.pk, "Make it a list", owner)
    query = work(report, lambda _: standins.model.calls_for("rewrite"))
    if query.is_under_way:
        retype(query, cited_paragraph(query.latest)[1], lambda text: f"{text} We agree.")
    query = work(query)
    assert query.report.kind == "rewrite" and "We agree." in texts(query.report)


def test_undo_is_refused_once_it_would_lose_a_later_edit(report, owner):
    query = revised(report, "Make it a list")
    retype(query, cited_paragraph(query.report)[1], lambda text: f"{text} We agree.")
    with pytest.raises(Refused, match="would lose"):
        conversation.undo(report.pk, 1, owner)


def test_the_built_in_model_says_that_revising_needs_a_stronger_one(report, owner, monkeypatch):
    monkeypatch.setattr(conversation, "configured_endpoints", lambda: None)
    with pytest.raises(Refused, match="stronger model"):
        conversation.revise(report.pk, "Shorten it", owner)
