"""Folders, whether dropped or named with --docs."""

import pytest
from django.urls import reverse

from research.documents.folders import mirror
from research.engine.uploads import add_files
from tests.documents.conftest import file, found, read_all

pytestmark = pytest.mark.usefixtures("db")


def test_a_linked_folder_is_read_once_and_every_other_link_is_explained(tmp_path):
    room, elsewhere = tmp_path / "room", tmp_path / "elsewhere"
    for folder in (room / "real", elsewhere):
        folder.mkdir(parents=True)
        (folder / "a.txt").write_text(f"Otters float in {folder.name}.")
    links = {"linked": elsewhere, "again": room / "real", "real/loop": room, "up": tmp_path, "lost": tmp_path / "no"}
    for name, target in links.items():
        (room / name).symlink_to(target)
    notes = []
    collection = mirror(room, None, on_skip=notes.append)
    assert sorted(found(collection, "otters")) == ["linked/a.txt", "real/a.txt"]
    assert sorted(note.partition(":")[0] for note in notes) == [
        f"Skipped {name}" for name in ("again", "lost", "real/loop", "up")
    ]
    assert set(collection.uploads.filter(state="refused").values_list("name", flat=True)) == {"lost", "up"}


def test_what_was_left_out_is_said_each_time_until_it_is_gone(tmp_path):
    (tmp_path / "song.mp3").write_text("x")
    for _ in range(2):
        notes = []
        collection = mirror(tmp_path, None, on_skip=notes.append)
        assert (len(notes), collection.uploads.count()) == (1, 1)
    (tmp_path / "song.mp3").unlink()
    assert not mirror(tmp_path, None).uploads.exists()


def test_files_keep_their_paths_and_a_bad_one_stops_no_other(signed_in, collection):
    sent = {"room/2023/a.txt": "Otters float.", "room/bad.pdf": "%PDF-1.4 cut", "..\\2024//a.txt": "Otters dive."}
    body = {"files": [file("file", text) for text in sent.values()], "paths": list(sent)}
    signed_in.post(reverse("collection_files", args=[collection.pk]), body)
    read_all()
    outcomes = dict(collection.uploads.values_list("name", "state"))
    assert outcomes == {"room/2023/a.txt": "ready", "room/bad.pdf": "refused", "2024/a.txt": "ready"}


def test_dropping_a_folder_again_replaces_the_files_that_the_first_release_named(collection):
    add_files(collection, [file("room › a.txt", "Otters float.")])
    read_all()
    add_files(collection, [file("file", "Otters dive.")], ["room/a.txt"])
    read_all()
    assert found(collection, "otters") == ["room/a.txt"]
