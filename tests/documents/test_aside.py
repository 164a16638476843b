"""The child process that reads and indexes, and what becomes of a file when it is stopped."""

import os
import time
from pathlib import Path

import psutil
import pytest

from research.documents import aside, intake
from research.documents.aside import Aside, ChildDied
from research.sources.readers import limits
from research.sources.reading import Unreadable
from tests.documents.conftest import file, fill, found


@pytest.fixture
def child(settings, transactional_db):
    settings.WORK_ASIDE = True
    with Aside() as child:
        yield child


def test_one_child_serves_many_calls_and_another_follows_when_it_dies(child, tmp_path):
    before = set(psutil.Process().children())
    child.call(os.mkdir, str(tmp_path / "first"))
    (process,) = set(psutil.Process().children()) - before
    child.call(os.mkdir, str(tmp_path / "second"))
    assert process.is_running()
    with pytest.raises(ChildDied):
        child.call(os._exit, 1)
    child.call(os.mkdir, str(tmp_path / "third"))
    assert sorted(map(Path.is_dir, tmp_path.iterdir())) == [True] * 3


@pytest.mark.parametrize(
    ("module", "cap", "cause"), [(limits, "MAX_MEMORY_BYTES", "MB of memory"), (aside, "MOST_CPU_SECONDS", "seconds")]
)
def test_a_child_past_a_cap_is_stopped(child, monkeypatch, module, cap, cause):
    before = set(psutil.Process().children())
    monkeypatch.setattr(module, cap, 0)
    with pytest.raises(Unreadable, match=cause):
        child.call(time.sleep, 60)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(("failure", "reason"), [(Unreadable("Too big."), "Too big."), (ChildDied(), "died")])
def test_a_file_that_stops_its_child_is_refused_and_the_rest_are_read(collection, monkeypatch, failure, reason):
    index = intake.index_upload

    def call(self, function, upload_id, lease):
        upload = collection.uploads.get(pk=upload_id)
        if upload.name == "bad.txt" and upload.lapses < intake.MOST_LAPSES:
            intake.store_readings(upload, intake._read(upload))
            index(upload)
            raise failure
        function(upload_id, lease)

    monkeypatch.setattr(Aside, "call", call)
    fill(collection, file("bad.txt", "Otters bite."), file("good.txt", "Otters float."))
    assert reason in collection.uploads.get(name="bad.txt").reason
    assert found(collection, "otters") == ["good.txt"]
