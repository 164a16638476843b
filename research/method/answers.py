"""Answers a question with facts. The model points at numbered sentences, and code copies the quotes."""

from research.checking.figures import figures, veto
from research.evidence.facts import Fact, Passage, evidence_in
from research.evidence.lines import MOST_LINES, RECOGNISED, Line, named_lines, number_lines, quotes_of
from research.method.evolution import evolve
from research.method.gists import quotes_for
from research.method.jobs import Inputs, Jobs
from research.method.prose import one_line
from research.method.state import Run, Step
from research.method.wording import stands_alone
from research.text.languages import detect_language
from research.text.quotes import Place
from research.text.words import overlap, similarity, terms

_SAME_FACT = 0.75


def answer(run: Run, jobs: Jobs, step: Step, passages: list[Passage]) -> list[Fact]:
    if not passages:
        return []
    lines = number_lines(passages)
    setting, close = run.options.answer, run.options.close_wording
    offered = lines
    if close and not (run.options.short or step.only_source):
        offered = _untaken([line for line in lines if stands_alone(line.text)], passages, run.facts)
    item = run.item(step.section_id)
    words = item.words if item else 0
    limit = 2 if run.options.short else min(10, max(3, words // 40) if close else max(4, words // 30))

    def inputs(variant: int) -> Inputs:
        # Variants read different passages, so they add coverage as well as diversity.
        own = range(variant % len(passages), len(passages), setting.variants)
        shown = [
            passages[index].model_dump(include={"title", "heading", "published"})
            # A straight quotation mark that the model copies would end its JSON string.
            | {"lines": [(line.number, line.text.replace('"', "'")) for line in offered if line.passage == index]}
            for index in own
        ]
        shown = [passage for passage in shown if passage["lines"]]
        return {"question": step.question, "passages": shown, "limit": limit, "words": 45 * limit, "gists": close}

    facts: list[Fact] = []
    for claimed in evolve(jobs, f"{step.key}/answer", "answer", setting, inputs)["facts"]:
        text, numbers = one_line(claimed["fact"]), claimed["sentences"]
        is_quotable = close and _needs_no_translation(text, numbers, lines, passages, run.options.language)
        if is_quotable:
            found = quotes_for(text, numbers, lines, passages, each_source=run.options.short)
        else:
            found = list(filter(None, [ground(text, numbers, lines, passages)]))
        facts += [fact for fact in found if not is_known(fact, facts)]
    if step.only_source:  # the question is an outdated sentence, and only what now stands in its place is wanted
        facts.sort(key=lambda fact: -similarity(fact.text, step.question))
        return [fact for fact in facts[:1] if similarity(fact.text, step.question) >= RECOGNISED]
    return _in_reading_order(facts) if close and not run.options.short else facts


def _in_reading_order(facts: list[Fact]) -> list[Fact]:
    """A source's own sentences make most sense in its own order."""
    places = {fact.cites: Place.of(fact.cites[0]) for fact in facts}
    sources = [place.source_id for place in places.values()]
    return sorted(facts, key=lambda fact: (sources.index(places[fact.cites].source_id), places[fact.cites].start))


def _untaken(lines: list[Line], passages: list[Passage], facts: list[Fact]) -> list[Line]:
    """A small model picks the same sentence for every question that it is shown with."""
    quotes = [quote for fact in facts for quote in fact.quotes]
    return [
        line
        for line in lines
        if not any(quote.origin == passages[line.passage].origin and line.text in quote.text for quote in quotes)
    ]


def ground(text: str, numbers: list[int], lines: list[Line], passages: list[Passage]) -> Fact | None:
    """The fact with the sentences that really say it; None if it has figures that they lack."""
    named = named_lines(numbers, lines)
    matched = _best_lines(text, lines, named)
    recognised = overlap(text, " ".join(line.text for line in matched)) >= RECOGNISED
    for choice in (matched if recognised else named, sorted({*matched, *named})):
        quotes = quotes_of(choice, passages)
        if text and quotes and (recognised or named) and not veto(text, evidence_in(quotes)):
            return Fact(text=text, quotes=quotes)
    return None


def _needs_no_translation(
    text: str, numbers: list[int], lines: list[Line], passages: list[Passage], language: str
) -> bool:
    source = passages[next(iter(named_lines(numbers, lines) or lines)).passage].text if lines else ""
    written, read = language or detect_language(text), detect_language(source)
    return written == read or not (written and read)


def is_known(fact: Fact, known: list[Fact]) -> bool:
    """A like-worded fact with other figures, or from an unrelated source, is news: it may disagree or confirm."""
    origins = {quote.origin for quote in fact.quotes}
    return any(
        any(quote.origin in origins for quote in other.quotes)
        and similarity(fact.text, other.text) >= _SAME_FACT
        and figures(fact.text) == figures(other.text)
        for other in known
    )


def _best_lines(text: str, lines: list[Line], named: list[Line]) -> list[Line]:
    """Covers the fact's wording with a few sentences of one source, preferring those that the model named."""
    missing = set(terms(text))
    chosen: list[Line] = []
    while lines and len(chosen) < MOST_LINES:
        best = max(lines, key=lambda line: len(missing & terms(line.text)) + (1.5 if line in named else 0))
        is_afar = bool(chosen) and best.passage != chosen[0].passage
        if len(missing & terms(best.text)) < (1 if best in named else 4 if is_afar else 2):
            break
        chosen.append(best)
        missing -= terms(best.text)
        lines = [line for line in lines if line != best and (line.source_id == best.source_id or line in named)]
    return sorted(chosen)
