import pytest

from research.drafts.draft import State
from research.runs.steering import passes
from research.runs.steering.doubts import check_again, exclude_source, include_source
from research.runs.steering.edits import restore_revision
from research.text.quotes import source_of
from tests.driving import begin, research, work
from tests.standins.replies import reply_to
from tests.steering.reading import cited_paragraph, fresh, judge_says, open_turns, retype, texts

pytestmark = pytest.mark.usefixtures("standins")


def cited_sources(revision):
    return {source_of(quote) for claim in revision.draft.claims for quote in claim.cites}


def test_checking_again_asks_the_judge_afresh_and_changes_no_text(report, owner, standins):
    claim = cited_paragraph(report.report, -1)[1].claims[-1]
    for verdict, state in (("fails", State.DOUBTFUL), ("supported", State.SUPPORTED)):
        judge_says(standins, verdict)
        check_again(report.pk, claim.id, owner)
        query = work(report)
        assert [c.state for c in query.report.draft.claims if c.id == claim.id] == [state]
        assert (query.status, query.report.kind, texts(query.report)) == ("complete", "check", texts(report.report))


@pytest.mark.parametrize("act", ["edit", "check again"])
def test_advice_goes_to_the_judge_when_it_is_edited_or_doubted(owner, standins, act):
    def script(request):
        if request.task == "check":
            rulings = zip(request.tags("case"), reply_to(request)["rulings"], strict=True)
            return {"rulings": [r | {"verdict": "advice"} if "Claim: Start" in c["text"] else r for c, r in rulings]}
        return {"summary": "Start with a pilot."} if request.task == "summary" else None

    standins.model.script = script
    query = research(owner, questions=1)
    block, calls = next(query.report.draft.blocks), len(standins.model.calls)
    if act == "edit":
        retype(query, block, lambda text: "Start with a small pilot.")
    else:
        check_again(query.pk, block.claims[0].id, owner)
    assert work(query).report.draft.claims[0].state == State.ADVICE
    assert [call.request.task for call in standins.model.calls[calls:]] == ["check"]


def test_a_sentence_goes_to_the_judge_when_a_person_removes_the_one_that_it_leans_on(owner, standins):
    judge_says(standins, "supported", leans=True)
    query = research(owner, questions=1)
    _, block = cited_paragraph(query.report)
    judge_says(standins, "fails")
    retype(query, block, lambda text: text.partition("] ")[2])
    assert work(query).report.draft.claim(block.claims[1].id).state == State.DOUBTFUL


def test_checking_again_during_a_run_needs_no_pass_of_its_own(owner, standins):
    query = work(begin(owner), lambda query: open_turns(query, "summary"))
    claim = cited_paragraph(query.latest)[1].claims[0]
    judge_says(standins, "fails")
    check_again(query.pk, claim.id, owner)
    query = work(query)
    assert [c.state for c in query.report.draft.claims if c.id == claim.id] == [State.DOUBTFUL]
    assert query.passes.count() == 1


@pytest.mark.parametrize("turn", ["report", "summary", "none"])
def test_what_rested_on_an_excluded_source_is_researched_again(owner, turn):
    before = work(begin(owner), lambda query: open_turns(query, turn))
    section, block = cited_paragraph(before.latest)
    source, asked = source_of(block.claims[0].cites[0]), before.qa_pairs.count()
    exclusion = exclude_source(before.pk, source, owner)
    assert exclusion.fallen and exclusion.is_researched
    revision = fresh(before).latest
    assert (revision.kind, revision.author, revision.losses[0]["reason"]) == ("exclude", owner, "excluded")
    query = work(before)
    assert (query.status, query.passes.count()) == ("complete", 2 if turn == "none" else 1)
    assert source not in cited_sources(query.report)
    assert query.qa_pairs.filter(number__gt=asked, section_id=section.id).exists()
    assert not any(claim.is_noise for claim in query.report.draft.claims)


def test_a_run_at_its_cap_promises_no_new_research(owner):
    query = work(begin(owner), lambda query: open_turns(query, "report"))
    passes.wish(query.current_pass, "cap")
    _, block = cited_paragraph(fresh(query).latest)
    exclusion, asked = exclude_source(query.pk, source_of(block.claims[0].cites[0]), owner), query.qa_pairs.count()
    assert exclusion.fallen and not exclusion.is_researched
    assert work(query).qa_pairs.count() == asked


def test_copies_are_excluded_and_allowed_with_their_source(report, owner):
    original, copy = report.sources.exclude(pk__in=cited_sources(report.report))[:2]
    report.sources.filter(pk=copy.pk).update(copy_of=original)
    assert exclude_source(report.pk, copy.pk, owner).fallen == 0
    assert list(report.sources.filter(excluded=True)) == [original, copy]
    assert (fresh(report).latest, report.passes.count()) == (report.latest, 1)
    include_source(report.pk, original.pk)
    assert not report.sources.filter(excluded=True).exists()


def test_restoring_does_not_bring_an_excluded_source_back(report, owner):
    source = min(cited_sources(report.report))
    exclude_source(report.pk, source, owner)
    work(report)
    restore_revision(report.pk, report.report.number, owner)
    assert source not in cited_sources(fresh(report).report)
