"""A short answer's hops. Left to write them, a small model asks the request again in other words.

So the first question is the request, and each later one looks up a name: one of the request's that no fact speaks of
yet, or one that the facts give for what the request only describes, such as "the director".
"""

import re

from research.method.evolution import evolve
from research.method.jobs import Jobs
from research.method.replies import Reply
from research.method.state import Inquiry, Run
from research.method.step import Step
from research.text.inline import plain
from research.text.words import overlap, terms

_MOST_CHOICES = 8
_SAME_NAME, _MENTIONED = 0.6, 0.8
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĆČĐİŁŌŚŞŠŽ](?:\.|[\w'’-]*)"
_PARTICLE = r"(?:(?:of|the|d[aeiou]|de[lnr]|v[ao]n|la|le|bin|ibn) )*(?:al-|d['’])?"
_IN_REQUEST = re.compile(rf"(?<= ){_CAPITALISED}(?: (?:{_CAPITALISED}|\d+))*")
_ROLE = r"[a-z]+(?: and [a-z]+)? (?:by|to)"
_IN_STATEMENT = re.compile(rf"\b(?:(?P<role>{_ROLE}) )?(?P<name>{_CAPITALISED}(?: {_PARTICLE}{_CAPITALISED})+)")
_POSSESSIVE = re.compile(r"['’]s$")
_PROMPT = """\
Known so far:
{% for fact in facts %}
- {{ fact }}
{% endfor %}

The request: {{ brief }}
Whom or what does it ask about? Choose from: <choices>{{ choices | join("; ") }}</choices>
Reply with JSON on one line: {"about": "..."}
"""


class Choice(Reply):
    about: str


STEP = Step("extractive_next_question", _PROMPT, Choice, "light", ("facts",))


def follow(run: Run, jobs: Jobs, inquiry: Inquiry) -> bool:
    inquiry.question = _next_name(run, jobs, inquiry) if run.findings else " ".join(run.request.split())
    return bool(inquiry.question)


def unmentioned(run: Run) -> list[str]:
    """The people and things of the request that no one quote speaks of."""
    evidence = [f"{quote.title} {quote.text}" for fact in run.facts for quote in fact.quotes]
    names = (_POSSESSIVE.sub("", name) for name in _IN_REQUEST.findall(run.request))
    return [name for name in names if terms(name) and all(overlap(name, text) < _MENTIONED for text in evidence)]


def _next_name(run: Run, jobs: Jobs, inquiry: Inquiry) -> str:
    asked = [finding.question for finding in run.findings[1:]]
    if unknown := unmentioned(run):  # while one of these stays unknown, no other look-up can bring an answer
        return next((name for name in unknown if name not in asked), "")
    titles = {quote.title for fact in run.facts for quote in fact.quotes}

    def is_followed(name: str) -> bool:
        return name in asked or any(overlap(name, title) >= _SAME_NAME for title in titles)

    facts = [plain(fact.text) for fact in run.facts if overlap(fact.quotes[0].title, run.request) >= _SAME_NAME]
    roles = {name: role for fact in facts for name, role in _with_roles(fact) if overlap(name, run.request) < 1}
    if described := [name for name, role in roles.items() if terms(role) & terms(run.request)]:
        return next((name for name in described if not is_followed(name)), "")
    choices = list(roles)[:_MOST_CHOICES]
    if len(titles) > 1 or set(choices) & set(asked) or all(map(is_followed, choices)):
        return ""  # the hop is made, or the request compares things that it names; a further pick is only a guess
    inputs = {"facts": facts, "choices": choices, "words": 20}
    reply = evolve(jobs, f"{inquiry.key}/question", STEP, run.options.question, lambda _: inputs)
    return next((name for name in choices if terms(name) == terms(reply["about"]) and not is_followed(name)), "")


def _with_roles(text: str) -> list[tuple[str, str]]:
    """Each name, with the words that introduce it, as in "written and directed by".

    A name has two words or more here, since a single capitalised word is too often a month or a nationality.
    """
    found = (match for match in _IN_STATEMENT.finditer(text) if len(terms(match["name"])) > 1)
    return [(_POSSESSIVE.sub("", match["name"]), match["role"] or "") for match in found]
