"""A short answer's hops, for a small model. Left to write them, it asks the request again in other words.

So the first question is the request, and each later one looks up a name: one of the request's that no fact speaks of
yet, or one that the facts give for what the request only describes, such as "the director".
"""

from research.method import names
from research.method.evolution import evolve
from research.method.jobs import Jobs
from research.method.prose import one_line
from research.method.state import Run, Step
from research.text.words import overlap, terms

_MOST_CHOICES = 8
_SAME_NAME = 0.6


def follow(run: Run, jobs: Jobs, step: Step) -> None:
    """Gives the step its question, if one is left."""
    if not run.findings:
        step.question = one_line(run.request)
    else:
        step.question, step.is_lookup = _next_name(run, jobs, step), True
    step.search = step.question


def _next_name(run: Run, jobs: Jobs, step: Step) -> str:
    asked = [finding.question for finding in run.findings[1:]]
    if unmentioned := run.unmentioned:  # while one of these stays unknown, no other lookup can bring an answer
        return next((name for name in unmentioned if name not in asked), "")
    titles = {quote.title for fact in run.facts for quote in fact.quotes}

    def is_followed(name: str) -> bool:
        return name in asked or any(overlap(name, title) >= _SAME_NAME for title in titles)

    facts = [fact.text for fact in run.facts if overlap(fact.quotes[0].title, run.request) >= _SAME_NAME]
    roles = {name: role for fact in facts for name, role in names.with_roles(fact) if overlap(name, run.request) < 1}
    if described := [name for name, role in roles.items() if terms(role) & terms(run.request)]:
        return next((name for name in described if not is_followed(name)), "")
    choices = list(roles)[:_MOST_CHOICES]
    if len(titles) > 1 or set(choices) & set(asked) or all(map(is_followed, choices)):
        return ""  # the hop is made, or the request compares things that it names; a further pick is only a guess
    inputs = {"facts": facts, "choices": choices, "words": 20}
    reply = evolve(jobs, f"{step.key}/question", "question", run.options.question, lambda _: inputs)
    return next((name for name in choices if terms(name) == terms(reply["about"]) and not is_followed(name)), "")
