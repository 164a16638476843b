"""What differs on PostgreSQL: the index, and writers that overlap."""

import json

from tests.library.test_search import FOUND
from tests.processes import ROOT, Postgres

SCRIPT = """
import json, sys, threading, time
sys.path.insert(0, ROOT)
from django.db import connection, transaction
from research.library.deleting import delete, erase, purge
from research.library.shelves import count_shelves, matching
from research.web.library.rows import load_rows
from tests.library.reports import make_report
from tests.library.test_search import FOUND, TEXTS, found

owner = User.objects.create_user("owner@example.com")
first, *others = [make_report(owner, name, text) for name, text in TEXTS.items()]
results = {words: found(owner, words) for words in [*FOUND, "a' & !b:*"]}
assert count_shelves(owner, matching(owner, "python"))["finished"] == 1
assert "Python" in load_rows(owner, [first.pk], "python")[0].excerpt

def is_waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]

StoredText.keep("Loose, and about to be read again.")
purger = threading.Thread(target=purge)
with transaction.atomic():
    text = StoredText.keep("Loose, and about to be read again.")
    purger.start()
    while purger.is_alive() and not is_waiting():
        time.sleep(0.02)
    first.sources.create(kind="page", text=text)
purger.join()
kept = StoredText.objects.count()
delete(first.pk)
erase(first.pk)
print(json.dumps([results, kept, StoredText.objects.count(), found(owner, "python")]))
"""


def test_search_agrees_with_sqlite_and_a_purge_spares_a_text_being_kept(site):
    site.postgres = Postgres()
    site.environment["DATABASE_URL"] = site.postgres.url
    results, kept, left, after = json.loads(site.script(f"ROOT = {str(ROOT)!r}\n{SCRIPT}"))
    assert results == {words: [name] if name else [] for words, name in FOUND.items()} | {"a' & !b:*": []}
    assert (kept, left, after) == (1, 0, [])
