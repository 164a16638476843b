"""Puts runs through random faults of real processes, and counts what was lost or paid for twice.

python -m benchmarks.faults [--runs 20] [--faults 200] [--seed 1] [--embedded | --spare-workers]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.operations.chaos import SERVER_FAULTS, Chaos
from tests.processes import Site
from tests.standins.server import StandIns


def report(outcome, runs):
    figures = [
        ("runs complete", outcome.complete, f"all {runs}", outcome.complete == runs),
        ("runs with a flaw", len(outcome.flaws), "0", not outcome.flaws),
        ("finished jobs done again", outcome.redone, "0", not outcome.redone),
        (
            f"repeated model calls, of {outcome.calls}",
            outcome.repeated,
            f"at most the {outcome.in_flight} in flight when a worker died or froze",
            outcome.repeated <= outcome.in_flight,
        ),
        ("slowest exit after a signal, s", round(outcome.slowest_stop, 1), "at most 5", outcome.slowest_stop <= 5),
    ]
    print(f"{outcome.faults.total()} faults {dict(outcome.faults)}, of which {outcome.frozen_with_lock} froze a lock")
    for name, value, target, met in figures:
        print(f"{name:<36}{value:>6}   target: {target}{'' if met else '   MISSED'}")
    for run, flaws in outcome.flaws.items():
        print(run, "; ".join(flaws))
    return all(met for *_, met in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--embedded", action="store_true")
    mode.add_argument("--spare-workers", action="store_true", help="then no call at all may be repeated")
    parser.add_argument("--log", type=Path, help="a file for what the processes logged")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, StandIns(speed=2) as standins:
        site = Site(Path(folder), standins)
        try:
            if not given.embedded:
                site.use_server_mode()
            kinds = [kind for kind in SERVER_FAULTS if "worker" not in kind] if given.spare_workers else ()
            outcome = Chaos(site, given.seed, kinds=kinds).run(given.runs, given.faults)
        finally:
            site.close()
            if given.log:
                given.log.write_text("".join(process.output for process in site.processes))
    sys.exit(not report(outcome, given.runs))


if __name__ == "__main__":
    main()
