import json
from datetime import timedelta

import pytest
from django.utils import timezone
from filelock import FileLock

from research.documents import intake
from research.documents.aside import Aside
from research.documents.collections import delete_collection
from research.documents.storage import bytes_path, index_path
from research.documents.texts import store_readings
from research.engine import uploads
from research.engine.uploads import add_files, read_one, sweep_uploads
from research.models import Collection, Document, Job, Upload
from research.runs.starting import Sourcing
from research.sources.readers import limits
from research.sources.reading import Reading
from tests.documents.conftest import file, fill, found, read_all
from tests.driving import begin, work


def lapse():
    Upload.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep_uploads()


def test_each_bad_file_names_its_cause_and_the_others_go_on(collection, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    bad = [file("empty.txt", ""), file("big.txt", "word " * 300), file("a.exe", "MZ"), file("cut.pdf", "not one")]
    fill(collection, *bad, file("notes.md"))
    reasons = dict(collection.uploads.values_list("name", "reason"))
    causes = {"empty.txt": "empty", "big.txt": "larger than", "a.exe": "not supported", "cut.pdf": "damaged"}
    assert all(cause in reasons[name] for name, cause in causes.items())
    assert found(collection, "heat pumps") == ["notes.md"]
    assert not any(bytes_path(upload).exists() for upload in collection.uploads.all())


def test_a_new_version_replaces_the_old_only_if_it_can_be_read(collection):
    fill(collection, file("a.txt", "Walruses dive."))
    first = collection.uploads.get()
    fill(collection, file("a.txt", "Walruses dive."))
    assert collection.uploads.get() == first
    fill(collection, file("a.txt", ""))
    assert found(collection, "walruses") == ["a.txt"]
    fill(collection, file("a.txt", "Otters float."))
    assert (found(collection, "walruses"), found(collection, "otters")) == ([], ["a.txt"])
    assert collection.uploads.count() == 1


def test_two_files_of_one_name_that_come_together_are_both_kept(collection):
    fill(collection, file("a.txt", "Otters dive."), file("a.txt", "Otters float."))
    assert sorted(found(collection, "otters")) == ["a (2).txt", "a.txt"]


def test_a_corpus_is_searched_by_row_in_japanese_too(collection):
    rows = [{"id": f"r{n}", "title": f"Row {n}", "text": f"Filler number {n}."} for n in range(450)]
    rows[449]["text"] = "東京都の電力需要は増加した。"
    fill(collection, file("corpus.jsonl", "\n".join(map(json.dumps, rows))))
    assert found(collection, "電力需要") == ["corpus.jsonl#r449"]


def test_a_killed_workers_file_is_taken_up_again_without_doubles(collection):
    add_files(collection, [file("notes.md")])
    abandoned = intake.claim(Upload.objects.all())
    store_readings(abandoned, [Reading("Heat pumps, half stored.")])
    assert not read_one()
    assert found(collection, "heat pumps") == []
    lapse()
    assert read_one()
    intake.take_in(abandoned, Aside())
    assert (collection.uploads.get().state, Document.objects.count()) == ("ready", 1)
    assert found(collection, "heat pumps") == ["notes.md"]


def test_a_file_that_kills_every_worker_is_given_up(collection):
    add_files(collection, [file("notes.md")])
    for _ in range(intake.MOST_LAPSES):
        assert intake.claim(Upload.objects.all())
        lapse()
    read_all()
    assert "died while reading" in collection.uploads.get().reason


def test_the_sweeper_keeps_a_slow_readers_lease(collection, monkeypatch):
    def slowly(data, name):
        lapse()
        return [Reading("Otters float.")]

    monkeypatch.setattr(intake, "read_isolated", slowly)
    fill(collection, file("a.txt"))
    assert collection.uploads.values_list("state", "lapses").get() == ("ready", 0)


def test_the_sweeper_nudges_for_a_file_whose_message_was_lost(collection, monkeypatch):
    sent = []
    monkeypatch.setattr(uploads.app, "send_task", lambda name, **options: sent.append(name))
    sweep_uploads()
    add_files(collection, [file("a.txt")])
    sweep_uploads()
    assert sent == [uploads.READ]


def test_one_large_drop_does_not_hold_up_another_collection(collection, outsider):
    add_files(collection, [file("a.txt"), file("b.txt")])
    add_files(Collection.objects.create(owner=outsider, name="Other"), [file("c.txt")])
    assert [intake.claim(Upload.objects.all()).name for _ in range(3)] == ["a.txt", "c.txt", "b.txt"]


def test_a_collection_deleted_while_its_file_is_read_leaves_nothing(collection, monkeypatch, settings):
    def meanwhile(data, name):
        delete_collection(collection)
        return [Reading("Otters float.")]

    monkeypatch.setattr(intake, "read_isolated", meanwhile)
    fill(collection, file("a.txt"))
    assert not Document.objects.exists()
    assert not list(settings.DATA_DIR.rglob(f"{collection.pk}*"))


@pytest.mark.parametrize("mishap", [lambda path: path.unlink(), lambda path: path.write_bytes(b"rubbish " * 999)])
def test_a_lost_or_damaged_index_is_rebuilt_from_the_rows(collection, mishap):
    fill(collection, file("notes.md"))
    mishap(index_path(collection.pk))
    assert found(collection, "heat pumps") == ["notes.md"]


def test_a_run_waits_for_files_that_are_still_being_read_and_says_so(collection, standins):
    add_files(collection, [file("notes.md"), file("empty.txt", "")])
    query = work(begin(sourcing=Sourcing(False, [collection])), until=lambda query: query.current_pass.notice)
    assert query.current_pass.notice == "Waiting for 2 files to be read."
    assert not Job.objects.filter(state="running").exists()
    read_all()
    query = work(query)
    assert (query.status, query.sources.get().url) == ("complete", "notes.md")
    assert "1 file could not be read" in query.current_pass.progress.troubles[0]
    assert not Job.objects.exclude(faults=0).exists()


def test_a_run_waits_for_an_index_that_another_is_rebuilding(collection, standins):
    fill(collection, file("notes.md"))
    with FileLock(index_path(collection.pk).with_suffix(".updating")):
        query = work(begin(sourcing=Sourcing(False, [collection])), until=lambda query: query.current_pass.notice)
    assert "indexed" in query.current_pass.notice
    assert work(query).status == "complete"
