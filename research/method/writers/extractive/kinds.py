"""What kind of request it is. Left to itself, a small model plans even a decision as the request said again."""

import re

_CUES = {
    "": r"^how (?:to|(?:can|could|do|does|should) (?:i|we|you|one|someone)|(?:can|should) an?)\b",
    "decision": r"(?:^|[.?!,:] )(?:should|shall|ought)\b|\b(?:whether|worth|(?:i|we) should)\b",
    "comparison": r"\b(?:differ(?:s|ences?)?|compar(?:e[sd]?|ison)|versus|vs)\b",
}


def kind_of(request: str) -> str:
    """Empty for any other request, such as one that asks how to compare, and for one that is not in English."""
    return next((kind for kind, cue in _CUES.items() if re.search(cue, request.strip(), re.IGNORECASE)), "")
