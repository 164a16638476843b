"""The rows that a computed result comes from."""

from typing import NamedTuple

from research.evidence.calculations import Operand
from research.models import Source, StoredText


class Row(NamedTuple):
    start: int
    end: int
    text: str


class RowsBehind(NamedTuple):
    operand: Operand
    rows: list[Row]

    @property
    def more(self) -> int:
        return self.operand.behind - len(self.rows) if self.rows else 0


def rows_behind(result: Source, most: int | None = None) -> list[RowsBehind]:
    """The first few of each table that it read. Other sources have none."""
    digests = dict(Source.objects.filter(pk__in=result.rests_on).values_list("pk", "text"))
    return [
        RowsBehind(each, [Row(*at, StoredText.stretch(digests.get(each.source_id), *at)) for at in each.places[:most]])
        for each in (result.computed.operands if result.computed else [])
    ]
