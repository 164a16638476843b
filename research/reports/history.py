"""Adds to a query's history. The caller holds the query's lock."""

from collections.abc import Sequence

from research.drafts.draft import Draft
from research.drafts.losses import Loss
from research.models import DraftRevision, Query, User
from research.models.drafts import DRAFT_JSON, STATE_LETTERS
from research.reports.search_text import update_search_text


def add_revision(
    query: Query,
    draft: Draft,
    kind: str,
    *,
    findings: Sequence[int] = (),
    losses: Sequence[Loss] = (),
    note: str = "",
    author: User | None = None,
) -> DraftRevision:
    """A person's change to a finished report is part of that report at once."""
    previous = query.latest
    before = previous.draft if previous else Draft()
    said = {claim.id: (claim.text, claim.cites) for claim in before.claims}
    touched = [section.title for section in draft.sections if before.section(section.id) != section]
    revision = query.revisions.create(
        number=previous.number + 1 if previous else 1,
        kind=kind,
        content=DRAFT_JSON.dump_python(draft, mode="json", exclude_defaults=True),
        states="".join(STATE_LETTERS[claim.state] for claim in draft.claims),
        changed=[claim.id for claim in draft.claims if said.get(claim.id) != (claim.text, claim.cites)],
        label=touched[0][:300] if len(touched) == 1 else "",
        losses=[loss.model_dump() for loss in losses],
        note=note,
        author=author,
    )
    if findings:
        revision.qa_pairs.add(*query.qa_pairs.filter(number__in=findings).values_list("pk", flat=True))
    if author and previous and query.report_id == previous.pk:
        query.report = revision
    query.latest = revision
    query.save(update_fields=["latest", "report"])
    update_search_text(query)
    return revision
