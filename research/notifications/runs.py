"""Whom a pass's new status concerns. The caller holds the query's lock."""

from itertools import pairwise
from typing import Any

from django.utils import timezone

from research.access import readers_of
from research.drafts.draft import Draft, State
from research.models import Pass, Status, Watch
from research.models.notifications import Event
from research.models.queries import FINISHED
from research.notifications.telling import tell
from research.reports.citations import Citations
from research.text.messages import Message

_ANSWERED_ON_THE_SPOT = (Pass.Kind.CHECK, Pass.Kind.MEND, Pass.Kind.ASK)
_IN_DOUBT = (State.DOUBTFUL, State.DISPUTED, State.UNVERIFIED)
_CHANGED = Message("watch_changed", "The report changed.")
_UNCHANGED = Message("watch_unchanged", "Nothing changed.")
_IN_PART = Message("watch_in_part", "Not everything could be checked. The rest gave no reason to change the report.")
_CAPPED = Message(
    "watch_capped", "The refresh reached the watch's cap before it had checked everything. Raise the cap."
)
_UNFINISHED = Message("watch_unfinished", "The refresh has not finished.")


def announce_status(research_pass: Pass) -> None:
    status, query = research_pass.status, research_pass.query
    if research_pass.watch and status in FINISHED:
        _announce_findings(research_pass, research_pass.watch)
        return
    if research_pass.watch:
        Watch.objects.filter(pk=research_pass.watch.pk).update(outcome=_UNFINISHED)
    is_in_terminal = research_pass.held_until and research_pass.held_until > timezone.now()
    if (event := _event_of(research_pass)) and not is_in_terminal:
        reason = "" if status == Status.NO_EVIDENCE else research_pass.error
        revision = query.report.number if query.report and status in FINISHED else None
        starter = research_pass.payer_id or query.owner_id
        tell(event, query, [starter], research_pass=research_pass, status=status, reason=reason, revision=revision)


def _event_of(research_pass: Pass) -> Event | None:
    status = research_pass.status
    if status in FINISHED:
        return None if research_pass.kind in _ANSWERED_ON_THE_SPOT else Event.FINISHED
    if status in (Status.FAILED, Status.NO_EVIDENCE):
        return Event.FAILED
    if status == Status.PAUSED and research_pass.error:  # by an outage or a limit, which may pause it every minute
        return None if research_pass.notifications.filter(status=status).exists() else Event.WAITING
    return Event.WAITING if status == Status.WAITING else None


def _announce_findings(research_pass: Pass, watch: Watch) -> None:
    query, progress = research_pass.query, research_pass.progress
    assert query.report
    about: dict[str, Any] = {
        "research_pass": research_pass,
        "status": research_pass.status,
        "revision": query.report.number,
    }
    if _changed_the_report(research_pass):
        outcome = _CHANGED
        willing = readers_of(query).exclude(pk__in=watch.muted.all()).values_list("pk", flat=True)
        tell(Event.CHANGED, query, willing, earlier_revision=research_pass.base_revision, **about)
    else:
        outcome = _UNCHANGED if progress.is_whole and not Citations(query, query.report.draft).unchecked else _IN_PART
    if progress.ending == "budget":
        outcome = _CAPPED
        tell(Event.UNCHECKED, query, [watch.owner_id], reason=_CAPPED, **about)
    Watch.objects.filter(pk=watch.pk).update(outcome=outcome)


def _changed_the_report(research_pass: Pass) -> bool:
    """In its words, or in which of them are in doubt. A citation that moved, or a person's edit, is no news."""
    revisions = list(research_pass.query.revisions.filter(number__gte=research_pass.base_revision))
    steps = (_differing(old.draft, new.draft) for old, new in pairwise(revisions) if not new.author_id)
    return bool(_differing(revisions[0].draft, revisions[-1].draft) & set().union(*steps))


def _differing(old: Draft, new: Draft) -> set[str]:
    before, after = (
        {(one.id, one.text, one.state in _IN_DOUBT) for block in draft.blocks for one in block.sentences}
        for draft in (old, new)
    )
    return {sentence_id for sentence_id, _, _ in before ^ after}
