"""Finds the rows that sum up others. A name alone does not make one: Total is also a company."""

import re

import numpy as np
from numpy.typing import NDArray

from research.sources.tables.columns import Habits, typed
from research.sources.tables.finding import Found

_TOTAL = (
    r"(?:grand |sub[- ]?|overall )?totals?|sum(?=[ :]*$)|(?:gesamt|zwischen)?summe|gesamt|insgesamt"
    r"|sous-total|total général|totale|totaal|totalt|summa|suma|razem|итого|всего|[合小総总]?[計计]|합계"
)
_SURE = re.compile(rf"(?:{_TOTAL}|average|mean|median|平均)(?: ?\(.*\))?[ :*]*", re.IGNORECASE)
_LIKELY = re.compile(rf"(?:.* – )?(?:{_TOTAL})\b.*|.*\b(?:{_TOTAL}):?|.*[合小][計计]", re.IGNORECASE)
_POSSIBLE = re.compile(r"(?:.* – )?(?:all|overall|combined|both|world|net|gross|operating)\b.*", re.IGNORECASE)
_NEAR = 40
_SHORT_TABLE = 500
Floats = NDArray[np.float64]


def total_rows(table: Found, habits: Habits) -> tuple[list[int], list[str]]:
    """The rows, and notes on those that are in doubt."""
    count = len(table.starts)
    labels = _labels(table)
    first = next(iter(table.columns.values())).codes
    if count < 2 or not (labels or count < _SHORT_TABLE or not first[-1]):
        return [], []
    amounts, words = _split(table, habits, labels)
    if not amounts:
        return [], []
    unnamed = np.flatnonzero(~np.any(words, axis=0)).tolist() if words else []
    labels |= dict.fromkeys(unnamed if len(unnamed) < count / 2 else (), "")
    usual = [filled for filled in words if np.delete(filled, list(labels)).sum() > 0.8 * (count - len(labels))]
    # A total leaves most columns of words empty; a row that fills them all is a record, whatever its name.
    is_record = np.all(usual, axis=0) if len(usual) > 1 else np.zeros(count, bool)
    tried = {row: label for row, label in sorted(labels.items()) if not is_record[row] or _SURE.fullmatch(label)}
    totals = _whole_groups(labels, amounts)
    likely = {row for row, label in tried.items() if _LIKELY.fullmatch(label) or _SURE.fullmatch(label)}
    for _ in range(2):  # a "Net sales" that proves to be a total must be left out of the sums that follow it
        totals |= _adding_up(tried, totals | likely, amounts)
    largest = [np.nanmax(np.delete(one, list(likely | totals)), initial=0) for one in amounts]
    notes = []
    for row in sorted(likely - totals):
        label = labels[row]
        is_named = bool(_SURE.fullmatch(label)) and not is_record[row]
        is_bare = len(usual) > 1 and (is_named or sum(filled[row] for filled in usual) < 2)
        is_large = any(abs(one[row]) >= most for one, most in zip(amounts, largest, strict=True))
        if is_named and label.lower() != "total":
            totals.add(row)
        elif is_bare or (is_named and is_large and row >= count - 3):
            totals.add(row)
            notes.append(f"The row “{label}” is not the sum of the rows that were read.")
        else:
            notes.append(f"The row “{label}” may be a total, but is kept, as it is not the sum of the rows near it.")
    if not totals and len(usual) == 1:
        totals = _unnamed_total(amounts)
    return sorted(totals) if len(totals) < count else [], list(dict.fromkeys(notes))[:3]


def _labels(table: Found) -> dict[int, str]:
    labels: dict[int, str] = {}
    for cells in reversed(table.columns.values()):
        named = {
            code: text
            for text, code in cells.texts.items()
            if text[:1].isalpha() or not text[-1:].isdecimal()  # a figure needs no closer look
            if len(text) < 160 and (_SURE.fullmatch(text) or _LIKELY.fullmatch(text) or _POSSIBLE.fullmatch(text))
        }
        for row in np.flatnonzero(np.isin(cells.codes, list(named))).tolist() if named else ():
            if row not in labels or not _POSSIBLE.fullmatch(named[cells.codes[row]]):
                labels[row] = named[cells.codes[row]]
    return labels


def _split(table: Found, habits: Habits, labels: dict[int, str]) -> tuple[list[Floats], list[NDArray[np.bool_]]]:
    """The values of the columns of amounts, and where each of the other columns is filled."""
    amounts, words, names = [], [], set(labels.values())
    for position, cells in enumerate(table.columns.values()):
        texts = [text for text in cells.texts if text not in names]
        parts = typed(texts, habits)
        if parts[0][0].is_ambiguous:  # rows add up under either reading
            parts = typed(texts, Habits(frozenset(".")))
        numeric = [values for column, values in parts if column.type.startswith(("BIGINT", "DECIMAL", "DOUBLE"))]
        if numeric and (position or len(table.columns) == 1 or (len(texts) == len(cells.texts) and all(cells.codes))):
            values = numeric[0] or {text: text for text in texts}
            amounts.append(np.array([float(values.get(text) or "nan") for text in cells.texts])[cells.codes])
        else:
            words.append(np.array(cells.codes) > 0)
    return amounts, words


def _whole_groups(labels: dict[int, str], amounts: list[Floats]) -> set[int]:
    """Rows of one name, such as "All regions" in each year, that together equal all the others."""
    groups: dict[str, list[int]] = {}
    for row, label in labels.items():
        groups.setdefault(label, []).append(row)
    wholes = [np.nansum(one) for one in amounts]
    return {
        row
        for label, rows in groups.items()
        if len(amounts[0]) >= 3 * len(rows) and (len(rows) > 1 or label.isalpha())
        if any(
            whole and np.isclose(2 * np.nansum(one[rows]), whole, 1e-9)
            for one, whole in zip(amounts, wholes, strict=True)
        )
        for row in rows
    }


def _adding_up(tried: dict[int, str], left_out: set[int], amounts: list[Floats]) -> set[int]:
    """Rows of which at least half the amounts are the sums of one stretch of rows, just above or below."""
    counted = np.ones(len(amounts[0]))
    counted[list(left_out)] = 0
    sums = np.array([np.concatenate(([0], np.cumsum(np.nan_to_num(one) * counted))) for one in amounts])
    rows, found = list(tried), set()
    for place, row in enumerate(rows):
        is_likely = bool(_LIKELY.fullmatch(tried[row]))
        others = [other for other in rows[max(0, place - _NEAR) : place + _NEAR] if is_likely or abs(other - row) > 2]
        above = [0, *range(max(0, row - _NEAR), row - 1), *(other for other in others if other < row)]
        below = [len(counted), *(other for other in others if other > row)]
        stretches = np.hstack((sums[:, [row]] - sums[:, above], sums[:, below] - sums[:, [row + 1]]))
        own = np.nan_to_num([[one[row]] for one in amounts])
        matches = np.isclose(stretches, own, 0.005 if is_likely else 1e-9) & (own != 0)  # stated totals are rounded
        if 2 * matches.sum(axis=0).max() >= np.count_nonzero(own) > 0:
            found.add(row)
    return found


def _unnamed_total(amounts: list[Floats]) -> set[int]:
    """A first or last row, such as a country above its regions, that equals all the others beyond coincidence."""
    for row in (len(amounts[0]) - 1, 0) if len(amounts[0]) > 3 else ():
        exact = [one[row] for one in amounts if np.isclose(2 * one[row], np.nansum(one), 1e-9)]
        digits = sum(len(f"{abs(value):.12g}".replace(".", "").strip("0")) for value in exact)
        if 2 * len(exact) > len(amounts) and digits >= 4:
            return {row}
    return set()
