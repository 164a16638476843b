"""Measures OCR against typed pages: python -m benchmarks.scans FOLDER

The middle page of each PDF in FOLDER is drawn in grey at 150 dpi, turned by a degree and saved as a JPEG. That stands
in for a clean scan. What is recognised in it is compared with what is read from the typed page.
"""

import argparse
import re
import resource
import time
from collections import Counter
from io import BytesIO
from pathlib import Path

from PIL import Image
from pypdfium2 import PdfDocument

from research.sources.readers import read_bytes

KINDS = {"words": r"[^\W\d_]{2,}", "figures": r"\d+(?:[.,]\d+)*"}


def middle_page(path: Path) -> tuple[bytes, bytes]:
    """Typed, and as a scan."""
    source, single = PdfDocument(path), PdfDocument.new()
    single.import_pages(source, [len(source) // 2])
    single.save(typed := BytesIO())
    picture = single[0].render(scale=150 / 72).to_pil().convert("L")
    picture.rotate(1, Image.Resampling.BICUBIC, fillcolor=255).save(scan := BytesIO(), "JPEG", quality=60)
    return typed.getvalue(), scan.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    total = Counter[str]()
    for path in sorted(parser.parse_args().folder.glob("*.pdf")):
        typed, scan = (read_bytes(data, "page")[0] for data in middle_page(path))
        total.update(pages=1, with_gaps=bool(scan.gaps))
        for kind, pattern in KINDS.items():
            wanted, found = (set(re.findall(pattern, reading.text)) for reading in (typed, scan))
            total.update({kind: len(wanted), f"{kind} found": len(wanted & found), f"{kind} new": len(found - wanted)})
            if kind == "figures" and wanted != found:
                print(f"{path.name}: missed {sorted(wanted - found)}, added {sorted(found - wanted)}", flush=True)
    for kind in KINDS:
        print(f"Distinct {kind} found: {total[f'{kind} found']} of {total[kind]}; added: {total[f'{kind} new']}")
    print(f"Pages said to be read in part: {total['with_gaps']} of {total['pages']}")
    print(f"CPU time: {time.process_time() / total['pages']:.1f} s a page")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
