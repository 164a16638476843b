import sys
from zipfile import ZIP_STORED

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from research.sources.readers import isolation, limits, member_bytes, read_bytes, read_isolated
from research.sources.readers.members import held, named_apart
from research.text.messages import code_of
from tests.sources.readers.containers import zipped
from tests.sources.readers.files import column, pdf, refusal

ROOM = zipped(
    {
        "room/": "",
        "room/a.txt": "Alpha.",
        "room/bad.pdf": "Sign in",
        "room/more.zip": zipped({"b.md": "Beta.", "rows.jsonl": '{"id": "7", "text": "Gamma."}'}),
        "room/.DS_Store": "x",
        "__MACOSX/room/._a.txt": "x",
    }
)


def texts(readings):
    return {reading.external_id: reading.text for reading in readings}


def test_each_file_of_an_archive_is_read_and_a_bad_one_is_a_gap():
    readings = read_bytes(ROOM, "room.zip")
    assert texts(readings) == {
        "room/a.txt": "Alpha.",
        "room/more.zip/b.md": "Beta.",
        "room/more.zip/rows.jsonl#7": "Gamma.",
    }
    (gap,) = readings[0].gaps
    assert gap.startswith("room/bad.pdf was not read: The file is damaged")
    isolated = read_isolated(ROOM, "room.zip")
    assert isolated == readings
    assert code_of(isolated[0].gaps[0]) == "member_unread"


def test_a_contained_file_is_found_by_its_path():
    assert member_bytes(ROOM, "room.zip", "room/more.zip/b.md") == b"Beta."
    assert member_bytes(ROOM, "room.zip", "room/more.zip/rows.jsonl#7").startswith(b'{"id"')
    assert member_bytes(b"Plain.", "a.txt", "") == b"Plain."
    assert "no longer holds" in refusal(ROOM, "room.zip", lambda data, name: member_bytes(data, name, "gone"))


def test_an_archive_that_begins_with_an_uncompressed_pdf_is_still_an_archive():
    data = zipped({"a.pdf": pdf(column("Otters float.")), "b.txt": "Beta."}, ZIP_STORED)
    assert list(texts(read_bytes(data, "a.zip"))) == ["a.pdf", "b.txt"]


def test_an_archive_with_nothing_readable_is_refused_with_the_causes():
    assert "a.exe was not read: Files of type .exe" in refusal(zipped({"a.exe": "MZ"}), "a.zip")
    assert "holds no files" in refusal(zipped({}), "a.zip")


def test_nesting_ends_at_its_limit():
    data = zipped({"deep.txt": "Deep."})
    for _ in range(limits.MAX_DEPTH):
        data = zipped({"in.zip": data, "a.txt": "Alpha."})
    readings = read_bytes(data, "a.zip")
    assert len(readings) == limits.MAX_DEPTH
    assert "only 5 deep" in readings[0].gaps[0]


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MAX_MEMBERS", 4, "more than 4 files"), ("MAX_EXPANDED_BYTES", 1500, "expands")]
)
def test_nesting_does_not_multiply_the_limits(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    inner = zipped({"a.txt": "word " * 80, "b.txt": "word " * 80})
    readings = read_bytes(zipped({"1.zip": inner, "2.zip": inner}), "a.zip")
    assert list(texts(readings)) == ["1.zip/a.txt", "1.zip/b.txt"]
    assert cause in readings[0].gaps[0]


def test_a_member_that_crashes_its_reader_costs_only_itself(monkeypatch):
    program = f"""import os, runpy
from research.sources.readers import jsonl
jsonl.read_jsonl = lambda data: os._exit(139)
runpy.run_module({isolation.__name__!r}, run_name="__main__")"""
    monkeypatch.setattr(isolation, "CHILD", (sys.executable, "-c", program))
    readings = read_isolated(zipped({"a.txt": "Alpha.", "b.jsonl": "{}", "c.txt": "Gamma."}), "a.zip")
    assert texts(readings) == {"a.txt": "Alpha.", "c.txt": "Gamma."}
    assert "b.jsonl was not read: The reader crashed" in readings[0].gaps[0]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text("a./\\ (2)", max_size=6)))
def test_paths_are_told_apart_and_never_climb_out(paths):
    named = [member.path for member in named_apart(held(path, b"") for path in paths)]
    assert len(set(named)) == len(paths)
    assert not any(step in ("", "..") for path in named for step in path.split("/"))


def test_the_read_command_prints_gaps_on_stderr(tmp_path, capsys):
    (file := tmp_path / "room.zip").write_bytes(ROOM)
    call_command("read", str(file))
    printed = capsys.readouterr()
    assert "Beta." in printed.out
    assert "room/bad.pdf was not read" in printed.err
    assert "bad.pdf" not in printed.out
