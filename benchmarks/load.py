"""Runs, sockets and page reads at once, against real processes on loopback. Use a quiet machine.

    python -m benchmarks.load [--targets] [--link] [--memory] [--limits server|embedded]...

With no flag it does all four parts, in about a quarter of an hour.
"""

import argparse
import math
import os
import sys
from functools import cache

from benchmarks.load_crowd import Crowd
from benchmarks.load_site import loaded_site

WORKERS = {"server": 2, "embedded": 0}  # as docker-compose.yml starts them
STEPS = {"server": (30, 45, 70, 100), "embedded": (10, 20, 30, 45, 70)}
SLOWDOWN, P95_MS, GROWTH_PERCENT = 1.3, 500, 5


def p95_ms(seconds):
    return 1000 * sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1] if seconds else math.inf


def show(name, value, most):
    print(f"  {name:<44}{value:>9.4g}   target: at most {most}{'' if value <= most else '   MISSED'}", flush=True)
    return value <= most


@cache
def warm_up(site):
    """A few runs at full speed make every process load what it loads late."""
    Crowd(site, 4, 1, questions=1).visit(patience=120, arrival=0)
    site.set_speed(1)


@cache
def seconds_alone(site):
    warm_up(site)
    alone = Crowd(site, 1, 1).visit(patience=180)
    assert not alone.errors, alone.errors
    print(f"One quick run alone takes {alone.slowest_run():.1f} s.")
    return alone.slowest_run()


def holds(site, mode, runs, patience=2):
    alone = seconds_alone(site)
    crowd = Crowd(site, runs).visit(patience * alone)
    pushes = crowd.push_seconds()
    print(f"{mode}: {runs} quick runs at once, {len(crowd.sightings)} sockets; {len(crowd.ended)} ended in time")
    met = [
        show("errors", len(crowd.errors), 0),
        show("slowest run, in times its time alone", crowd.slowest_run() / alone, SLOWDOWN),
        show(f"pages at p95, ms (of {len(crowd.page_seconds)})", p95_ms(crowd.page_seconds), P95_MS),
        show(f"revision to socket at p95, ms (of {len(pushes)})", p95_ms(pushes), P95_MS),
    ]
    used = ", ".join(f"{name} {seconds:.1f}" for name, seconds in crowd.cpu.most_common())
    cores = crowd.cpu.total() / crowd.seconds
    print(f"  CPU seconds in {crowd.seconds:.0f} s: {used}; that is {cores:.2f} of {os.cpu_count()} cores")
    for error in crowd.errors[:5]:
        print(f"  {error}")
    return all(met)


def find_limit(site, mode, steps):
    gave_way = next((runs for runs in steps if not holds(site, mode, runs)), None)
    print(f"{mode} gives way at {gave_way} runs at once." if gave_way else f"{mode} held every step.")


def link_scales(site, most):
    """The web process's CPU time, for one run whose link has a third of the watchers and then all of them."""
    warm_up(site)
    met, used = [], []
    for watchers in (most // 3, most):
        crowd = Crowd(site, 1, watchers, by_link=True).visit(patience=300)
        pushes = crowd.push_seconds()
        used.append(crowd.cpu["web"])
        print(f"server: {watchers} watchers of one link take {used[-1]:.1f} CPU seconds in the web process")
        met.append(show("errors", len(crowd.errors) + (not crowd.ended), 0))
        met.append(show(f"revision to socket at p95, ms (of {len(pushes)})", p95_ms(pushes), P95_MS))
        for error in crowd.errors[:5]:
            print(f"  {error}")
    return show("CPU time, for three times the watchers", used[1] / used[0], 3) and all(met)


def memory_is_flat(runs):
    """One worker, so that every run passes through the same process. Each run is watched, and its page read."""
    print(f"server: {runs} runs of one question in a row, at the stand-in's full speed")
    sizes, errors = {}, []
    with loaded_site(workers=1) as site:
        for number in range(1, runs + 1):
            crowd = Crowd(site, 1, 1, questions=1, words=200).visit(patience=60, linger=0.05)
            errors += crowd.errors + ["a run did not end"] * (not crowd.ended)
            sizes[number] = site.megabytes()
            if number % max(1, runs // 8) == 0:
                print(f"  after {number}:", ", ".join(f"{name} {size:.0f} MB" for name, size in sizes[number].items()))
    growth = {name: 100 * (size / sizes[runs // 2][name] - 1) for name, size in sizes[runs].items()}
    flat = [
        show(f"{name}: growth over the second half, %", percent, GROWTH_PERCENT) for name, percent in growth.items()
    ]
    return show("errors", len(errors), 0) and all(flat)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--targets", nargs="?", type=int, const=20, metavar="RUNS", help="at once, in server mode")
    parser.add_argument("--link", nargs="?", type=int, const=300, metavar="WATCHERS", help="of one shared link")
    parser.add_argument("--memory", nargs="?", type=int, const=200, metavar="RUNS", help="in a row")
    parser.add_argument("--limits", action="append", choices=WORKERS, default=[], help="raise the load until it gives")
    parser.add_argument("--steps", nargs="+", type=int, metavar="RUNS", help="for --limits, in place of the usual ones")
    everything = ["--targets", "--link", "--memory", "--limits=server", "--limits=embedded"]
    given = parser.parse_args(sys.argv[1:] or everything)
    met = []
    if given.targets or given.link or "server" in given.limits:
        with loaded_site(WORKERS["server"]) as site:
            if given.targets:
                met.append(holds(site, "server", given.targets, patience=10))
            if given.link:
                met.append(link_scales(site, given.link))
            if "server" in given.limits:
                find_limit(site, "server", given.steps or STEPS["server"])
    if "embedded" in given.limits:
        with loaded_site(WORKERS["embedded"]) as site:
            find_limit(site, "embedded", given.steps or STEPS["embedded"])
    if given.memory:
        met.append(memory_is_flat(given.memory))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
