"""Cuts evidence down to the sentences that bear on a claim. An entailment model is trained on short texts."""

import re
from collections.abc import Sequence

from research.text.sentences import sentences_of
from research.text.words import terms

_LONGEST = 700  # characters
_LONGEST_SENTENCE = 60  # words
_ADDRESS = re.compile(r"(?:\[\d+\] )?https?://\S+")
_LINKS = re.compile(
    r"^(?:(?:additionally|furthermore|moreover|however|finally|lastly|overall|similarly|meanwhile|therefore|thus|also"
    r"|specifically|first(?:ly)?|second(?:ly)?|yes|no|in (?:addition|summary|conclusion|contrast|general|fact|short)"
    r"|for (?:example|instance)|on the other hand), |it is (?:important to note|worth noting) that )|\balso ",
    re.IGNORECASE,
)


def assertion(claim: str) -> str:
    """Without the words that only tie it to the text around it, for which the model would want evidence too."""
    bare = _LINKS.sub("", " ".join(claim.replace("**", "").split()))
    return bare[:1].upper() + bare[1:]


def excerpt(claim: str, evidence: Sequence[str]) -> str:
    """Takes first what adds most of the claim's words, then what shares most, and keeps the order of the text."""
    parts = list(dict.fromkeys(part for passage in evidence for part in _parts(_ADDRESS.sub("", passage))))
    own = terms(claim)
    wanted, room, left, taken = set(own), _LONGEST, list(range(len(parts))), list[int]()
    while left := [place for place in left if not taken or len(parts[place]) <= room]:
        best = max(left, key=lambda place: (len(wanted & terms(parts[place])), len(own & terms(parts[place]))))
        left.remove(best)
        taken.append(best)
        wanted -= terms(parts[best])
        room -= len(parts[best])
    return " ".join(parts[place] for place in sorted(taken))


def _parts(passage: str) -> list[str]:
    sentences = (sentence.split() for line in passage.splitlines() for sentence in sentences_of(line))
    return [
        " ".join(words[start : start + _LONGEST_SENTENCE])
        for words in sentences
        for start in range(0, len(words), _LONGEST_SENTENCE)
    ]
