"""What there is already: reports, and collections to research in."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from research.api import documents
from research.api.fields import Given, Text
from research.api.guards import Call
from research.library import shelves
from research.library.search import best_sentence
from research.models import Query, Status
from research.teams.addresses import full_url


class Sought(Given):
    search: Text = Field("", max_length=1000, description="A few words, all of which must occur. Empty for the newest")
    limit: int = Field(10, ge=1, le=50)
    offset: int = Field(0, ge=0, le=10**9)


class Hit(BaseModel):
    id: UUID
    url: str
    question: str
    title: str = Field(description="Empty unless it was renamed")
    status: Status
    updated: datetime
    excerpt: str = Field(description="The sentence with the most of the words")


class Hits(BaseModel):
    count: int = Field(description="On all pages together")
    items: list[Hit]


class Collections(BaseModel):
    items: list[documents.DocumentCollection]


def search_library(request: Call, given: Sought) -> Hits:
    """Finds the person's reports and those shared with them, by words of the question, title or text."""
    queries = shelves.matching(request.auth, given.search)
    page = queries[given.offset : given.offset + given.limit]
    return Hits(count=queries.count(), items=[_hit(request, query, given.search) for query in page])


def list_collections(request: Call, given: Given) -> Collections:
    """Lists the collections of the person's documents that start_research can read."""
    return Collections(items=documents.list_collections(request))


def _hit(request: Call, query: Query, words: str) -> Hit:
    revision = query.shown_revision if words.strip() else None
    return Hit(
        id=query.pk,
        url=full_url(query.get_absolute_url(), request),
        question=query.question,
        title=query.title,
        status=Status(query.status),
        updated=query.updated,
        excerpt=best_sentence(revision.draft, words) if revision else "",
    )
