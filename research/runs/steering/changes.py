"""Turns a person's change of the draft into a revision. The caller holds the query's lock."""

from django.utils.translation import gettext as _

from research.drafts import edit
from research.drafts.draft import Draft, State
from research.drafts.grounds import cut_adrift, follow_premises
from research.method.steps.restate import reasoning_in
from research.models import Query, Status, User
from research.refusal import Refused
from research.reports.history import add_revision
from research.reports.keeping import fall_back, on_present_sources
from research.runs.steering import passes
from research.runs.steering.plans import fit_plan, in_research


def working_draft(query: Query, author: User | None) -> Draft:
    """The draft that the person sees. After a later pass failed or was cancelled, that is the report before it."""
    if passes.open_pass(query):
        return query.latest.draft if query.latest else Draft()
    if not (query.report and query.latest):
        raise Refused(_("This run ended without a report, so there is nothing to work on. Ask the question again."))
    if query.current_pass.status == Status.FAILED:
        passes.close(query.current_pass)
    if query.latest != query.report:
        fall_back(query, to_work_on=True)
    fit_plan(query, query.report.draft, author)
    return query.report.draft


def record(query: Query, before: Draft, draft: Draft, kind: str, author: User | None) -> Draft:
    """Adds a revision if anything changed, and gives the draft as it then stands."""
    for item in in_research(query):  # questions in flight need their section
        if (section := before.section(item.id)) and not draft.section(item.id):
            draft = draft.with_section(section)
    draft, disowned = on_present_sources(query, draft)
    if draft != before:
        add_revision(query, draft, kind, losses=[*edit.losses(before, draft), *disowned], author=author)
        fit_plan(query, draft, author)
    if query.answer and reasoning_in(draft) != reasoning_in(before):  # until the check takes it from the new text
        query.answer = ""
        query.save(update_fields=["answer"])
    return draft


def commit(query: Query, before: Draft, changed: Draft, kind: str, author: User | None) -> bool:
    """Records a change and has what it unsettled checked. Says whether anything changed."""
    followed, rechecks = follow_premises(before, changed)
    draft = record(query, before, followed, kind, author)
    if draft == before:
        return False
    earlier = set(before.claims)
    rechecks += [claim.id for claim in draft.claims if claim.state == State.UNCHECKED and claim not in earlier]
    rechecks += cut_adrift(before, draft)
    lost_grounds = draft.claims != changed.claims
    lacks_answer = query.passes.earliest("pk").options.short and not query.answer
    if rechecks or lost_grounds or lacks_answer or passes.open_pass(query):
        passes.check_sentences(query, rechecks)
    return True
