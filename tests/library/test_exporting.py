import json

import docx
import pytest

from research.models import Status
from tests.driving import QUESTION, TITLE, research
from tests.exports.test_word_templates import saved, template
from tests.library.reports import make_report, revise, url

BEGINNINGS = {"md": b"# ", "html": b"<!doctype", "pdf": b"%PDF", "docx": b"PK", "json": b"{"}


def test_every_format_downloads(signed_in, owner, standins):
    query = research(owner)
    for name, beginning in BEGINNINGS.items():
        response = signed_in.get(url("export", query), {"format": name})
        assert response.content.lower().startswith(beginning.lower())
        assert response["Content-Disposition"] == f'attachment; filename="a-review-of-adopt-heat-pumps.{name}"'
    assert "## Evidence" in signed_in.get(url("export", query), {"evidence": "on"}).text
    assert "## Evidence" not in signed_in.get(url("export", query)).text


def test_an_earlier_revision_is_exported_under_its_number(as_viewer, report):
    revise(report, "Boilers cost little.")
    response = as_viewer.get(url("export", report), {"revision": 1})
    assert ("Installers" in response.text, "Boilers" in response.text) == (True, False)
    assert response["Content-Disposition"].endswith('-r1.md"')
    assert '<option value="1" selected>' in as_viewer.get(url("export_dialog", report), {"revision": 1}).text
    assert '<option value="2" selected>' in as_viewer.get(url("export_dialog", report)).text


def test_a_long_question_makes_a_short_safe_header(signed_in, owner):
    query = make_report(owner, '熱源"\r\nSet-Cookie: ../' * 300)
    header = signed_in.get(url("export", query))["Content-Disposition"]
    assert header.startswith("attachment; filename*=utf-8''%E7%86%B1")
    assert len(header) < 400


def test_a_draft_is_not_passed_off_as_the_report(signed_in, owner):
    query = make_report(owner, status=Status.NO_EVIDENCE)
    assert signed_in.get(url("export", query)).status_code == 409
    assert signed_in.get(url("export", query), {"format": "json"}).json()["report"] is None


@pytest.mark.parametrize(("asked", "status"), [("format=rtf", 409), ("revision=9", 404), ("revision=x", 404)])
def test_what_does_not_exist_is_refused(signed_in, report, asked, status):
    assert signed_in.get(f"{url('export', report)}?{asked}").status_code == status


def test_a_font_that_cannot_be_used_names_its_setting(signed_in, report, settings, tmp_path):
    settings.REDRAFT_PDF_FONT = str(tmp_path / "missing.ttf")
    response = signed_in.get(url("export", report), {"format": "pdf"})
    assert (response.status_code, "REDRAFT_PDF_FONT" in response.text) == (409, True)


def test_ask_writes_the_format_that_the_extension_names(site):
    small = ("--depth", "quick", "--questions", "1", "--words", "300")
    for name in ("Report.DOCX", "run.json"):
        result = site.run("ask", QUESTION, *small, "--output", name)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert docx.Document(site.folder / "Report.DOCX").paragraphs[0].text == TITLE
    assert json.loads((site.folder / "run.json").read_text())["status"] == "complete"


def test_ask_refuses_an_unknown_extension_before_any_research(site):
    result = site.run("ask", QUESTION, "--output", "report.rtf")
    assert (result.returncode, ".docx, .bib, .ris or .json" in result.stderr) == (2, True)


def test_ask_builds_on_the_last_report_and_writes_into_a_template(site):
    small = ("--depth", "quick", "--questions", "1", "--words", "300")
    (site.folder / "house.docx").write_bytes(saved(template()))
    assert site.run("ask", QUESTION, *small).returncode == 0
    housed = ("--no-web", "--build-on", "last", "--template", "house.docx", "--output", "new.docx")
    result = site.run("ask", QUESTION, *small, *housed)
    assert result.returncode == 0, result.stderr
    document = docx.Document(site.folder / "new.docx")
    assert document.sections[0].header.paragraphs[0].text == f"Board paper · {TITLE}"
    assert any(paragraph.text.startswith("“") and "http" in paragraph.text for paragraph in document.paragraphs)
