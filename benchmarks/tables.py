"""Times reading a made-up ledger, typing it, and a sum over all its rows. Each step runs in a fresh process."""

import argparse
import pickle
import random
import resource
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from research.sources.readers import read_bytes
from research.sources.tables import Catalogue, Document

STEPS = ("read", "type", "sum")


def write_ledger(path: Path, rows: int) -> int:
    """Gives the sum, in cents."""
    rng, total = random.Random(1), 0
    with path.open("w") as file:
        file.write("Id,Day,Customer,Region,Amount\n")
        for number in range(rows):
            total += (cents := rng.randrange(1_000_000))
            day, region = date(2020, 1, 1) + timedelta(rng.randrange(2000)), rng.choice(("North", "South", "West"))
            file.write(f"{number},{day},Customer {rng.randrange(5000)},{region},{cents / 100:.2f}\n")
    return total


def run_step(step: str, folder: Path) -> None:
    given = (folder / "ledger.csv").read_bytes() if step == "read" else pickle.loads((folder / "last").read_bytes())
    began = time.monotonic(), _cpu()
    if step == "read":
        made = read_bytes(given, "ledger.csv")[0].text
    elif step == "type":
        made = Catalogue([Document("ledger.csv", given)])
    else:
        made = given.query("SELECT sum(amount) FROM ledger").rows[0][0]
    wall, cpu = time.monotonic() - began[0], _cpu() - began[1]
    own, child = (resource.getrusage(who).ru_maxrss // 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(f"{step}: {cpu:.1f} s of CPU, {wall:.1f} s in all, {own} MB" + f" and {child} MB in the engine" * bool(child))
    (folder / "last").write_bytes(pickle.dumps(made))


def _cpu() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--step", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.step:
        run_step(given.step[0], Path(given.step[1]))
        return
    with TemporaryDirectory() as folder:
        cents = write_ledger(ledger := Path(folder, "ledger.csv"), given.rows)
        print(f"{given.rows:,} rows, {ledger.stat().st_size / 1e6:.0f} MB", flush=True)
        for step in STEPS:
            subprocess.run([sys.executable, "-m", "benchmarks.tables", "--step", step, folder], check=True)
        found = pickle.loads(Path(folder, "last").read_bytes())
        print(f"The sum is {'right' if round(found * 100) == cents else 'WRONG'}: {found:,}")


if __name__ == "__main__":
    main()
