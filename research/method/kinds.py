"""What kind of request it is, for a small model's plan. It cannot tell, and copies whichever example it is shown."""

import re

from research.text.words import count_words

_SHORT_WORDS = 25
_CUES = {
    "how-to": r"^how (?:to|(?:can|could|do|does|should) (?:i|we|you|one|someone)|(?:can|should) an?)\b",
    "decision": r"(?:^|[.?!,:] )(?:should|shall|ought)\b|\b(?:whether|worth|(?:i|we) should)\b",
    "comparison": r"\b(?:differ(?:s|ences?)?|compar(?:e[sd]?|ison)|versus|vs)\b",
}


def kind_of(request: str) -> str:
    """Empty for any other request, and for one that is not in English."""
    return next((kind for kind, cue in _CUES.items() if re.search(cue, request.strip(), re.IGNORECASE)), "")


def is_short(request: str) -> bool:
    return count_words(request) <= _SHORT_WORDS


def is_narrow(request: str) -> bool:
    """A decision, a comparison or a long brief also needs passages that share few of its words."""
    return is_short(request) and kind_of(request) not in ("decision", "comparison")
