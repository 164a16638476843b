"""Times indexing and search: python -m benchmarks.index QUESTIONS CORPUS [--copies 10]

QUESTIONS and CORPUS are as for `redraft evaluate retrieval`. The files are read once, which is not timed, and then
indexed once and so many times over. Times are CPU times.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from research.sources.index import Document, Index


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(documents: list[Document], queries: list[str], index: Index) -> None:
    indexing = seconds(lambda: index.add(one._replace(id=number) for number, one in enumerate(documents)))
    pages = sum(len(one.page_starts) for one in documents)
    size = index.path.stat().st_size / 2**20
    print(f"{len(documents)} documents, {pages} pages: indexed in {indexing:.0f} s, {size:.0f} MB")
    times = [1000 * seconds(partial(index.search, query, 100)) for query in queries]
    print(
        f"  search: median {statistics.median(times):.0f} ms, slowest of {len(times)} {max(times):.0f} ms", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", REDRAFT_DATA_DIR=scratch)
        django.setup()
        from research.evaluation.datasets import read_rows
        from research.evaluation.retrieval import Question, documents_in

        queries = [row.question for row in read_rows(options.questions, Question)]
        documents = documents_in([options.corpus])
        for copies in sorted({1, options.copies}):
            measure(documents * copies, queries, Index(Path(scratch, f"{copies}.sqlite3")))


if __name__ == "__main__":
    main()
