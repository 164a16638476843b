"""How many calls a run makes, and how many of them follow one another, for estimates of its time."""

from math import ceil
from typing import NamedTuple

from research.method.options import Evolution, Options


class _Stage(NamedTuple):
    calls: int
    chain: int  # of calls that wait for one another
    weight: float = 1  # of one call's time


def expected_calls(options: Options) -> int:
    return sum(stage.calls for stage in _stages(options))


def longest_chain(options: Options) -> int:
    return sum(stage.chain for stage in _stages(options))


def share_done(options: Options, calls: int) -> float:
    """Of a run's time, after so many calls."""
    done = whole = 0.0
    for stage in _stages(options):
        done += stage.weight * max(0, min(stage.calls, calls))
        whole += stage.weight * stage.calls
        calls -= stage.calls
    return done / whole


def _stages(options: Options) -> tuple[_Stage, _Stage, _Stage]:
    """Those that open a run, research it, and close it."""
    parts = 1 if options.whole_draft else options.sections
    opening = _Stage(options.plan.calls + parts, _chain(options.plan) + 1)
    waves = ceil(options.questions / options.at_once)
    asking = options.question.calls + options.answer.calls
    if options.whole_draft:
        research = _Stage(
            options.questions * (asking + 2), waves * (_chain(options.question) + _chain(options.answer) + 2)
        )
        return opening, research, _Stage(options.report.calls + 1, _chain(options.report) + 1)
    if options.close_wording:  # code revises, and an answer's reading takes most of the time
        research = _Stage(options.questions * asking, waves * (_chain(options.question) + _chain(options.answer)), 2)
        return opening, research, _Stage(options.report.calls + 1, _chain(options.report) + 1, 1.5)
    united = (options.question.variants > 1) + (options.answer.variants > 1)  # by code
    looking = min(1, options.tool_turns)
    hop = 2 + 2 * (options.question.rounds + options.answer.rounds) + looking
    research = _Stage(options.questions * (asking - united + looking + 2), waves * hop + 2)
    # The outline; each section, checked; the editor; then its orders, the summary and the repairs, each checked.
    return opening, research, _Stage(4 + parts * (options.report.calls + 4), 2 + _chain(options.report) + 1 + 3 * 2)


def _chain(evolution: Evolution) -> int:
    """Variants run side by side."""
    return 1 + 2 * evolution.rounds + (evolution.variants > 1)
