"""Has every cited source read again, marks what that changes in the report, and sets the agenda."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from research.drafts.draft import SUMMARY_ID, Draft, Sentence, State
from research.drafts.grounds import follow_premises, mark_stale
from research.evidence.facts import Finding, Quote
from research.evidence.index import unknown
from research.evidence.lookups import Lookup, Reread
from research.method.jobs import JobFailed, Jobs, together
from research.method.state import Inquiry, Revision, Run
from research.text.messages import Message, joined
from research.text.quotes import source_of

_NOT_REREAD = Message("not_reread", "A source could not be checked.")


def reread_sources(run: Run, jobs: Jobs) -> None:
    if not run.progress.rereading:
        return
    in_use = {quote for claim in run.draft.claims for quote in claim.cites + claim.rivals}
    cited: dict[int, list[str]] = {source_of(quote): [] for quote in sorted(in_use)}
    # Unused quotes too, which a later revision could take up.
    for quote_id in sorted(in_use | run.quotes.keys() - run.withdrawn):
        cited.get(source_of(quote_id), []).append(quote_id)
    found = dict(together(partial(_reread, run, jobs, source, quotes) for source, quotes in cited.items()))
    run.progress.rereading = False
    stale = {quote_id: each for each in found.values() for quote_id in each.stale}
    run.withdrawn |= set(stale)
    draft = _follow_moves(run, list(found.values()), in_use)
    draft, _ = follow_premises(draft, mark_stale(draft, stale))
    if draft != run.draft:
        run.commit(Revision(kind="stale", draft=draft))
    run.progress.agenda = [*_mending(run, stale), *_reading_news(run, found), *_searches_again(run)]
    run.progress.extra_questions = len(run.progress.agenda) - run.options.questions


def _reread(run: Run, jobs: Jobs, source: int, quotes: list[str]) -> tuple[int, Reread]:
    try:
        result = jobs.result(f"reread/{source}", "reread", {"source": source, "quotes": quotes}.copy)
    except JobFailed as error:
        run.progress.note_troubles([joined(_NOT_REREAD, str(error))])
        return source, Reread(successor=source)
    return source, Reread.model_validate(result)


def _follow_moves(run: Run, found: list[Reread], in_use: set[str]) -> Draft:
    """Cites each quote where it now stands. The judge reads it again only if its surroundings have changed."""
    moved = {was: quote for each in found for was, quote in each.moved.items()}
    if not moved:
        return run.draft
    unsettled = {quote_id for each in found for quote_id in each.reframed}
    gone = {quote_id for each in found for quote_id in each.stale}
    _note_moves(run, moved, in_use)

    def now(quote_ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(moved[each].id if each in moved else each for each in quote_ids)

    def follow(claim: Sentence) -> Sentence:
        if unsettled.intersection(claim.cites) and gone.isdisjoint(claim.cites):
            run.progress.rechecks.append(claim.id)
            claim = replace(claim, state=State.UNCHECKED, reason="", rivals=())
        cells = tuple(map(now, claim.cell_cites))
        return replace(claim, cites=now(claim.cites), rivals=now(claim.rivals), cell_cites=cells)

    return run.draft.map_claims(follow)


def _note_moves(run: Run, moved: dict[str, Quote], in_use: set[str]) -> None:
    """Facts are only ever added to, so each is found once more, with its quotes in their new places."""
    facts = (
        fact.model_copy(
            update={"quotes": [moved.get(q.id, q) for q in fact.quotes], "section_id": finding.home_of(fact)}
        )
        for finding in run.findings
        for fact in finding.facts
        if moved.keys() & fact.cites and (run.is_sound(fact) or in_use.intersection(fact.cites))
    )
    if anew := unknown(facts, run.all_facts):
        question, number = "Where the quotes of changed sources now stand", len(run.findings) + 1
        run.findings.append(
            Finding(number=number, section_id=anew[0].section_id, question=question, search=run.request, facts=anew)
        )
    run.withdrawn |= set(moved)


def _mending(run: Run, stale: dict[str, Reread]) -> Iterator[Inquiry]:
    """The summary is mended from the sections, so only a quote that none of them cites is sought for its sake."""
    sought: set[str] = set()
    for section in sorted(run.draft.sections, key=lambda section: section.id == SUMMARY_ID):
        is_summary = section.id == SUMMARY_ID
        for claim in (c for block in section.blocks if not block.locked for c in block.claims if not c.author):
            gone = [quote for quote in claim.cites if quote in stale and not (is_summary and quote in sought)]
            sought.update(gone)
            mend = Inquiry(section_id=run.plan[0].id if is_summary else section.id, question=claim.text, mends=True)
            for source in dict.fromkeys(stale[quote].successor for quote in gone):
                own = [quote for quote in gone if stale[quote].successor == source]
                within = [stretch for quote in own for stretch in stale[quote].stale[quote]]
                if within or stale[own[0]].is_computed:
                    yield mend.model_copy(update={"only_source": source, "within": within}, deep=True)
                elif section.id not in run.progress.unsearched:  # it may have gone to another address
                    yield mend.model_copy(deep=True)


def _reading_news(run: Run, found: dict[int, Reread]) -> Iterator[Inquiry]:
    """What a cited source has gained is read with the question that it first answered."""
    news: dict[int, set[tuple[int, int]]] = {}
    for each in found.values():  # of two cited versions, the older would report what the newer had
        news[each.successor] = news.get(each.successor, set(each.news)).intersection(each.news)
    for source, each in found.items():
        if within := news.pop(each.successor, None):
            origins = {quote.origin for quote in run.quotes.values() if source_of(quote.id) == source}
            asked = next(g for g in run.findings if any(q.origin in origins for f in g.facts for q in f.quotes))
            home = asked.section_id if run.item(asked.section_id) else run.plan[0].id
            yield Inquiry(section_id=home, question=asked.question, only_source=each.successor, within=sorted(within))


def _searches_again(run: Run) -> list[Inquiry]:
    """The first fruitful search of each section. A refresh reads only what was published since the report."""
    first = {finding.section_id: finding for finding in reversed(run.findings) if finding.facts}
    return [
        Inquiry(section_id=item.id, question=asked.question, lookups=[Lookup(tool="search", text=asked.search)])
        for item in run.plan
        if (asked := first.get(item.id)) and item.id not in run.progress.unsearched
    ]
