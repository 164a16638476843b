import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

from research.sources.web.gates import Gate
from research.sources.web.providers.base import Busy


def refuse(gate, **how):
    with pytest.raises(Busy) as refusal, gate.passage(lambda: None):
        raise Busy("No.", **how)
    return refusal.value.retry_after


@pytest.mark.parametrize(
    ("how", "rests"),
    [({}, [2, 20, 3600]), ({"is_block": False}, [2, 20, 300]), ({"retry_after": 60}, [60, 60, 300])],
)
def test_rests_grow_and_an_answer_ends_them(pauses, how, rests):
    gate = Gate("It", 10)
    for _ in rests:
        pauses.append(refuse(gate, **how))
    assert pauses == rests
    with gate.passage(lambda: None):
        pass
    assert refuse(gate) == 2


@pytest.mark.parametrize("seed", range(10))
def test_a_crowd_of_searches_sends_at_most_three_into_a_block(pauses, seed):
    gate, sent, chance = Gate("It", 1000), count(1), random.Random(seed)

    def search(seconds):
        with suppress(Busy), gate.passage(lambda: None):
            number = next(sent)
            time.sleep(seconds)
            if number > 4:
                raise Busy("No.")

    for _ in range(4):
        with ThreadPoolExecutor(21) as pool:
            list(pool.map(search, [chance.random() / 100 for _ in range(21)]))
        pauses.append(30)
    assert next(sent) - 1 == 4 + 3
