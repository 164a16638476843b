"""What a page is made of. Places are in points from the top left corner, with the page turned so that text is level."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from research.text.money import CURRENCY_SIGNS

HYPHEN = "\ufffe"  # how PDFium marks a hyphen at the end of a line
CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[{CURRENCY_SIGNS}])"
YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?(?: ?(?:\(\w\)|\^\S+|\*))*")
_FIGURE = re.compile(
    rf"[-+−–(<>~≥≤△▲ ]*{CURRENCY}?[-+−–( ]*(?:[.,]?\d[\d.,'’ ]*|[-–—−]+|[Nn]/?[AaMm]\.?)"
    rf"(?:[ )%*]|{CURRENCY}|x|bps|pts|pp|[kKmMB]n?)*(?: ?\(\w\),?|\^\S+)*"
)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Phrase:
    """Words on one baseline with no wide gap between them: a line of a column, or of a cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    order: int = 0  # in which it was drawn

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return self.baseline - 0.3 * self.size


class Rule(NamedTuple):
    """A drawn line. `at` is the height of a level one, or the distance of an upright one from the left."""

    at: float
    start: float
    end: float


@dataclass
class Sheet:
    """The text of a page that runs in one direction."""

    width: float
    height: float
    turns: int = 0  # quarter turns, clockwise, from here to the page as shown
    phrases: list[Phrase] = field(default_factory=list)
    levels: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    notes: list[tuple[str, Box]] = field(default_factory=list)
    is_recognised: bool = False
    skew: float = 0  # how far a crooked scan's lines fall, for each point that they run

    def shares(self, box: Box) -> tuple[float, float, float, float]:
        if self.skew:
            xs = [x - self.skew * y for x in (box.left, box.right) for y in (box.top, box.bottom)]
            ys = [y + self.skew * x for x in (box.left, box.right) for y in (box.top, box.bottom)]
            box = Box(min(xs), min(ys), max(xs), max(ys))
        sides = (self.width, self.height) * 2
        left, top, right, bottom = (min(1.0, max(0.0, edge / side)) for edge, side in zip(box, sides, strict=True))
        for _ in range(self.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return round(left, 4), round(top, 4), round(right, 4), round(bottom, 4)


Row = list[Phrase]


def is_figure(text: str) -> bool:
    return len(text) < 40 and bool(_FIGURE.fullmatch(text))


def is_amount(text: str) -> bool:
    return is_figure(text) and not YEAR.fullmatch(text) and not re.fullmatch(r"\(?['’]?000\)?", text)


def box_of(phrases: Sequence[Phrase]) -> Box:
    return Box(
        min(phrase.left for phrase in phrases),
        min(phrase.baseline - 0.9 * phrase.size for phrase in phrases),
        max(phrase.right for phrase in phrases),
        max(phrase.baseline + 0.25 * phrase.size for phrase in phrases),
    )


def rows_of(phrases: Iterable[Phrase]) -> list[Row]:
    """From the top down, each from the left."""
    rows: list[Row] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.baseline):
        if rows and phrase.baseline - rows[-1][0].baseline < 0.42 * min(phrase.size, rows[-1][0].size):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [sorted(row, key=lambda phrase: phrase.left) for row in rows]


def joined_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Programs draw a table's lines cell by cell."""
    lanes: list[list[Rule]] = []
    for rule in sorted(rules):
        if lanes and rule.at - lanes[-1][0].at < 1.5:
            lanes[-1].append(rule)
        else:
            lanes.append([rule])
    joined: list[Rule] = []
    for lane in lanes:
        for position, rule in enumerate(sorted(lane, key=lambda rule: rule.start)):
            if position and rule.start < joined[-1].end + 1.6:
                joined[-1] = joined[-1]._replace(end=max(rule.end, joined[-1].end))
            else:
                joined.append(rule._replace(at=lane[0].at))
    return joined
