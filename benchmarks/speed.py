"""Times whole runs of `redraft serve` against the stand-in services, and counts their tokens. Use a quiet machine.

    python -m benchmarks.speed [ROW]... [--detail] [--speed X]

All rows take about 25 minutes, nearly all of it spent waiting for `paper` and `scale`, which run side by side.
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from benchmarks.speed_chain import seconds_of
from benchmarks.speed_run import measure

RUNS = {
    # As the first run after a start, it pays for what loads late.
    "quick": {"depth": "quick", "words": 800, "warm": False},
    "standard": {"depth": "standard", "words": 2000, "warm": True},
    "paper": {"depth": "paper", "words": 2000, "warm": True},
    "long": {"depth": "standard", "questions": 200, "words": 2000, "warm": True},
}
SIDE_BY_SIDE = ("paper", "long")


def against_paper(standard, paper):
    yield "standard against paper: times as fast", paper.seconds / standard.seconds, "least", 14
    yield "standard against paper: share of output tokens", standard.output_tokens / paper.output_tokens, "most", 0.6


def whole_standard(standard):
    yield "standard, whole run: seconds", standard.seconds, "most", 80
    yield "standard, whole run: calls", len(standard.calls), "most", 200
    yield "standard, whole run: distinct source tokens", standard.distinct_source_tokens, "least", 240_000


def whole_quick(quick):
    yield "quick, whole run: seconds", quick.seconds, "most", 40


def first_sights(quick, standard):
    yield "first words on the page, quick: seconds", quick.seen["first words"], "most", 1.5
    yield "first words on the page, standard: seconds", standard.seen["first words"], "most", 1.5
    yield "whole first draft, standard: seconds", standard.seen["first draft"], "most", 15


def over_the_chain(quick, standard):
    for name, run in (("quick", quick), ("standard", standard)):
        yield f"wall time over the longest chain, {name}", run.seconds / seconds_of(run.chain), "most", 1.1


def at_scale(standard, long):
    tokens = (long.input_tokens + long.output_tokens) / (standard.input_tokens + standard.output_tokens)
    yield "200 questions against 20: times the tokens", tokens, "most", 12
    yield "200 questions against 20: times the CPU time", long.cpu_seconds / standard.cpu_seconds, "most", 12


ROWS = {
    "paper": (against_paper, "standard", "paper"),
    "standard": (whole_standard, "standard"),
    "quick": (whole_quick, "quick"),
    "first": (first_sights, "quick", "standard"),
    "chain": (over_the_chain, "quick", "standard"),
    "scale": (at_scale, "standard", "long"),
}


def describe(name, run, detail):
    lines = [
        f"{name}: {run.seconds:.1f} s, CPU {run.cpu_seconds:.1f} s; chain {seconds_of(run.chain):.1f} s",
        f"  {len(run.calls)} calls, {run.searches} searches; {run.input_tokens:,} tokens in "
        f"({run.repeated_prefix_tokens:,} in repeated prefixes, {run.cacheable_tokens:,} cacheable), "
        f"{run.output_tokens:,} out",
        f"  {run.distinct_source_tokens:,} tokens of distinct source text shown to the model",
        "  " + ", ".join(f"{sight} at {seconds:.2f} s" for sight, seconds in run.seen.items()),
    ]
    print(*lines, *(details(run) if detail else ()), sep="\n", flush=True)


def details(run):
    kinds = defaultdict(list)
    for call in run.calls:
        kinds[f"{call.request.task} {call.request.stage}"].append(call)
    for kind, calls in kinds.items():
        tokens_in, tokens_out = sum(call.input_tokens for call in calls), sum(call.output_tokens for call in calls)
        yield f"  {kind:<20}{len(calls):>5} calls{tokens_in:>11,} in{tokens_out:>9,} out"
    previous = run.chain[0].made
    for link in run.chain:
        yield f"  {link.key:<40}{link.seconds:>6.2f} s, and {link.ended - previous - link.seconds:.2f} s besides"
        previous = link.ended


def show(name, value, side, target):
    met = value <= target if side == "most" else value >= target
    figure, goal = (f"{number:,.0f}" if number > 999 else f"{number:.4g}" for number in (value, round(target, 3)))
    print(f"{name:<50}{figure:>9}   target: at {side} {goal}{'' if met else '   MISSED'}")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all")
    parser.add_argument("--detail", action="store_true", help="also show tokens by task, and the longest chain")
    parser.add_argument("--speed", type=float, default=1, help="of the stand-in; the targets on time assume 1")
    given = parser.parse_args()
    if unknown := set(given.rows) - ROWS.keys():
        parser.error(f"There is no row {min(unknown)}. Choose from {', '.join(ROWS)}.")
    rows = [row for name, row in ROWS.items() if name in (given.rows or ROWS)]
    needed = [name for name in RUNS if any(name in row for row in rows)]
    runs = {}

    def take(name):
        runs[name] = measure(given.speed, **RUNS[name])
        describe(name, runs[name], given.detail)

    for name in needed:
        if name not in SIDE_BY_SIDE:
            take(name)
    with ThreadPoolExecutor() as threads:
        list(threads.map(take, (name for name in needed if name in SIDE_BY_SIDE)))
    print()
    met = [show(*figure) for figures, *names in rows for figure in figures(*map(runs.get, names))]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
