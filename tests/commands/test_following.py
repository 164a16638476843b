from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from research.management import following
from research.models import Query
from tests.driving import begin


def test_ctrl_c_in_the_middle_of_a_read_still_pauses_the_run(transactional_db, standins, monkeypatch):
    def write_elsewhere():
        Query.objects.update(title="Changed by a worker")
        connection.close()

    def interrupted(query_id):
        cursor = connection.cursor()
        cursor.execute("SELECT name FROM sqlite_master").fetchone()
        with ThreadPoolExecutor() as thread:
            thread.submit(write_elsewhere).result()
        raise KeyboardInterrupt

    monkeypatch.setattr(following, "_watch", interrupted)
    monkeypatch.setattr(following.signal, "signal", lambda *handler: None)
    for name in ("start_worker", "start_lookout"):
        monkeypatch.setattr(following, name, lambda **options: None)
    assert following.follow(begin().pk).status == "paused"
