"""Scores the readers on real files: python -m benchmarks.readers PATH [--only TEXT]

PATH is a JSONL file beside the files that it names, or a folder that holds one as expected.jsonl. A row is
{file, must_contain, must_not_contain, refuse} or {file, must_have, must_not_have, must_warn}. With `must_warn`, a
notice of what was not read stands in for missing text. Rows with a `stage` are about reports, and are left out.
A file that is to be refused as a `scan` also holds if it is read, with all of its text marked as recognised.
"""

import argparse
import json
import unicodedata
from collections import Counter
from pathlib import Path

from research.sources.readers import read_isolated
from research.sources.reading import Unreadable


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def read(path: Path) -> tuple[str, bool, str]:
    """The text, whether it comes with a notice, and why there is none."""
    try:
        readings = read_isolated(path.read_bytes(), path.name)
    except Unreadable as refusal:
        return "", False, str(refusal)
    return folded(" ".join(one.text for one in readings)), any(one.gaps for one in readings), ""


def is_recognised(path: Path) -> bool:
    regions = [region for one in read_isolated(path.read_bytes(), path.name) for region in one.regions]
    return bool(regions) and all(region.is_recognised for region in regions)


def score(folder: Path, row: dict) -> Counter[str]:
    text, has_gaps, refusal = read(folder / row["file"])
    if row.get("refuse") == "scan" and text and is_recognised(folder / row["file"]):
        print(f"{row['file']}: recognised as {text[:200]!r}")
        return Counter(rows=1, held=1)
    if row.get("refuse"):
        print(f"{row['file']}: {refusal or 'NOT REFUSED'}")
        is_named = int(row["refuse"] in refusal)
        return Counter(rows=1, held=is_named, refusals=1, named=is_named)
    wanted = row.get("must_contain", []) + row.get("must_have", [])
    unwanted = row.get("must_not_contain", []) + row.get("must_not_have", [])
    missed = [snippet for snippet in wanted if folded(snippet) not in text]
    leaked = [snippet for snippet in unwanted if folded(snippet) in text]
    holds = not (refusal or leaked) and (not missed or bool(row.get("must_warn") and has_gaps))
    if not holds:
        print(f"{row['file']}: {refusal or f'missed {missed}, leaked {leaked}'}")
    counts = Counter(snippets=len(wanted), found=len(wanted) - len(missed), unwanted=len(unwanted), leaked=len(leaked))
    return counts + Counter(rows=1, held=int(holds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--only", default="", metavar="TEXT", help="only the files with this in their name")
    given = parser.parse_args()
    listing = given.path / "expected.jsonl" if given.path.is_dir() else given.path
    rows = (json.loads(line) for line in listing.read_bytes().splitlines() if line.strip())
    chosen = (row for row in rows if given.only in row["file"] and "stage" not in row)
    total = sum((score(listing.parent, row) for row in chosen), Counter[str]())
    for part, whole in (("held", "rows"), ("found", "snippets"), ("leaked", "unwanted"), ("named", "refusals")):
        if total[whole]:
            print(f"{whole} {part}: {total[part]} of {total[whole]} ({total[part] / total[whole]:.1%})")


if __name__ == "__main__":
    main()
