"""A reader's doubts: check a sentence again, or exclude a source."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from research.access import closed_to
from research.drafts.draft import SUMMARY_ID
from research.drafts.grounds import is_stale, is_superseded
from research.engine.status import locked
from research.method.state import Progress
from research.models import DraftRevision, Pass, Query, Source, User
from research.refusal import Refused
from research.runs.steering import passes
from research.runs.steering.changes import record, working_draft
from research.runs.steering.outsiders import outsiders_sections

_QUESTIONS_A_SECTION = 2


class Exclusion(NamedTuple):
    fallen: int  # sentences that lost their evidence
    is_researched: bool = False  # their sections all get new questions
    barred: tuple[str, ...] = ()  # the titles of those that get none, as an outsider set them


def check_again(query_id: UUID, sentence_id: str, author: User | None) -> None:
    """Asks the judge afresh, whatever verdict is on record."""
    with locked(query_id) as query:
        claim = working_draft(query, author).claim(sentence_id)
        if claim is None:
            raise Refused(_("That sentence is no longer in the draft. Reload the page."))
        if not claim.can_be_checked:
            raise Refused(_("That sentence cites nothing to check it against. Edit it, and add a source's number."))
        if is_stale(claim):
            raise Refused(_("Its source has changed since it was read. Refresh the report, or edit the sentence."))
        if is_superseded(claim):  # the judge would pass it on its own quotes, which still stand
            raise Refused(_("A refresh found newer evidence that changes it. Edit the sentence, or follow it up."))
        passes.check_sentences(query, [sentence_id])


def exclude_source(query_id: UUID, source_id: int, author: User | None) -> Exclusion:
    """Excludes its copies and other versions too."""
    with locked(query_id) as query:
        before = working_draft(query, author)
        _family(query, source_id).update(excluded=True)
        draft = record(query, before, before, DraftRevision.Kind.EXCLUDE, author)
        fallen = {new.id for old, new in zip(before.claims, draft.claims, strict=True) if old.cites != new.cites}
        sections = [section.id for section in draft.sections if any(claim.id in fallen for claim in section.claims)]
        if SUMMARY_ID in sections:
            query.answer = ""
            query.save(update_fields=["answer"])
        if not sections:
            return Exclusion(0)
        current = passes.researching_pass(query)
        outsiders = outsiders_sections(query, current.closed if current else closed_to(author, query))
        barred = tuple(section.title for section in draft.sections if section.id in outsiders.intersection(sections))
        due = [section_id for section_id in sections if section_id != SUMMARY_ID and section_id not in outsiders]
        is_stopped = bool(current and current.progress.is_stopped)
        _research_again(query, current, due, author)
        return Exclusion(len(fallen), bool(due) and not (barred or is_stopped), barred)


def include_source(query_id: UUID, source_id: int) -> None:
    """Later questions may use it again. The text stays as it is."""
    with locked(query_id) as query:
        _family(query, source_id).update(excluded=False)


def _family(query: Query, source_id: int) -> QuerySet[Source]:
    source = query.sources.filter(pk=source_id).first()
    if source is None:
        raise Refused(_("This report has no such source. Reload the page."))
    if source.computed:
        return query.sources.filter(pk=source.pk)
    versions = query.sources.filter(kind=source.kind, url=source.url)
    origins = {version.origin for version in versions if version.collection_id in (source.collection_id, None)}
    family = set(query.sources.filter(Q(pk__in=origins) | Q(copy_of__in=origins)).values_list("pk", flat=True))
    results = query.sources.filter(kind=Source.Kind.RESULT)
    return query.sources.filter(pk__in=family | {each.pk for each in results if family.intersection(each.rests_on)})


def _research_again(query: Query, current: Pass | None, section_ids: list[str], author: User | None) -> None:
    if current is None:
        questions = max(1, _QUESTIONS_A_SECTION * len(section_ids))
        passes.begin_later_pass(query, Pass.Kind.MEND, Progress(focus=section_ids), author, questions=questions)
        return
    passes.wish(current, "mend", section_ids)
