"""Measures the code's veto on labelled claims: python benchmarks/veto.py CLAIMS.jsonl [--swapped OUT.jsonl]

Figures are found and changed with this script's own patterns, so that the veto's parser has no say in its test.
"""

import argparse
import calendar
import json
import random
import re
from pathlib import Path

from research.checking.figures import veto

NUMBER = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?(?=(?:st|nd|rd|th|s)?\b)")
MONTHS = list(calendar.month_name)[1:]
MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS)})(?= \d)")
LIST_NUMBER = re.compile(r"(?m)^\d+\.(?= |$)")
WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
SWAPS, SHORT_EVIDENCE = 30, 1200


def targets(text: str) -> list[re.Match[str]]:
    listed = {match.start() for match in LIST_NUMBER.finditer(text)}
    return [match for match in (*NUMBER.finditer(text), *MONTH.finditer(text)) if match.start() not in listed]


def other_value(old: str, rng: random.Random) -> str:
    """A near miss in the same format, as a model would make it."""
    if old in MONTHS:
        return rng.choice(MONTHS)
    value, places = float(old.replace(",", "")), len(old.partition(".")[2])
    if re.fullmatch(r"1\d{3}|20\d\d", old):
        return str(int(value) + rng.randint(-12, 12))
    new = max(1, value * rng.uniform(0.5, 1.6) + rng.randint(-3, 9))
    return f"{new:{',' if ',' in old else ''}.{places}f}"


def lacks(evidence: str, value: str) -> bool:
    if value in MONTHS:
        return value[:3] not in evidence
    spellings = [re.escape(value.replace(",", ""))]
    if value.isdecimal() and int(value) < len(WORDS):
        spellings += [WORDS[int(value)], ORDINALS[int(value)]]
    return not re.search(rf"(?<!\d)(?:{'|'.join(spellings)})(?!\d)", evidence.replace(",", "").lower())


def with_value(claim: str, target: re.Match[str], value: str) -> str:
    return claim[: target.start()] + value + claim[target.end() :]


def falsified(row: dict, rng: random.Random) -> str:
    target = rng.choice(targets(row["claim"]))
    values = (other_value(target[0], rng) for _ in range(200))
    value = next((v for v in values if v != target[0] and lacks(" ".join(row["evidence"]), v)), None)
    return with_value(row["claim"], target, value) if value else ""


def sort_of(match: re.Match[str]) -> str:
    before, after = match.string[: match.start()], match.string[match.end() :]
    if match[0] in MONTHS:
        return "month"
    if re.fullmatch(r"1\d{3}|20\d\d", match[0]):
        return "year"
    if before.endswith(tuple(f"{month} " for month in MONTHS)):
        return "day"
    unit = re.match(r" ?(%|percent|million|billion|trillion|°[CF]|th\b)", after)
    return "$" * before.endswith("$") + (unit[1].replace("percent", "%") if unit else "number")


def swapped(rows: list[dict], rng: random.Random) -> list[dict]:
    """One swap from each claim before a second from any."""
    options = []
    for row in {row["claim"]: row for row in rows if sum(map(len, row["evidence"])) < SHORT_EVIDENCE}.values():
        own, others = targets(row["claim"]), targets("\n".join(row["evidence"]))
        claims = {
            with_value(row["claim"], target, other[0])
            for target in own
            for other in others
            if sort_of(other) == sort_of(target) and other[0] not in [match[0] for match in own]
        }
        for turn, claim in enumerate(rng.sample(sorted(claims), len(claims))):
            swap = row | {"id": f"{row['id']}-swap{turn}", "claim": claim, "label": "unsupported"}
            options.append((turn, rng.random(), swap))
    return [swap for *_, swap in sorted(options, key=lambda option: option[:2])[:SWAPS]]


def report(supported: list[dict], rounds: int, rng: random.Random) -> None:
    reasons = [(row, veto(row["claim"], row["evidence"])) for row in supported]
    for row, reason in reasons:
        if reason:
            print(f"vetoed {row['id']}: {reason}\n    {row['claim']!r}")
    # A claim that is vetoed as it stands would be caught for nothing.
    clean = [row for row, reason in reasons if not reason and targets(row["claim"])]
    changed = [(claim, row) for row in clean for _ in range(rounds) if (claim := falsified(row, rng))]
    missed = [(claim, row) for claim, row in changed if not veto(claim, row["evidence"])]
    for claim, row in missed:
        print(f"missed {row['id']}: {claim!r}")
    print(f"Unchanged supported claims vetoed: {sum(bool(reason) for _, reason in reasons)} of {len(supported)}")
    caught = len(changed) - len(missed)
    print(f"Changes caught, in {len(clean)} claims: {caught} of {len(changed)} ({caught / max(1, len(changed)):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--swapped", type=Path, help="write claims with a figure from elsewhere in their evidence")
    parser.add_argument("--rounds", type=int, default=10, help="how often each claim is changed")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with options.claims.open(encoding="utf-8") as lines:
        supported = [row for row in map(json.loads, lines) if row["label"] == "supported"]
    rng = random.Random(options.seed)
    if options.swapped:
        swaps = swapped(supported, rng)
        options.swapped.write_text("".join(json.dumps(row) + "\n" for row in swaps), encoding="utf-8")
        print(f"Wrote {len(swaps)} claims to {options.swapped}")
    else:
        report(supported, options.rounds, rng)


if __name__ == "__main__":
    main()
