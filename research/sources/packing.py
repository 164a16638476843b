"""Packs the places of the terms that a run of passages often has, as FTS5 gives a term's places only one by one."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

SPAN = 1 << 16  # more than a passage has words
RUN = 1000  # passages, so that a place within a run fits PACKED
PACKED = np.dtype("<u4")
_OFTEN = 8
_BLANK = "_"  # no word has this form


def packed(run: Sequence[tuple[str, str]]) -> tuple[dict[str, bytes], list[list[str]]]:
    """Those terms' places, counted from the run's start; and each passage's two lists of terms with blanks for them."""
    passages = [[terms.split() for terms in passage] for passage in run]
    counts = Counter(chain.from_iterable(chain.from_iterable(passages)))
    places: dict[str, list[int]] = {term: [] for term, count in counts.items() if count >= _OFTEN}
    for number, passage in enumerate(passages):
        for terms in passage:
            for position, term in enumerate(terms):
                if term in places:
                    places[term].append(number * SPAN + position)
                    terms[position] = _BLANK
    rest = [[" ".join(terms) for terms in passage] for passage in passages]
    return {term: np.array(held, PACKED).tobytes() for term, held in places.items()}, rest
