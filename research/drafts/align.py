"""Carries the ids of blocks and sentences from one revision to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

from research.drafts.draft import Block
from research.text.words import similarity

SAME_SENTENCE = 0.5


def pair_texts(old: Sequence[str], new: Sequence[str], threshold: float = SAME_SENTENCE) -> dict[int, int]:
    """Maps positions in `new` to positions in `old`, one to one, the most alike first."""
    scored = [(similarity(a, b), i, j) for i, a in enumerate(old) for j, b in enumerate(new)]
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for score, i, j in sorted(scored, key=lambda pair: (-pair[0], abs(pair[1] - pair[2]))):
        if score >= threshold and j not in pairs and i not in taken:
            pairs[j] = i
            taken.add(i)
    return pairs


def new_id(prefix: str, *seeds: object) -> str:
    return prefix + blake2b(repr(seeds).encode(), digest_size=5).hexdigest()


def carry_ids(old: Sequence[Block], new: Sequence[Block], seed: str) -> tuple[Block, ...]:
    """Gives `new` the ids of what it continues in `old`. Fresh ids derive from `seed`, unique to this rewrite."""
    before = [(block.id, sentence) for block in old for sentence in block.sentences]
    pairs = pair_texts([s.text for _, s in before], [s.text for block in new for s in block.sentences])
    carried: list[Block] = []
    position = 0
    for block in new:
        sentences, origins = [], Counter[str]()
        for sentence in block.sentences:
            sentence_id = new_id("s", seed, position)
            if position in pairs:
                origin, earlier = before[pairs[position]]
                sentence_id = earlier.id
                origins[origin] += 1
            sentences.append(replace(sentence, id=sentence_id))
            position += 1
        free = (origin for origin, _ in origins.most_common() if all(origin != done.id for done in carried))
        carried.append(replace(block, id=next(free, new_id("b", seed, position)), sentences=tuple(sentences)))
    return tuple(carried)
