"""Kinds of request, and their sections. By itself, a small model plans a decision as the request said again."""

import re

from research.method.jobs import Inputs
from research.text.words import terms

_CUES = {
    "": r"^how (?:to|(?:can|could|do|does|should) (?:i|we|you|one|someone)|(?:can|should) an?)\b",
    "decision": r"(?:^|[.?!,:] )(?:should|shall|ought)\b|\b(?:whether|worth|(?:i|we) should)\b",
    "comparison": r"\b(?:differ(?:s|ences?)?|compar(?:e[sd]?|ison)|versus|vs)\b",
}


def kind_of(request: str) -> str:
    """Empty for any other request, such as one that asks how to compare, and for one that is not in English."""
    return next((kind for kind, cue in _CUES.items() if re.search(cue, request.strip(), re.IGNORECASE)), "")


def sections_for(kind: str, plan: Inputs, request: str) -> list[tuple[str, str]]:
    """Titles and goals. Any other request's questions are its titles, as the model would copy those from a source."""
    if kind == "decision":
        return [
            ("What it gains", f"What are the benefits of {plan['subject']}?"),
            ("Costs and limits", f"What are the costs, risks and limits of {plan['subject']}?"),
        ]
    if kind == "comparison":
        things = (thing for thing in _distinct(plan["things"]) if terms(thing) < terms(request))
        each = [(thing[0].upper() + thing[1:], f"What is meant by {thing}?") for thing in things]
        return [("How they differ", request), *each]  # first, so that it has the pick of the sentences
    return [(question, question) for question in _distinct(plan["questions"]) or [request]]


def _distinct(texts: list[str]) -> list[str]:
    return list({terms(text): text.strip() for text in texts if terms(text)}.values())
