"""Rules on a case by an entailment model and shared words together, which is surer than either."""

import re
from collections.abc import Callable
from math import log

from research.checking.cases import Case, Verdict
from research.checking.excerpts import assertion, excerpt
from research.text.languages import detect_language
from research.text.words import overlap

Entails = Callable[[str, str], dict[str, float]]  # of a premise and a claim: the chance of each relation
# Chosen on labelled claims; docs/evidence.md has the method.
_OF_THE_CLAIM, _OF_THE_PREMISE, _ENOUGH = 6, 13, 6.5
_LEAST_CHANCE, _SUREST = 0.01, 0.999999
_LONGEST = 3000  # characters; the model was trained on fewer, and its memory grows with their square


def rule(case: Case, entails: Entails, language: str) -> Verdict | None:
    """None for what the model cannot tell: whether two sources conflict, and anything that is not English."""
    claim = assertion(case.claim)
    premise = excerpt(claim, [re.sub("[«»]", "", quote) for quote in case.evidence])
    # The report's language comes first, as names can make a short English sentence look foreign.
    is_english = (language == "en" or _is_english(claim)) and _is_english(premise)
    if (case.is_copy and case.rival) or not is_english:
        return None
    if len(claim) + len(premise) > _LONGEST:
        return Verdict(kind="fails")
    chances = entails(premise, claim)
    chance = min(chances["entailment"], _SUREST)
    if chance < _LEAST_CHANCE or chances.get("contradiction", 0) > 0.5:  # however many words they share
        return Verdict(kind="fails")
    shared = _OF_THE_CLAIM * overlap(claim, premise) + _OF_THE_PREMISE * overlap(premise, claim)
    return Verdict(kind="supported" if log(chance / (1 - chance)) + shared > _ENOUGH else "fails")


def _is_english(text: str) -> bool:
    return detect_language(text) in ("en", "")
