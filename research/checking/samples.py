"""Some rows of a table prove no total, count, rank or absence, whatever a judge makes of them."""

import re
from collections.abc import Iterable
from decimal import Decimal

from research.checking.figures import figures
from research.evidence.facts import Quote
from research.text.messages import Message
from research.text.quotes import source_of
from research.text.rows import read_row

# Each kind of statement about a whole table, in the languages that reports are most often written in.
_KINDS = [
    re.compile(rf"(?i)(?<![^\W\d])(?:{spaced})(?![^\W\d])|{unspaced}")
    for spaced, unspaced in [
        (
            r"total\w*|sum|sums|summed|altogether|in all|overall|combined|cumulative|aggregate|how many"
            r"|insgesamt|gesamt\w*|summe|anzahl|somme|suma|soma|totaal|всего|итого|сумм\w+",
            "合計|総額|総数|累計|全部で|件数|总计|合计|总额|总数|一共|합계|총액",
        ),
        (r"average\w*|mean|median|durchschnitt\w*|moyenne?|promedio|média|gemiddeld\w*|средн\w+", "平均|中央値|평균"),
        (
            r"(?<!at )most(?! recent)|(?:high|larg|bigg|great|busi|long|strong|fast)est|best|top|peak\w*|max|maximum"
            r"|leads|leading|leader|rank\w*|record (?:high|of)|höchste\w*|größte\w*|meiste\w*|les? plus|la plus"
            r"|el mayor|la mayor|máxim\w+|[oa] maior|massim\w|hoogste|meeste|grootste|наибол\w+|сам(?:ый|ая|ое|ые)",
            "最[も大高多上]|[1一]位|第一|가장|최[대고다]",
        ),
        (
            r"(?<!at )least|(?:low|small|few|cheap|short|slow|weak)est|worst|bottom|min|minimum|niedrigste\w*"
            r"|kleinste\w*|wenigste\w*|les? moins|la moins|el menor|la menor|mínim\w+|laagste|minste|наимен\w+",
            "最[も小低少安]|가장|최[소저]",
        ),
        (
            r"none|never|nobody|no (?!\w+ than)\w+|the only|every|all|always|kein\w*|nie|einzig\w*|alle|aucun\w*"
            r"|jamais|tous|toutes|ning[uú]n\w*|nunca|tod[oa]s|nenhum\w*|nessun\w*|geen|ни одн\w+|все",
            "一[件つ度]も|唯一|すべて|全て|没有任何|所有|모든|유일",
        ),
    ]
]
_AMONG_THOSE = re.compile(r"(?i)\b(?:of|among|between) (?:these|those|the (?:two|three|four|five))\b")


def sample_veto(claim: str, quotes: Iterable[Quote]) -> str:
    """Why these quotes cannot bear out the claim, if they are too few of a table's rows for it."""
    distinct = list({quote.id: quote for quote in quotes}.values())
    tables: dict[tuple[int, int], list[Quote]] = {}
    for quote in distinct:
        if quote.table:
            tables.setdefault((source_of(quote.id), quote.table.start), []).append(quote)
    if any(quote.is_computed and not quote.table for quote in distinct):
        return ""
    said = " ".join(quote.text for quote in distinct)
    for own in tables.values():
        table, rows = own[0].table, {row for quote in own for row in quote.text.split("\n\n")}
        assert table
        is_all_it_has = table.is_sheet or len(own) == len(distinct)
        if len(rows) < table.rows and is_all_it_has and _speaks_for_the_whole(claim, said, rows):
            return Message(
                "sample_of_rows",
                "It speaks for a whole table, but rests on %(cited)s of its %(rows)s rows. That takes a query.",
                cited=len(rows),
                rows=table.rows,
            )
    return ""


def _speaks_for_the_whole(claim: str, said: str, rows: set[str]) -> bool:
    if _AMONG_THOSE.search(claim):
        return False
    if (figures(claim) - figures(said)) & _sums(rows):
        return True
    # A header such as "Total" makes that word a row's own, but only for a claim that adds no figure.
    is_its_own = not (figures(claim) - figures(said))
    return any(kind.search(claim) and not (is_its_own and kind.search(said)) for kind in _KINDS)


def _sums(rows: set[str]) -> set[Decimal]:
    """Of each column, and the count of the rows."""
    sums = {"\0count": Decimal(len(rows))}
    for header, cell in (each for row in rows for each in read_row(row).items()):
        values = [value for value in figures(cell) if isinstance(value, Decimal)]
        sums[header] = sums.get(header, 0) + (values[0] if len(values) == 1 else Decimal(0))
    return set(sums.values()) if len(rows) > 1 else set()
