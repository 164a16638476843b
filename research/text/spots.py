"""Where a quote stands in its original, as a citation says it."""

from collections.abc import Iterable
from typing import NamedTuple


class Spot(NamedTuple):
    """Where a stretch begins. It is false if the original has neither pages nor rows."""

    page: int = 0
    slide: int = 0
    sheet: str = ""
    row: int = 0
    is_recognised: bool = False  # any of it, by OCR

    def __bool__(self) -> bool:
        return bool(self.page or self.slide or self.sheet or self.row)

    def __str__(self) -> str:
        return places_of([self])


def places_of(spots: Iterable[Spot]) -> str:
    """Of one source: "pp. 4, 9", "slide 3" or "sheet Costs, rows 14, 15"."""
    spots = list(spots)
    places = [_listed("p.", "pp.", (s.page for s in spots)), _listed("slide", "slides", (s.slide for s in spots))]
    for sheet in dict.fromkeys(spot.sheet for spot in spots):
        rows = _listed("row", "rows", (spot.row for spot in spots if spot.sheet == sheet))
        places.append(", ".join(filter(None, [sheet and f"sheet {sheet}", rows])))
    return "; ".join(filter(None, places))


def _listed(one: str, several: str, numbers: Iterable[int]) -> str:
    found = sorted(set(numbers) - {0})
    return f"{several if len(found) > 1 else one} {', '.join(map(str, found))}" if found else ""
