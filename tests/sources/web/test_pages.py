import io
import queue
from datetime import date

import pytest
from reportlab.pdfgen.canvas import Canvas

from research.sources.web import content, pages
from research.sources.web.pages import PageReader
from research.sources.web.scope import Scope
from research.text.words import count_words
from tests.standins.web import article, paths_for

ANYWHERE = Scope()
PATHS = paths_for("heat pumps")


@pytest.fixture
def reader(site):
    return PageReader([site.host, "good.example", "notgood.example"], lambda name, seconds: None)


@pytest.fixture
def read(site, reader):
    def read(reply, path="/page", scope=ANYWHERE):
        site.pages[path] = reply
        return reader.read(site.url + path, scope)

    return read


def page(title, body):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


def test_a_page_comes_with_its_title_publisher_and_date(site, reader):
    reading = reader.read(site.url + PATHS[0], ANYWHERE).reading
    assert reading.title.startswith("Heat pumps: ")
    assert f'content="{reading.publisher}"' in article(PATHS[0])
    assert f'content="{reading.published}T' in article(PATHS[0])
    assert 1500 <= count_words(reading.text) < 1550


def test_refused_and_challenge_pages_are_listed_with_reasons_among_those_read(site, reader):
    site.pages = {f"/{number}": (403, "Forbidden") for number in range(4)}
    site.pages["/4"] = page("Just a moment...", "<p>Verifying you are human. This may take a few seconds.</p>")
    urls = [site.url + path for path in [*site.pages, *PATHS[:5]]]
    found = reader.read_many(urls, ANYWHERE, patience=60)
    assert [each.url for each in found] == urls
    assert [each.reading is not None for each in found] == [False] * 5 + [True] * 5
    assert all("403" in each.reason for each in found[:4])
    assert "check for robots" in found[4].reason


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (page("shop.example", "<script>window._cf_chl_opt = {}</script>"), "check for robots"),
        (page("Hold on", "<p>Please confirm that you’re not a robot.</p>"), "check for robots"),
        (page("Welcome", "<p>Members' area</p><form><input type=password></form>"), "sign-in"),
        (page("Big news", "<p>It began on Monday. Subscribe to continue reading.</p>"), "sign-in"),
        (page("App", "<div id=root></div><noscript>You need to enable JavaScript.</noscript>"), "JavaScript"),
    ],
)
def test_a_wall_with_status_200_is_unread(read, html, reason):
    found = read(html)
    assert found.reading is None
    assert reason in found.reason


def test_an_article_about_walls_and_a_short_notice_are_read(read):
    assert read(article("/a").replace("</h1>", "</h1><p>Sites ask: are you a robot? Sign in to continue.</p>")).reading
    assert read(page("Notice", "<p>The plant closes in May.</p>")).reading.text == "The plant closes in May."


@pytest.mark.parametrize("kind", ["application/octet-stream", "text/html; charset=utf-8"])
def test_a_pdf_is_recognised_by_its_content_and_keeps_its_pages(read, kind):
    canvas = Canvas(file := io.BytesIO())
    for line in ("Sales rose in the first year.", "Prices fell in the second year."):
        canvas.drawString(72, 700, line)
        canvas.showPage()
    canvas.save()
    reading = read((200, file.getvalue(), {"Content-Type": kind}), "/download?id=7").reading
    assert reading.text[reading.page_starts[1] :].startswith("Prices fell")


def test_plain_formats_are_read_whatever_the_address_ends_in(read):
    table = read((200, "town,pumps\nOslo,12\n", {"Content-Type": "text/csv"}), "/export.php").reading
    assert (table.text, table.title) == ("town: Oslo; pumps: 12", "export.php")
    assert "not supported" in read((200, b"ID3\4\0\0\0\0\0\0", {"Content-Type": "audio/mpeg"})).reason


@pytest.mark.parametrize(
    ("stated", "charset", "text"),
    [
        ("windows-1251", "cp1251", "Цена выросла."),
        ("Shift_JIS", "cp932", "価格は①上がった。"),
        ("ISO-8859-1", "cp1252", "“Café” €5"),
        ("utf-8", "utf-8", "Größe"),
        ("nonsense", "ascii", "Plain."),
    ],
)
def test_the_charset_in_the_header_outranks_the_one_in_the_page(read, stated, charset, text):
    html = f'<html><head><meta charset="iso-8859-2"></head><body><p>{text}</p></body></html>'.encode(charset)
    assert read((200, html, {"Content-Type": f"text/html; charset={stated}"})).reading.text == text


def test_a_heavy_page_is_read_in_a_child_process_with_the_same_result(read, monkeypatch):
    expected = read(article("/a")).reading
    monkeypatch.setattr(content, "IN_PROCESS_BYTES", 100)
    monkeypatch.setattr(content, "read_html", None)
    assert read(article("/a")).reading == expected


def test_a_redirect_off_the_allowed_sites_is_never_followed(site, new_site, reader):
    other = new_site()
    site.pages["/go"] = (302, "", {"Location": f"http://notgood.example:{other.port}{PATHS[0]}"})
    found = reader.read(f"http://good.example:{site.port}/go", Scope(allow=("good.example",)))
    assert "outside the sites" in found.reason
    assert other.requests == []


def test_a_page_older_than_the_period_is_unread(read):
    html = page("Old", "<p>Sales rose.</p>").replace("<title>", '<meta name="date" content="2021-05-06"><title>')
    assert read(html).reading.published == date(2021, 5, 6)
    assert "2021-05-06" in read(html, scope=Scope(days=365)).reason


def test_only_missing_pages_and_sites_are_gone(read, reader, closed_url):
    assert [read((status, "")).gone for status in (404, 410, 403, 500)] == [True, True, False, False]
    assert reader.read("http://nowhere.invalid/", ANYWHERE).gone
    down = PageReader([closed_url], lambda name, seconds: None).read(closed_url, ANYWHERE)
    assert (down.gone, down.reason) == (False, "The site could not be reached.")


def test_an_unforeseen_error_only_costs_its_page(read, monkeypatch):
    monkeypatch.setattr(pages, "read_content", lambda fetched: 1 / 0)
    assert "could not be read" in read("text").reason


@pytest.mark.parametrize(("quick", "patience"), [(0, 0.05), (3, 3600)], ids=["patience ends", "most are in"])
def test_a_slow_page_is_left_behind_and_handed_over_later(site, reader, quick, patience):
    site.handlers[PATHS[0]] = lambda request: site.released.wait() and site.handle(request)
    late = queue.Queue()
    found = reader.read_many([site.url + path for path in PATHS[: quick + 1]], ANYWHERE, patience, late.put, grace=0)
    assert "too slow" in found[0].reason
    assert all(each.reading for each in found[1:])
    site.released.set()
    assert late.get(timeout=30).reading


def test_a_repeated_address_is_fetched_once(site, reader):
    assert len(reader.read_many([site.url + PATHS[0]] * 2, ANYWHERE, patience=60)) == 2
    assert site.requests.count(PATHS[0]) == 1
    assert reader.read_many([], ANYWHERE) == []
