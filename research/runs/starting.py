"""Starts research: a new query, or a further pass on a finished one."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from research.audit import actor
from research.engine import caps
from research.engine.admission import admit
from research.engine.endpoints import tariffs
from research.engine.leases import LEASE
from research.engine.limits import expect_may_spend
from research.method.budget import fit_to_cap
from research.method.options import Options
from research.method.state import Progress
from research.models import Collection, Pass, Query, User, Watch
from research.models.queries import LONGEST_QUESTION
from research.refusal import Refused
from research.reports.search_text import update_search_text
from research.runs.brief import record_brief
from research.sources.stated_addresses import addresses_in
from research.sources.web.scope import Scope
from research.text.languages import detect_language
from research.text.words import printable_lines
from research.tools.earlier import report_entry
from research.tools.recording import Entry, record

FEWEST_TOKENS, MOST_TOKENS = 3000, 2 * 10**9
LEAST_COST, MOST_COST = 0.001, 10**6
MOST_MINUTES = 10_000
MOST_DAYS = 36_500  # of a page's age
MOST_LISTED = 50  # sites, pages or collections


@dataclass(frozen=True)
class Caps:
    max_tokens: int | None = None
    max_cost: float | None = None
    max_seconds: int | None = None


@dataclass(frozen=True)
class Sourcing:
    web: bool = True
    collections: Sequence[Collection] = ()
    scope: Scope = field(default_factory=Scope)
    must_read: Sequence[str] = ()
    reports: Sequence[Query] = ()  # earlier ones, which the owner may see


def clean_question(question: str) -> str:
    question = printable_lines(question)
    if not question:
        raise Refused(_("The question is empty. Type what you need to know."))
    if len(question) > LONGEST_QUESTION:
        raise Refused(
            _("The question has %(length)d characters, and the most is %(most)d. Move the background into a document.")
            % {"length": len(question), "most": LONGEST_QUESTION}
        )
    return question


def start_research(
    owner: User | None,
    question: str,
    options: Options,
    sourcing: Sourcing,
    limits: Caps | None = None,
    *,
    hold: bool = False,
) -> Query:
    """With `hold`, no other process takes the run's jobs for as long as this one renews the hold."""
    question = clean_question(question)
    if not (sourcing.web or sourcing.collections or sourcing.reports or sourcing.must_read or addresses_in(question)):
        raise Refused(_("There is nothing to research in. Allow the web, or choose some documents."))
    if unset := [name for name in sourcing.scope.providers if name not in settings.REDRAFT_SEARCH]:
        raise Refused(
            _("This installation does not search with %(name)s. Choose among %(choices)s.")
            % {"name": unset[0], "choices": ", ".join(settings.REDRAFT_SEARCH)}
        )
    if options.house.headings and (options.short or options.whole_draft):
        raise Refused(_("A short answer and the Paper depth cannot follow an outline. Choose one or the other."))
    earlier = list(map(_as_source, sourcing.reports))
    options = options.model_copy(update={"language": options.language or detect_language(question)})
    with transaction.atomic():
        query = Query.objects.create(
            owner=owner,
            question=question,
            depth=options.depth,
            language=options.language,
            use_web=sourcing.web,
            web_scope=asdict(sourcing.scope),
            must_read=list(sourcing.must_read),
        )
        query.collections.set(sourcing.collections)
        update_search_text(query)
        record_brief(query)
        record(query, earlier)
        research_pass = begin_pass(query, Pass.Kind.FIRST, options, Progress(), limits)
        if hold:
            Pass.objects.filter(pk=research_pass.pk).update(held_until=timezone.now() + LEASE)
    return query


def _as_source(earlier: Query) -> Entry:
    entry = report_entry(earlier.report) if earlier.report else None
    if not (entry and entry.content):
        raise Refused(
            _("“%(title)s” has no finished report with checked sentences to build on. Choose another.")
            % {"title": earlier}
        )
    return entry


def expect_usable(limits: Caps) -> None:
    if limits.max_tokens is not None and limits.max_tokens < FEWEST_TOKENS:
        raise Refused(_("A cap under %(fewest)d tokens pays for no research. Raise it.") % {"fewest": FEWEST_TOKENS})
    if limits.max_cost is not None and not LEAST_COST <= limits.max_cost <= MOST_COST:
        raise Refused(f"A cap on money is from {LEAST_COST} to {MOST_COST:,}. Give an amount in that range.")
    if limits.max_cost is not None and not tariffs().main.is_known:
        raise Refused(_("A cap on money needs the model's prices. An admin enters them on the settings page."))


def begin_pass(
    query: Query,
    kind: str,
    options: Options,
    progress: Progress,
    limits: Caps | None = None,
    closed: Iterable[str] = (),
    watch: Watch | None = None,
) -> Pass:
    """The caller holds the query's lock, and has made sure that no pass is under way."""
    limits = limits or Caps()
    expect_usable(limits)
    payer = actor() or query.owner
    if kind not in (Pass.Kind.CHECK, Pass.Kind.MEND):  # a person's edit is kept, and its check waits
        expect_may_spend(payer)
    research_pass = Pass(
        query=query, kind=kind, payer=payer, progress_data=progress.model_dump(mode="json"), **asdict(limits)
    )
    if (tokens := caps.tokens_left(research_pass)) is not None:
        options = fit_to_cap(options, tokens)
    research_pass.options_data = options.model_dump(mode="json")
    research_pass.closed = sorted(closed)
    research_pass.watch = watch
    research_pass.base_revision = query.latest.number if query.latest else 0
    research_pass.save()
    query.current_pass = research_pass
    if not research_pass.converses:  # which needs its exchange first
        admit(research_pass)
    return research_pass
