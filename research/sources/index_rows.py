"""The tables of an index, and how a document goes in and out of them."""

import sqlite3
from array import array
from itertools import islice

from research.sources.entries import Entry
from research.sources.packing import RUN, packed

VERSION = 2  # raise it when the schema or the rules for words change: an index of another version is emptied
_TABLES = ("packed", "places", "words", "wording", "passage", "document", "language", "size")
SCHEMA = f"""
BEGIN IMMEDIATE;
{"".join(f"DROP TABLE IF EXISTS {table};" for table in _TABLES)}
CREATE TABLE document (id INTEGER PRIMARY KEY, name TEXT, first INTEGER, passages INTEGER, label TEXT, sketch BLOB);
CREATE INDEX document_name ON document (name);
CREATE INDEX document_extent ON document (first, passages);
CREATE TABLE passage (
    id INTEGER PRIMARY KEY, document_id INTEGER, page INTEGER,  -- the id of its page's first passage
    start INTEGER, stop INTEGER, heading TEXT, worth REAL, figures REAL, words INTEGER
);
CREATE INDEX passage_document ON passage (document_id, start);
CREATE TABLE wording (id INTEGER PRIMARY KEY, text TEXT);  -- apart, so that ranking reads narrow rows
CREATE TABLE language (code TEXT PRIMARY KEY);
CREATE TABLE size AS SELECT 0 AS passages, 0 AS words;
CREATE VIRTUAL TABLE words USING fts5(body, others, columnsize = 0, tokenize = "ascii tokenchars '._'");
CREATE VIRTUAL TABLE places USING fts5vocab(words, instance);
CREATE TABLE packed (term TEXT, document_id INTEGER, first INTEGER, places BLOB);  -- those that `words` lacks
CREATE INDEX packed_term ON packed (term);
CREATE INDEX packed_document ON packed (document_id);
PRAGMA user_version = {VERSION};
COMMIT;
"""


def store(database: sqlite3.Connection, entry: Entry) -> None:
    delete(database, entry.id)
    database.execute("INSERT OR IGNORE INTO language VALUES (?)", (entry.language,))
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM passage").fetchone()
    firsts: dict[int, int] = {}
    row = last
    while run := list(islice(entry.passages, RUN)):
        common, rest = packed([passage.terms for passage in run])
        packs = [(term, entry.id, row + 1, places) for term, places in common.items()]
        database.executemany("INSERT INTO packed VALUES (?, ?, ?, ?)", packs)
        for (page, place, _, text), terms in zip(run, rest, strict=True):
            row += 1
            first = firsts.setdefault(page, row) if page else row
            database.execute("INSERT INTO passage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (row, entry.id, first, *place))
            database.execute("INSERT INTO wording VALUES (?, ?)", (row, text))
            database.execute("INSERT INTO words (rowid, body, others) VALUES (?, ?, ?)", (row, *terms))
    described = (entry.id, entry.name, last + 1, row - last, entry.label, array("I", entry.sketch).tobytes())
    database.execute("INSERT INTO document VALUES (?, ?, ?, ?, ?, ?)", described)
    _count(database, entry.id, 1)


def delete(database: sqlite3.Connection, document_id: int) -> None:
    if database.execute("DELETE FROM document WHERE id = ?", (document_id,)).rowcount:
        _count(database, document_id, -1)
        rows = database.execute("SELECT id FROM passage WHERE document_id = ?", (document_id,)).fetchall()
        database.execute("DELETE FROM packed WHERE document_id = ?", (document_id,))
        database.executemany("DELETE FROM words WHERE rowid = ?", rows)
        database.executemany("DELETE FROM wording WHERE id = ?", rows)
        database.executemany("DELETE FROM passage WHERE id = ?", rows)


def _count(database: sqlite3.Connection, document_id: int, sign: int) -> None:
    own = database.execute("SELECT count(*), total(words) FROM passage WHERE document_id = ?", (document_id,))
    change = [sign * int(number) for number in own.fetchone()]
    database.execute("UPDATE size SET passages = passages + ?, words = words + ?", change)
