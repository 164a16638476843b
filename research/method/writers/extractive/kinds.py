"""Kinds of request, and their sections. By itself, a small model plans a decision as the request said again."""

import re

_CUES = {
    "": r"^how (?:to|(?:can|could|do|does|should) (?:i|we|you|one|someone)|(?:can|should) an?)\b",
    "decision": r"(?:^|[.?!,:] )(?:should|shall|ought)\b|\b(?:whether|worth|(?:i|we) should)\b",
    "comparison": r"\b(?:differ(?:s|ences?)?|compar(?:e[sd]?|ison)|versus|vs)\b",
}


def kind_of(request: str) -> str:
    """Empty for any other request, such as one that asks how to compare, and for one that is not in English."""
    return next((kind for kind, cue in _CUES.items() if re.search(cue, request.strip(), re.IGNORECASE)), "")


def sections_for(kind: str, parts: list[str], request: str) -> list[tuple[str, str]]:
    """Titles and goals. `parts` are the things to be weighed or compared; of any other request, its questions."""
    if kind == "decision":
        return [
            ("What it gains", f"What are the benefits of {parts[0]}?"),
            ("Costs and limits", f"What are the costs, risks and limits of {parts[0]}?"),
        ]
    if kind == "comparison":
        each = [(thing[0].upper() + thing[1:], f"What is meant by {thing}?") for thing in parts]
        return [("How they differ", request), *each]  # first, so that it has the pick of the sentences
    return [(question, question) for question in parts]
