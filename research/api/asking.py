"""Starting a run."""

from functools import partial
from typing import Annotated, Any, Literal
from uuid import UUID

from ninja import Router, Status
from ninja.errors import HttpError
from pydantic import AfterValidator, Field

from research.access import visible_collections, visible_queries
from research.api.errors import answers
from research.api.fields import Given, Number, Text, Words
from research.api.guards import Call
from research.api.runs import Run, whole
from research.engine.endpoints import configured_endpoints
from research.method.house import House
from research.method.options import DEPTHS, LIMITS, Options, choose_options
from research.models import Collection, Query, User
from research.refusal import Refused
from research.runs.repeats import start_once
from research.runs.starting import (
    FEWEST_TOKENS,
    LEAST_COST,
    MOST_COST,
    MOST_DAYS,
    MOST_LISTED,
    MOST_MINUTES,
    MOST_TOKENS,
    Caps,
    Sourcing,
    start_research,
)
from research.sources.web.providers import PROVIDERS
from research.sources.web.regions import REGIONS
from research.sources.web.scope import Scope, normalise_site, page_address
from research.teams.house import outlines_of
from research.text.languages import LANGUAGES

router = Router(tags=["Runs"])
_OVERRIDES = {"questions", "at_once", "words", "short", "review_plan", "audience", "language"}


def _within(name: str, default: int | None = None) -> Any:
    return Field(default, ge=LIMITS[name][0], le=LIMITS[name][1])


Site = Annotated[Text, AfterValidator(normalise_site)]


class Evolve(Given):
    variants: int = _within("variants", 1)
    rounds: int = _within("rounds", 0)


class Ask(Given):
    """What is left out is as the depth sets it."""

    model_config = {"json_schema_extra": {"examples": [{"question": "Are heat pumps worth it?", "depth": "quick"}]}}

    question: Words
    depth: Literal[*DEPTHS] | None = None  # type: ignore[valid-type]
    questions: int | None = _within("questions")
    at_once: int | None = _within("at_once")
    words: int | None = _within("words")
    evolve: dict[Literal["plan", "question", "answer", "report"], Evolve] = {}
    short: bool = Field(False, description="Ask for one exact answer")
    review_plan: bool = Field(False, description="Wait with the plan until it is posted to /plan")
    audience: Text = Field("", max_length=300)
    language: Literal[*LANGUAGES] | None = None  # type: ignore[valid-type]
    web: bool | None = Field(None, description="By default only without collections and reports: queries draw on them")
    collections: list[UUID] = Field([], max_length=MOST_LISTED)
    reports: list[UUID] = Field([], max_length=MOST_LISTED, description="Finished reports to build on")
    outline: Number | None = Field(None, description="The id of one of your teams' outlines")
    must_read: list[Annotated[Text, AfterValidator(page_address)]] = Field([], max_length=MOST_LISTED)
    allow: list[Site] = Field([], max_length=MOST_LISTED, description="Only these sites")
    block: list[Site] = Field([], max_length=MOST_LISTED, description="Never these sites")
    providers: list[Literal[*PROVIDERS]] = Field([], description="Only these search providers")  # type: ignore[valid-type]
    days: int | None = Field(None, ge=1, le=MOST_DAYS, description="Skip pages that are older")
    region: Literal[*REGIONS] | None = None  # type: ignore[valid-type]
    max_tokens: int | None = Field(None, ge=FEWEST_TOKENS, le=MOST_TOKENS)
    max_cost: float | None = Field(None, ge=LEAST_COST, le=MOST_COST)
    max_minutes: int | None = Field(None, ge=1, le=MOST_MINUTES)

    def options(self, user: User) -> Options:
        evolution = {part: (counts.variants, counts.rounds) for part, counts in self.evolve.items()}
        overrides = self.model_dump(include=_OVERRIDES) | evolution | {"house": _house(user, self.outline)}
        return choose_options(self.depth or "", builtin_model=configured_endpoints() is None, **overrides)


@router.post("/queries", response=answers(Run, 201))
def start(request: Call, ask: Ask) -> Any:
    """Answers at once. Poll `/status` until the run is no longer `queued` or `running`.

    The same body gives the same run while that is going. With an `Idempotency-Key` header it does so for good, and
    another key gives another run.
    """
    scope = Scope(tuple(ask.allow), tuple(ask.block), ask.days, ask.region or "", tuple(dict.fromkeys(ask.providers)))
    sourcing = Sourcing(
        not (ask.collections or ask.reports) if ask.web is None else ask.web,
        _collections(request.auth, ask.collections),
        scope,
        list(dict.fromkeys(ask.must_read)),
        _reports(request.auth, ask.reports),
    )
    caps = Caps(ask.max_tokens, ask.max_cost, ask.max_minutes and 60 * ask.max_minutes)
    try:
        begin = partial(start_research, request.auth, ask.question, ask.options(request.auth), sourcing, caps)
        query = start_once(request.auth, ask.model_dump(), begin, request.headers.get("Idempotency-Key", ""))
    except Refused as refusal:
        raise HttpError(422, str(refusal)) from refusal
    return Status(201, whole(query.pk, request.auth))


def _house(user: User, outline_id: int | None) -> House | None:
    outline = outlines_of(user).filter(pk=outline_id).first() if outline_id else None
    if outline_id and not outline:
        raise HttpError(422, f"outline: Your teams have no outline {outline_id}. /api/v1/teams/ID/outlines lists them.")
    return outline.house if outline else None


def _reports(user: User, ids: list[UUID]) -> list[Query]:
    found = visible_queries(user).in_bulk(ids)
    if missing := [pk for pk in ids if pk not in found]:
        raise HttpError(422, f"reports: You have no report {missing[0]}. /api/v1/queries lists yours.")
    return list(found.values())


def _collections(user: User, ids: list[UUID]) -> list[Collection]:
    found = visible_collections(user).in_bulk(ids)
    if missing := [pk for pk in ids if pk not in found]:
        raise HttpError(422, f"collections: You have no collection {missing[0]}. /api/v1/collections lists yours.")
    return list(found.values())
