"""The model gives the gist of each fact that answers the question, and code takes the statement that it comes from."""

from collections import Counter

from research.drafts.reply import one_line
from research.evidence.facts import Answer, Fact, Passage
from research.evidence.lines import number_lines
from research.method.evolution import evolve
from research.method.jobs import Inputs, Jobs
from research.method.reading import Found
from research.method.replies import Reply
from research.method.state import Inquiry, Run
from research.method.step import Step
from research.method.steps.answer import ground
from research.method.writers.extractive.statements import Statement, is_code, sentences_in, statements_in
from research.method.writers.extractive.wording import as_stated, attributed
from research.text.languages import detect_language, without_region
from research.text.words import overlap, similarity, terms

_FEWEST_FACTS, _MOST_FACTS, _WORDS_A_FACT = 3, 8, 55
_RECOGNISED = 0.5  # of a gist's terms
_NAMED_BONUS = 0.5  # of a rare word: a small model often miscounts, so its number only breaks a tie
_USUAL_TERMS = 10
_TITLED = 0.5
_LONGEST_SHOWN = 600  # characters
_PROMPT = """\
{% if stage != "merge" %}
<passages>
{% for statement in statements %}
{% if loop.changed(statement.place) %}
({{ statement.place }})
{% endif %}
[{{ statement.number }}] {{ statement.text }}
{% endfor %}
</passages>

{% endif %}
<question>{{ question }}</question>
{% if short %}
The request: {{ brief }}
State the one or two facts above that the request needs, each in a few words, with its number.
{% else %}
Give the {{ limit }} facts above that answer it most directly, each on a different point. State each in under 15 \
words of {{ language }}, with its number. If nothing bears on the question, give no facts.
{% endif %}
Reply with JSON on one line: {"facts": [{"fact": "...", "number": number}, ...]}
"""


class Gist(Reply):
    fact: str
    number: int = 0


class Gists(Reply):
    facts: list[Gist]


STEP = Step("extractive_answer", _PROMPT, Gists, "light", ("statements",))


def answer(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
    passages, is_hop = found.passages, run.options.short
    if is_hop:  # a name's own page is all that its look-up needs
        passages = [each for each in passages if similarity(each.title, inquiry.question) > _TITLED] or passages
    offered = _untaken(run, sentences_in(passages) if is_hop else statements_in(passages))
    if inquiry.mends and not any(_needs_translating(run, passage) for passage in passages):
        # The question is an outdated sentence, and the refresh itself picks the closest.
        return Answer(facts=[fact for statement in offered for fact in _facts(statement, passages, is_hop=is_hop)])
    if not offered:
        return Answer()

    picked: dict[int, list[Fact]] = {}
    for gist in _gists(run, jobs, inquiry, offered, passages):
        text, place = one_line(gist["fact"], run.request), gist["number"] - 1
        if 0 <= place < len(offered) and _needs_translating(run, passages[offered[place].lines[0].passage]):
            numbers = [line.number for line in offered[place].lines]
            translated = ground(text, numbers, number_lines(passages), passages)
            picked[place] = [translated] if translated else []
        else:
            places = _meant(text, place, offered, passages, is_hop=is_hop)
            picked |= {each: _facts(offered[each], passages, is_hop=is_hop) for each in places}
    return Answer(facts=[fact for place in sorted(picked) for fact in picked[place]])


def _untaken(run: Run, statements: list[Statement]) -> list[Statement]:
    """A small model picks the same sentence for every question that it is shown with, and from every source."""
    taken = [" ".join(quote.text.split()) for fact in run.facts for quote in fact.quotes]
    fresh = []
    for statement in statements:
        own = [" ".join(line.text.split()) for line in statement.lines if not is_code(line.text)]
        if not any(text in other for text in own for other in taken):
            fresh.append(statement)
            taken += own
    return fresh


def _gists(run: Run, jobs: Jobs, inquiry: Inquiry, offered: list[Statement], passages: list[Passage]) -> list[Inputs]:
    item, setting = run.item(inquiry.section_id), run.options.answer
    wanted = min(_MOST_FACTS, max(_FEWEST_FACTS, item.words // _WORDS_A_FACT if item else 0))
    limit = 2 if run.options.short else wanted

    def shown(number: int, statement: Statement) -> Inputs:
        passage = passages[statement.lines[0].passage]
        # A straight quotation mark that the model copies would end its JSON string.
        text = statement.text[:_LONGEST_SHOWN].replace('"', "'")
        return {"number": number, "text": text, "place": ", ".join(filter(None, [passage.title, passage.heading]))}

    def inputs(variant: int) -> Inputs:
        """Variants read different stretches, so they add coverage as well as diversity."""
        statements = [shown(number, statement) for number, statement in enumerate(offered, 1)]
        start, end = (share * len(offered) // setting.variants for share in (variant, variant + 1))
        own = statements[start:end] or statements
        return {"question": inquiry.question, "statements": own, "limit": limit, "words": 30 * limit}

    return list(evolve(jobs, f"{inquiry.key}/answer1", STEP, setting, inputs)["facts"][:limit])


def _needs_translating(run: Run, passage: Passage) -> bool:
    read = detect_language(passage.text)
    return bool(read and run.options.language) and read != without_region(run.options.language)


def _meant(gist: str, named: int, offered: list[Statement], passages: list[Passage], *, is_hop: bool) -> list[int]:
    """The place of the statement that a gist comes from. A hop's gist may join those of several sources."""
    spread = Counter(term for statement in offered for term in terms(statement.text))
    titles = [passages[statement.lines[0].passage].title for statement in offered]

    def shared(place: int) -> frozenset[str]:
        """Every sentence of a source is about its title, so those words tell none from another."""
        return terms(gist) & terms(offered[place].text) - terms(titles[place])

    def fit(place: int) -> float:
        rarity = sum(spread[term] ** -0.5 for term in shared(place))
        breadth = 1 if is_hop else max(1, len(terms(offered[place].text)) / _USUAL_TERMS)  # a long list has any word
        return float(rarity / breadth**0.5 + _NAMED_BONUS * (place == named))

    def is_its_source(place: int) -> bool:
        """A gist from the model's memory shares a few words with some sentence too."""
        text = offered[place].text
        return overlap(gist, f"{titles[place]} {text}") >= _RECOGNISED and len(terms(gist) & terms(text)) > 1

    ranked = sorted(range(len(offered)), key=fit, reverse=True)
    if not is_hop:
        return list(filter(is_its_source, ranked))[:1]
    leading = {titles[place]: place for place in reversed(ranked)}
    titled = (place for title, place in leading.items() if overlap(title, gist) >= _TITLED)
    return [place for place in (ranked[0], *titled) if shared(place)]


def _facts(statement: Statement, passages: list[Passage], *, is_hop: bool) -> list[Fact]:
    """Code is quoted with the sentence that introduces it. Each item or row is a fact of its own."""
    first, last = statement.sentences[0], statement.sentences[-1]
    passage = passages[first.passage]
    quote = passage.quote(first.start, last.end)
    shown = [passage.quote(line.start, line.end) for line in statement.shown]
    lacks_subject = is_hop and overlap(quote.title, quote.text) < _TITLED
    code = [each for each in shown if is_code(each.text)]
    own = Fact(text=attributed(quote) if lacks_subject else as_stated(quote), quotes=[quote, *code])
    return [own, *(Fact(text=as_stated(each), quotes=[each]) for each in shown if each not in code)]
