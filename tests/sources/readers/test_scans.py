from importlib.resources import files
from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps
from pptx import Presentation
from pypdfium2 import PdfDocument

from research.sources.readers import pace, read_isolated
from tests.sources.readers.files import column, pdf, read, refusal, saved

RENT = "The rent is 84,000 a year."
TYPED = "This lease is for the north quay. Its terms follow."


def scan(lines=((72, 700, 12, RENT),)):
    return PdfDocument(pdf(lines))[0].render(scale=2).to_pil().convert("RGB")


def encoded(picture, kind, **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def bound(*files):
    document = PdfDocument.new()
    for data in files:
        document.import_pages(PdfDocument(data))
    return saved(document)


def blot():
    picture = Image.new("RGB", (300, 400), "white")
    picture.paste("black", (100, 100, 200, 200))
    return picture


def test_scans_among_typed_pages_are_recognised_or_named():
    stamp = [(400, 20, 8, "Scanned with an app")]
    reading = read(bound(pdf(column(TYPED)), pdf(stamp, picture=scan()), pdf([], [], picture=blot())), "a.pdf")
    assert [(reading.text[r.start : r.end], r.page, r.is_recognised) for r in reading.regions] == [
        (TYPED, 1, False),
        (RENT, 2, True),
        ("Scanned with an app", 2, False),
    ]
    (gap,) = reading.gaps
    assert "Pages not read: 3-4." in gap


@pytest.mark.parametrize("degrees", [0, 2, 90, 180])
def test_a_turned_picture_is_read_and_its_box_is_where_the_ink_is(degrees):
    picture = scan().rotate(degrees, expand=True, fillcolor="white")
    reading = read(encoded(picture, "PNG"), "photo")
    ink = ImageOps.invert(picture).getbbox()
    assert reading.text == RENT
    assert reading.regions[0].box == pytest.approx(
        [e / s for e, s in zip(ink, picture.size * 2, strict=True)], abs=0.015
    )


def test_each_page_of_a_tiff_is_read_and_a_scanned_table_keeps_its_headers():
    rows = (("Plant", "2024", "2025"), ("North", "410", "455"), ("South", "", "88"))
    table = [(72 + 90 * x, 700 - 18 * y, 11, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    reading = read(encoded(scan(), "TIFF", save_all=True, append_images=[scan(table)]), "fax.tif")
    assert reading.text[reading.page_starts[1] :] == "Plant: North; 2024: 410; 2025: 455\n\nPlant: South; 2025: 88"


def test_a_picture_with_a_clear_ground_is_read():
    picture = Image.new("RGBA", scan().size, "black")
    picture.putalpha(ImageOps.invert(scan().convert("L")))
    assert read(encoded(picture, "PNG"), "a.png").text == RENT


def test_pictures_without_text_and_damaged_ones_name_their_cause():
    assert "No text was recognised" in refusal(encoded(blot(), "JPEG"), "a.jpg")
    assert "scans or pictures" in refusal(pdf([(400, 20, 8, "Scanned with an app")], picture=blot()), "a.pdf")
    assert "damaged" in refusal(encoded(scan(), "PNG")[:300], "a.png")


def test_typed_pages_are_kept_when_no_time_is_left_for_scans(monkeypatch):
    monkeypatch.setattr(pace, "seconds_left", lambda: 1)
    reading = read(bound(pdf(column(TYPED)), pdf([], picture=scan())), "a.pdf")
    assert reading.text == TYPED
    assert "Pages not read: 2. There was no time" in reading.gaps[0]


def test_a_picture_on_a_slide_is_recognised_without_what_was_cropped_away():
    deck = Presentation()
    for data in (encoded(scan([(72, 700, 12, RENT), (72, 100, 12, "Cut off")]), "PNG"), encoded(blot(), "PNG")):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.shapes.add_picture(BytesIO(data), 0, 0, deck.slide_width, deck.slide_height).crop_bottom = 0.5
    reading = read(saved(deck), "a.pptx")
    assert reading.text == RENT
    assert [(region.page, region.is_recognised) for region in reading.regions] == [(1, True)]
    assert "not read on slides 2." in reading.gaps[0]


def test_recognition_leaves_no_telemetry_or_download_in_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    assert read_isolated(encoded(scan(), "PNG"), "a.png")[0].text == RENT
    assert not [*tmp_path.glob(".cache"), *tmp_path.glob("Microsoft"), *tmp_path.rglob("*.onnx")]


@pytest.mark.parametrize("line", ["Выручка компании выросла за год", "Выручка выросла на 12 процентов"])
def test_one_line_in_a_script_that_is_not_known_is_said_to_be_missing(line):
    picture = scan(column(*[RENT] * 20))
    ImageDraw.Draw(picture).text(
        (144, 900), line, "black", ImageFont.truetype(str(files("manimgx_fonts") / "NotoSans[wght].ttf"), 22)
    )
    assert "Pages read in part: 1." in read(encoded(picture, "PNG"), "a.png").gaps[0]
