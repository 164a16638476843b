"""A citation opens its place in the original, and loads no more than that."""

import random
from io import BytesIO

import pytest
from django.http import QueryDict
from PIL import Image

from research.models import Collection, Source, StoredText
from research.reports.as_json import run_as_json
from research.sources.drawing import NotDrawn, Original, draw_page
from research.sources.layout import pack
from research.sources.reading import Region
from research.web.viewer import window
from research.web.viewer.rows import grids_of
from tests.documents.reading_room import PAPER, UNCITED, citation_path, cited_place, report_on, source_path
from tests.markup import on_one_line
from tests.sources.readers.containers import zipped


@pytest.fixture
def report(owner, standins):
    return report_on(Collection.objects.create(owner=owner, name="Heating"), owner)


def test_a_citation_opens_its_page_alone(report, signed_in):
    page = signed_in.get(citation_path(report)).text
    assert "page 2" in page and '<mark id="quote">Heat pumps cut' in page and UNCITED not in page
    assert page.count(f"{source_path(report)}pages/") == 1
    picture = Image.open(BytesIO(signed_in.get(f"{source_path(report)}pages/2/").content))
    assert picture.height == 2000 and picture.convert("L").getextrema()[0] < 100
    assert signed_in.get(f"{source_path(report)}pages/3/").status_code == 404


def test_a_recognised_quote_is_boxed_and_marked_as_recognised(report, signed_in):
    place = cited_place(report)
    regions = [Region(place.start, place.end, 2, (0.1, 0.2, 0.6, 0.25), is_recognised=True)]
    report.sources.update(packed_regions=StoredText.keep(pack(regions)))
    page = on_one_line(signed_in.get(citation_path(report)).text)
    assert 'x="10.0%" y="20.0%" width="50.0%" height="5.0%"' in page and "recognised by OCR" in page
    run = run_as_json(report)
    cited = next(sentence for sentence in run["sentences"] if "34%" in sentence["text"] and sentence["citations"])
    assert (cited["citations"][0]["page"], cited["citations"][0]["recognised"]) == (2, True)
    assert "p. 2, OCR" in run["report"]


def test_a_page_is_drawn_from_within_an_archive_and_a_missing_one_is_not(tmp_path):
    (path := tmp_path / "kept").write_bytes(zipped({"deal/paper.pdf": PAPER}))
    original = Original(path, "room.zip", "deal/paper.pdf")
    assert Image.open(BytesIO(draw_page(original, 2))).format == "JPEG"
    with pytest.raises(NotDrawn):
        draw_page(original, 3)


def test_rows_are_set_out_in_their_columns_with_the_cited_one_marked(db):
    rows = ["Item: Pipe; Price: 3", "Item: Pump; Size: L; Price: 9", "Prices lack tax", "Town: Ayr; People: 46"]
    text = "\n\n".join(rows)
    regions = [Region(text.index(row), text.index(row) + len(row), row=at) for at, row in enumerate(rows, 4)]
    source = Source(text=StoredText.keep(text), packed_regions=StoredText.keep(pack(regions)))
    asked = QueryDict(f"start={regions[1].start}&end={regions[1].end}")
    prices, towns = grids_of(source, window.window_on(source, asked))
    assert (prices.headers, towns.headers) == (["Item", "Size", "Price"], ["Town", "People"])
    assert [(line.number, line.is_quoted, cells) for line, cells in prices.rows] == [
        (4, False, ["Pipe", "", "3"]),
        (5, True, ["Pump", "L", "9"]),
        (6, False, ["", "", ""]),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_turning_on_from_the_start_shows_every_character_once(db, monkeypatch, seed):
    monkeypatch.setattr(window, "CHARACTERS", 16)
    chance = random.Random(seed)
    text = "".join(chance.choices("ab 語😀\n", k=chance.randint(1, 150)))
    starts = [0, *sorted(chance.choices(range(len(text) + 1), k=chance.randint(0, 5)))] if seed % 4 else []
    source = Source(text=StoredText.keep(text), page_starts=starts)
    shown = [window.window_on(source, QueryDict())]
    while not shown[-1].is_last and len(shown) <= len(text):
        shown.append(window.window_on(source, QueryDict(f"at={shown[-1].end}")))
    assert "".join(each.text for each in shown) == text
    assert max(len(each.text) for each in shown) <= 16
