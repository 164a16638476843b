"""An Office chart as the table that it was drawn from."""

from collections.abc import Iterator

from lxml.etree import _Element
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from research.sources.readers.drawings import text_html
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.markup import attribute
from research.sources.readers.number_formats import shown
from research.sources.readers.prose import one_line
from research.sources.readers.tables import labelled

_SCALES = {"thousands": 1e3, "millions": 1e6, "billions": 1e9, "trillions": 1e12}


def chart_paragraphs(chart: _Element) -> list[str]:
    """Each row names the chart and its axes, as these hold the unit."""
    titles = chart.iterfind(".//{*}title/{*}tx")
    names = (one_line(" ".join(fragment_paragraphs(text_html(one))) or _name(one)) for one in titles)
    about = ", ".join(filter(None, names))
    rows: dict[tuple[int, str], list[str]] = {}
    for series in chart.iter("{*}ser"):
        labels = _points(series, "cat", "xVal")
        for name, values in _columns(series):
            for place, value in values.items():
                rows.setdefault((place, labels.get(place, "")), []).append(labelled([name], [value]))
    lines = (labelled((), [label, *cells]) for (_, label), cells in rows.items())
    return [one_line(f"Chart{about and f' ({about})'}: {line}") for line in lines]


def _columns(series: _Element) -> Iterator[tuple[str, dict[int, str]]]:
    """An axis can show its figures in millions, and its title then says so too."""
    own = {attribute(one, "val") for one in series.getparent().iterfind("{*}axId")}
    axes = (one for one in series.getparent().itersiblings("{*}valAx") if attribute(one.find("{*}axId"), "val") in own)
    units = (attribute(axis.find("{*}dispUnits/{*}builtInUnit"), "val") for axis in axes)
    unit, name = next((one for one in units if one in _SCALES), ""), _name(series.find("{*}tx"))
    yield f"{name} ({unit})" if unit else name, _points(series, "val", "yVal", scale=_SCALES.get(unit, 1))
    yield f"{name} (size)", _points(series, "bubbleSize")


def _name(element: _Element | None) -> str:
    return " ".join(value.text or "" for value in element.iter("{*}v")) if element is not None else ""


def _points(series: _Element, *kinds: str, scale: float = 1) -> dict[int, str]:
    if (axis := next(series.iterchildren(*(f"{{*}}{kind}" for kind in kinds)), None)) is None:
        return {}
    inner, *outer = [*axis.iter("{*}lvl")] or [axis]
    form = axis.findtext(".//{*}formatCode")
    points = {int(one.get("idx")): _shown(one, one.get("formatCode", form), scale) for one in inner.iter("{*}pt")}
    for level in outer:  # such as a year, which is saved for its first quarter only
        groups = {int(one.get("idx")): _name(one) for one in level.iter("{*}pt")}
        group = ""
        for place in sorted(points):
            points[place] = f"{(group := groups.get(place, group))} {points[place]}"
    return points


def _shown(point: _Element, form: str | None, scale: float) -> str:
    text = _name(point)
    try:
        if form and is_date_format(form):
            is_late = attribute(point.getroottree().find("{*}date1904"), "val") in ("1", "true")
            return shown(from_excel(float(text), MAC_EPOCH if is_late else WINDOWS_EPOCH), form)
        return text if form is None else shown(float(text) / scale, form)
    except (ValueError, OverflowError):
        return text
