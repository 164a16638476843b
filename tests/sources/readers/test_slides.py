import random
from datetime import date
from io import BytesIO

import pytest
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from research.sources.readers import read_isolated
from tests.sources.readers.files import paragraphs, read, saved

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"


def slide_of(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    return slide


def box(shapes, text="", left=1, top=2, width=2, height=1):
    frame = shapes.add_textbox(*map(Inches, (left, top, width, height))).text_frame
    frame.text = text
    return frame


def test_a_slide_is_a_page_with_its_notes_and_each_shape_has_its_box():
    deck = Presentation()
    slide_of(deck, "Korvo in 2024")
    slide = slide_of(deck, "Sales")
    box(slide.shapes, "Sales rose.", 5, 3.75, 2.5, 1.5)
    slide.notes_slide.notes_text_frame.text = "Before returns."
    (reading,) = read_isolated(saved(deck), "deck.pptx")
    assert reading.title == "Korvo in 2024"
    assert reading.text[reading.page_starts[1] :] == "# Sales\n\nSales rose.\n\nNotes: Before returns."
    places = {reading.text[one.start : one.end]: (one.page, one.box) for one in reading.regions}
    assert places["Sales rose."] == (2, (0.5, 0.5, 0.75, 0.7))
    assert places["Notes: Before returns."] == (2, None)


def test_runs_keep_their_meaning():
    deck = Presentation()
    paragraph = box(slide_of(deck, "Dose").shapes).paragraphs[0]
    looks = [{}, {"baseline": "30000"}, {}, {"strike": "sngStrike"}, {}, {}, {}]
    for text, look in zip(["10", "6", " cells in ", "30", "90 days at 50 ", "m", "g"], looks, strict=True):
        run = paragraph.add_run()
        run.text, run.font.name = text, "Symbol" if text == "m" else "Arial"
        run.font._element.attrib.update(look)
    assert paragraphs(saved(deck), "a.pptx")[1] == "10^6 cells in 90 days at 50 μg"


def test_clauses_keep_their_numbers_and_boxes_their_ticks():
    deck = Presentation()
    frame = box(slide_of(deck, "Terms").shapes, "Pay\nLate\nShip\nSigned")
    bullets = [{"type": "arabicPeriod", "startAt": "7"}, {"type": "alphaLcParenBoth"}]
    for paragraph, level in zip(frame.paragraphs[:3], (0, 1, 0), strict=True):
        paragraph.level = level
        etree.SubElement(paragraph._pPr, f"{A}buAutoNum", bullets[level])
    etree.SubElement(frame.paragraphs[3]._pPr, f"{A}buFont", typeface="Wingdings")
    etree.SubElement(frame.paragraphs[3]._pPr, f"{A}buChar", char="þ")
    assert paragraphs(saved(deck), "a.pptx")[1:] == ["7. Pay", "(a) Late", "8. Ship", "☒ Signed"]


def test_a_merged_cell_reaches_each_of_its_rows():
    deck = Presentation()
    table = slide_of(deck, "Sales").shapes.add_table(3, 3, 0, Inches(2), Inches(6), Inches(2)).table
    texts = ["Country", "Product", "Sales", "France", "Pumps", "12", "", "Valves", "275"]
    for cell, text in zip(table.iter_cells(), texts, strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert "Country: France; Product: Valves; Sales: 275" in paragraphs(saved(deck), "a.pptx")[-1]


@pytest.mark.parametrize(("form", "value", "shown"), [("0.0%", 0.125, "12.5%"), ('"R$"0.0,,', 48_200_000, "R$48.2")])
def test_a_chart_gives_its_figures_as_it_shows_them(form, value, shown):
    deck, data = Presentation(), CategoryChartData(number_format=form)
    data.categories = ["North"]
    data.add_series("2024", [value])
    place = map(Inches, (1, 2, 5, 4))
    chart = slide_of(deck, "Sales").shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data).chart
    chart.chart_title.text_frame.text = "Growth"
    assert paragraphs(saved(deck), "a.pptx")[1] == f"Chart (Growth): North; 2024: {shown}"


def test_a_chart_keeps_its_dates_and_the_scale_of_its_axis():
    deck, data = Presentation(), CategoryChartData()
    data.categories = [date(2024, 3, 5)]
    data.add_series("Sales", [48_200_000])
    chart = slide_of(deck, "Sales").shapes.add_chart(XL_CHART_TYPE.LINE, *map(Inches, (1, 2, 5, 4)), data).chart
    units = etree.SubElement(chart.value_axis._element, f"{C}dispUnits")
    etree.SubElement(units, f"{C}builtInUnit", val="millions")
    assert paragraphs(saved(deck), "a.pptx")[1] == "Chart: 2024-03-05; Sales (millions): 48.2"


def test_what_is_not_shown_is_not_read_and_what_is_not_read_is_said():
    deck = Presentation()
    slide = slide_of(deck, "Prices")
    box(slide.shapes, "Parked", left=11)
    box(slide.shapes, "Hidden")._parent._element.nvSpPr.cNvPr.set("hidden", "1")
    slide_of(deck, "Old prices")._element.set("show", "0")
    Image.new("RGB", (4, 3)).save(picture := BytesIO(), "PNG")
    slide_of(deck, "Map").shapes.add_picture(picture, 0, 0, Inches(8))
    reading = read(saved(deck), "a.pptx")
    assert reading.text == "# Prices\n\n# Map"
    assert reading.regions[-1].page == 3
    assert "not read: 2" in reading.gaps[0] and "slides 3" in reading.gaps[1]


@pytest.mark.parametrize("seed", range(5))
def test_columns_are_read_in_turn_in_whatever_order_they_were_drawn(seed):
    deck = Presentation()
    shapes = slide_of(deck, "Plans").shapes
    boxes = [("Basic", 1, 2), ("$5", 1, 3.1), ("Pro", 6, 2), ("$9", 6, 3.1)]
    for one in random.Random(seed).sample(boxes, 4):
        box(shapes, *one)
    assert paragraphs(saved(deck), "a.pptx")[1:] == ["Basic", "$5", "Pro", "$9"]
