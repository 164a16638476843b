"""What a link lets its holder see."""

from functools import cached_property
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string

from research.documents.rights import may_pass_on
from research.models import Comment, DraftRevision, ShareLink, Source
from research.web.live.sheet import Sheet

_PARTS = ("sharing/draft.html", "sharing/margin.html")


class Showing:
    def __init__(self, link: ShareLink, number: int | None = None) -> None:
        self.link, self.query = link, link.query
        self.revision = link.revision or link.query.shown_revision
        self.is_elsewhere = number is not None and not (self.revision and self.revision.number == number)
        if self.is_elsewhere:
            self.revision = get_object_or_404(self.other_revisions.defer(None), number=number)

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.query, self.revision)

    @property
    def context(self) -> dict[str, Any]:
        """The page is the same for every holder, signed in or not."""
        rows = {"link": self.link, "query": self.query, "revision": self.revision, "sheet": self.sheet}
        return {"showing": self, "shared_by_link": True, "user": AnonymousUser(), **rows}

    @property
    def parts(self) -> dict[str, str]:
        return {name: render_to_string(name, self.context) for name in _PARTS}

    @property
    def is_unfinished(self) -> bool:
        reports = self.query.revisions.filter(kind=DraftRevision.Kind.REPORT)
        if self.revision is None or self.revision.pk == self.query.report_id:
            return False
        return not reports.filter(number__lte=self.revision.number).exists()

    @property
    def other_revisions(self) -> QuerySet[DraftRevision]:
        revisions = self.query.revisions.defer("content").order_by("-number")
        return revisions if self.link.shows_revisions else revisions.none()

    @property
    def threads(self) -> QuerySet[Comment]:
        """Only on sentences that are shown, as a thread on any other would tell of another revision."""
        shown = [claim.id for claim in self.sheet.draft.claims] if self.link.shows_comments else []
        return self.query.comments.filter(parent=None, sentence_id__in=shown).prefetch_related("replies")

    @property
    def files(self) -> list[Source]:
        cited = self.sheet.citations.sources.values() if self.link.shows_files else ()
        return [
            source for source in cited if source.kind == Source.Kind.FILE and source.text_id and may_pass_on(source)
        ]

    def file(self, source_id: int) -> Source:
        for source in self.files:
            if source.pk == source_id:
                return source
        raise Http404
