"""A cell whose text changes its font along the way."""

from collections.abc import Iterable
from typing import NamedTuple

from research.sources.readers.scripts import lowered, raised


class Run(NamedTuple):
    text: str
    is_struck: bool = False
    is_raised: bool = False
    is_lowered: bool = False


def current_text(runs: Iterable[Run]) -> str:
    kept = [run for run in runs if not run.is_struck]
    text = ""
    for position, run in enumerate(kept):
        if run.is_raised:
            text += raised(run.text, text, "".join(later.text for later in kept[position + 1 : position + 3]))
        else:
            text += lowered(run.text, text) if run.is_lowered else run.text
    return text
