"""Measures the PDF reader on company filings: python -m benchmarks.filings FOLDER

FOLDER holds PDFs named COMPANY_YEAR..., as FinanceBench's are. The names serve only to mark the titles.
"""

import argparse
import re
import time
from collections import Counter
from pathlib import Path

from research.sources.readers import read_bytes
from research.sources.readers.pdf_shapes import is_amount


def names_company(title: str, company: str) -> bool:
    words = re.findall(r"\w+", title.upper())
    return company in "".join(words) or "".join(word[0] for word in words).startswith(company)


def names_period(title: str, year: int, is_quarter: bool) -> bool:
    """A quarter may end in the calendar year before its fiscal year."""
    return str(year) in title or (is_quarter and str(year - 1) in title)


def rows(text: str) -> Counter[str]:
    """Paragraphs of two or more figures, and those in which every figure has a header, right or wrong."""
    counts = Counter[str]()
    for paragraph in text.split("\n\n"):
        cells = [cell.rpartition(": ") for cell in paragraph.split("; ")[1:]]
        names = [name for name, _, value in cells if is_amount(value)]
        is_run_together = re.search(r"(?:\d,\d{3}\)? \$?\(?){2}\d", paragraph)
        if len(names) > 1 or is_run_together:
            counts.update(rows=1, headed=int(all(names) and not is_run_together))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    total = Counter[str]()
    for path in sorted(parser.parse_args().folder.glob("*.pdf")):
        (reading,) = read_bytes(path.read_bytes(), "file.pdf")
        company, period = path.stem.split("_")[:2]
        year = int(period[:4])
        is_named = names_company(reading.title, company) and names_period(reading.title, year, "Q" in period)
        is_timely = bool(reading.published and abs(reading.published.year - year) <= 1)
        total.update(rows(reading.text), files=1, pages=len(reading.page_starts), named=is_named)
        total.update(dated=bool(reading.published), timely=is_timely)
        print(f"{path.name}: {reading.title} ({reading.published})", flush=True)
    print(f"Titles that name company and period: {total['named']} of {total['files']}")
    print(f"Dated: {total['dated']}, of which within a year of the period: {total['timely']}")
    print(f"Rows of figures with a header for each: {total['headed']} of {total['rows']}")
    print(f"CPU time: {1000 * time.process_time() / total['pages']:.0f} ms for each of {total['pages']} pages")


if __name__ == "__main__":
    main()
