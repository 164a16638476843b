import sys
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from docx import Document

from research.sources.readers import isolation, limits, read_bytes, read_isolated
from tests.sources.readers.containers import compound
from tests.sources.readers.files import column, pdf, refusal, saved


def archive(name, content):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


CAUSES = [
    ("empty", b"", "a.pdf"),
    ("empty", b"\xef\xbb\xbf \r\n", "a.txt"),
    ("empty", saved(Document()), "a.docx"),
    ("damaged", saved(Document())[:500], "a.docx"),
    ("damaged", archive("word/document.xml", "<broken"), "a.docx"),
    ("not the PDF file", b"<html>Sign in</html>", "a.pdf"),
    ("not text", bytes(range(256)) * 4, "a.txt"),
    (".heic are not supported", b"ftypheic", "a.heic"),
    (".pages are not supported", archive("Index/Document.iwa", "a"), "a.pages"),
    ("pack it as ZIP", b"7z\xbc\xaf", "a.7z"),
    ("old Office", compound({"WordDocument": b"a"}), "a.doc"),
    ("cut short", compound({"Workbook": b"a"})[:100], "a.xls"),
    ("password", compound({"EncryptedPackage": b"a"}), "a.docx"),
]


@pytest.mark.parametrize(("cause", "data", "name"), CAUSES, ids=[case[0] for case in CAUSES])
def test_a_refusal_names_its_cause(cause, data, name):
    assert cause in refusal(data, name)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_BYTES", "larger than"), ("MAX_EXPANDED_BYTES", "expands"), ("MAX_CHARACTERS", "characters")],
)
def test_limits_are_enforced(monkeypatch, limit, cause):
    document = Document()
    document.add_paragraph("More than ten characters.")
    monkeypatch.setattr(limits, limit, 10)
    assert cause in refusal(saved(document), "a.docx")


def test_a_child_process_gives_the_same_reading_and_refusal():
    data = pdf(column("Café."), column("Two."))
    assert read_isolated(data, "ü.pdf") == read_bytes(data, "ü.pdf")
    assert "password" in refusal(pdf([], encrypt="secret"), "a.pdf", read_isolated)


@pytest.mark.parametrize(
    ("program", "lowered", "cause"),
    [
        ("import time; time.sleep(60)", {"MAX_SECONDS": 0.2}, "seconds"),
        ("import time; held = b'x' * 60_000_000; time.sleep(60)", {"MAX_MEMORY_BYTES": 50_000_000}, "memory"),
        ("import os; os._exit(139)", {}, "crashed"),
    ],
)
def test_a_reader_that_goes_wrong_costs_only_its_file(monkeypatch, program, lowered, cause):
    monkeypatch.setattr(isolation, "CHILD", (sys.executable, "-c", program))
    for name, value in lowered.items():
        monkeypatch.setattr(limits, name, value)
    assert cause in refusal(pdf([]), "a.pdf", read_isolated)
    assert read_isolated(b"Plain.", "a.txt")[0].text == "Plain."


def test_a_reader_that_is_stopped_from_outside_starts_again(monkeypatch, tmp_path):
    program = f"""import os, runpy
if not os.path.exists({str(tmp_path / "stopped")!r}):
    os.mkdir({str(tmp_path / "stopped")!r}) or os.kill(os.getpid(), 15)
runpy.run_module({isolation.__name__!r}, run_name="__main__")"""
    monkeypatch.setattr(isolation, "CHILD", (sys.executable, "-c", program))
    assert "Otters float." in read_isolated(pdf(column("Otters float.")), "a.pdf")[0].text
