"""What stands when a later pass does not finish: the report before it, with all that people did meanwhile.

The caller holds the query's lock.
"""

from dataclasses import replace
from itertools import pairwise

from research.drafts.draft import Draft, Sentence
from research.drafts.edit import with_strikes
from research.drafts.grounds import disown, follow_premises, mark_stale
from research.drafts.losses import Loss
from research.drafts.merge import says_the_same
from research.models import DraftRevision, Query
from research.reports.history import add_revision

Kind = DraftRevision.Kind


def on_present_sources(query: Query, draft: Draft) -> tuple[Draft, list[Loss]]:
    """Old text can rest on a source that was excluded, or has changed, since it was written."""
    marked = query.sources.exclude(excluded=False, stale_quotes=[]).only("excluded", "stale_quotes", "query")
    draft, losses = disown(draft, {source.pk for source in marked if source.excluded})
    draft = mark_stale(draft, {quote for source in marked for quote in source.stale_quotes})
    return follow_premises(draft, draft)[0], losses


def fall_back(query: Query, *, to_work_on: bool = False) -> None:
    """If that is the report as it was, only a person who goes on `to_work_on` it needs it as the latest revision."""
    assert query.report and query.latest
    draft, losses = on_present_sources(query, _with_peoples_changes(query, query.report, query.latest.draft))
    if draft == query.report.draft and not to_work_on:
        return
    query.report = query.latest if draft == query.latest.draft else add_revision(query, draft, Kind.KEPT, losses=losses)
    query.save(update_fields=["report"])


def take_up_again(query: Query) -> None:
    """A failed pass goes on from its own draft. Nobody has changed anything since, as that would have closed it."""
    if query.latest and query.latest.kind == Kind.KEPT and query.latest.number > query.current_pass.base_revision:
        add_revision(query, query.revisions.get(number=query.latest.number - 1).draft, Kind.RESUME)


def _with_peoples_changes(query: Query, report: DraftRevision, latest: Draft) -> Draft:
    """The pass's wording goes, except in the sections where a person worked too. Its verdicts stay."""
    steps = pairwise(query.revisions.filter(number__gte=report.number))
    by_hand = [(a.draft, b.draft) for a, b in steps if b.kind in (Kind.EDIT, Kind.LOCK, Kind.UNDO, Kind.RESTORE)]
    touched = {s.id for a, b in by_hand for s in (*a.sections, *b.sections) if a.section(s.id) != b.section(s.id)}
    order = [section.id for draft in (latest, report.draft) for section in draft.sections]
    if all([s.id for s in a.sections] == [s.id for s in b.sections] for a, b in by_hand):
        order = [section.id for section in report.draft.sections] + order
    sections = ((latest if id_ in touched else report.draft).section(id_) for id_ in dict.fromkeys(order))
    draft = replace(report.draft, sections=tuple(filter(None, sections)))
    present, judged = {claim.id for claim in draft.claims}, {claim.id: claim for claim in latest.claims}

    def as_last_judged(claim: Sentence) -> Sentence:
        later = judged.get(claim.id)
        return later if later and says_the_same(claim, later) and present.issuperset(later.premises) else claim

    return with_strikes(Draft(struck=latest.struck), draft.map_claims(as_last_judged))
