"""Finds the sentences that new facts overturn, though their own quotes still stand."""

from research.drafts.draft import SUMMARY_ID
from research.evidence.facts import Fact
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.replies import Reply
from research.method.state import Run
from research.method.step import Step
from research.text.inline import plain
from research.text.words import overlap

_PROMPT = """\
These sentences of a finished report were right when it was written.
<sentences>
{% for sentence in sentences %}
S{{ loop.index }}: {{ sentence.text }}
{% endfor %}
</sentences>

Its sources have been read again, and now also say:
<news>
{% for fact in news %}
N{{ loop.index }}: {{ fact }}
{% endfor %}
</news>

Which sentences are no longer true, or no longer the right answer or advice? Think of a figure or status that a later \
one replaces, and of a count, total, ranking, "only" or "latest" that a new item alters. Leave out a sentence that is \
still true of its own subject and time, or to which the news only adds.
Reply with JSON on one line, with an empty list if there is none: {"outdated": [{"sentence": 1, "news": 1}]}
"""


class Overturned(Reply):
    sentence: int
    news: int


class Outdated(Reply):
    outdated: list[Overturned]


def _shown(inputs: Inputs) -> Inputs:
    return {"ids": [sentence["id"] for sentence in inputs["sentences"]], "facts": inputs["news"]}


STEP = Step("outdate", _PROMPT, Outdated, "light", ("sentences",), echo=_shown)


def outdated_by(run: Run, jobs: Jobs, key: str, facts: list[Fact]) -> dict[str, str]:
    """By each sentence's id, the fact that overturns it."""
    summary = run.draft.section(SUMMARY_ID)
    leading = {claim.id for claim in summary.claims} if summary else set()
    news, quotes = [fact.text for fact in facts], {quote for fact in facts for quote in fact.cites}
    standing = [claim for claim in run.draft.claims if not claim.is_noise and quotes.isdisjoint(claim.cites)]
    if run.options.close_wording:  # only the summary is the small model's own, and it cannot be asked
        return {claim.id: news[0] for claim in standing if claim.id in leading and not claim.author}

    def inputs() -> Inputs:
        said = " ".join(news)
        likely = sorted(standing, key=lambda claim: (claim.id not in leading, -overlap(claim.text, said)))
        return {"sentences": [{"id": c.id, "text": plain(c.text)} for c in likely], "news": news, "words": 200}

    try:
        reply = jobs.result(f"{key}/outdate", STEP.name, inputs)
    except JobFailed as error:
        run.progress.note_troubles([str(error)])
        return {}
    ids, told = dict(enumerate(reply["ids"], 1)), dict(enumerate(reply["facts"], 1))
    named = ((ids.get(each["sentence"]), told.get(each["news"])) for each in reply["outdated"])
    return {id_: fact for id_, fact in named if fact and id_ in {claim.id for claim in standing}}
