import json
import os
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from reportlab.pdfgen.canvas import Canvas

from research.documents import folders
from research.documents.folders import mirror
from research.models import Collection, Document
from research.sources.readers import limits
from tests.documents.conftest import found

pytestmark = pytest.mark.usefixtures("db")


def output(*arguments):
    call_command(*map(str, arguments), stdout=(printed := StringIO()))
    return printed.getvalue()


def write_rows(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_a_folder_is_mirrored_and_only_changes_are_read_again(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    for name in ("inner/kept.txt", "changed.txt", "gone.txt"):
        (tmp_path / name).write_text("Otters float.")
    collection = mirror(tmp_path, None)
    (tmp_path / "changed.txt").write_text("Walruses dive.")
    (tmp_path / "gone.txt").unlink()
    read, reader = [], folders.read_isolated
    monkeypatch.setattr(folders, "read_isolated", lambda data, name: read.append(name) or reader(data, name))
    assert mirror(tmp_path, None) == collection
    assert read == ["changed.txt"]
    assert (found(collection, "otters"), found(collection, "walruses")) == (["inner/kept.txt"], ["changed.txt"])


def test_files_that_cannot_be_read_are_named_and_stop_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    contents = {"big.txt": "word " * 50, "song.mp3": "x", ".hidden.txt": "Otters", "~$open.docx": "x"}
    contents |= {"Thumbs.db": "x", "desktop.ini": "x"}
    for name, content in (contents | {"good.md": "Otters float."}).items():
        (tmp_path / name).write_text(content)
    (tmp_path / "dangling.txt").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.txt")
    notes = []
    assert found(mirror(tmp_path, None, on_skip=notes.append), "otters") == ["good.md"]
    expected = ["big.txt: The file is larger", "dangling.txt: It cannot", "pipe.txt", "song.mp3: Files of this type"]
    assert all(part in note for part, note in zip(expected, notes, strict=True))


def test_an_interrupted_mirror_is_finished_by_the_next(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Otters float.")
    store = folders.store_readings

    def interrupted(upload, readings):
        store(upload, readings)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folders, "store_readings", interrupted)
        mirror(tmp_path, None)
    assert found(mirror(tmp_path, None), "otters") == ["a.txt"]
    assert Document.objects.count() == 1


def test_read_prints_the_text_or_the_cause(tmp_path):
    (tmp_path / "sales.csv").write_bytes("Year;Revenue\r\n2024;12\r\n".encode("utf-8-sig"))
    (tmp_path / "empty.txt").touch()
    assert "Year: 2024; Revenue: 12" in output("read", tmp_path / "sales.csv")
    for name, cause in {"empty.txt": "is empty", "missing.txt": "No such file", "": "a folder"}.items():
        with pytest.raises(CommandError, match=cause):
            output("read", tmp_path / name)


def test_retrieval_is_the_mean_share_of_gold_documents_found_and_leaves_no_collection(tmp_path):
    texts = {"a": "Otters float.", "b": "Walruses dive.", "c": "Herons wade."}
    corpus = write_rows(tmp_path / "corpus.jsonl", *({"id": key, "text": text} for key, text in texts.items()))
    asked = [("otters", ["a"]), ("walruses", ["b", "c"]), ("badgers", [])]
    questions = write_rows(tmp_path / "q.jsonl", *({"id": 1, "question": q, "gold_ids": gold} for q, gold in asked))
    figures = json.loads(output("evaluate", "retrieval", questions, "--docs", corpus, "--json"))
    assert (figures["recall_at_10"], figures["questions"], figures["without_gold"]) == (0.75, 2, 1)
    assert not Collection.objects.exists()
    with pytest.raises(CommandError, match="belong together"):
        output("evaluate", "retrieval", questions, "--docs", write_rows(corpus, {"id": "z", "text": "Otters."}))


def test_page_recall_is_the_mean_share_of_gold_pages_counted_from_one(tmp_path):
    pdf = Canvas(str(tmp_path / "zoo.pdf"))
    for line in ("Otters float on their backs.", "Walruses dive for clams.", "Herons wade in the shallows."):
        pdf.drawString(72, 500, line)
        pdf.showPage()
    pdf.save()
    rows = [
        {"question": asked, "gold_ids": ["zoo.pdf"], "gold_pages": [{"file": "zoo.pdf", "page": n} for n in pages]}
        for asked, pages in [("otters", [1]), ("walruses", [2, 3]), ("herons", [])]
    ]
    questions = write_rows(tmp_path / "q.jsonl", *rows)
    figures = json.loads(output("evaluate", "retrieval", questions, "--docs", tmp_path / "zoo.pdf", "--json"))
    assert (figures["page_recall_at_10"], figures["recall_at_10"]) == (0.75, 1)
