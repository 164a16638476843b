from django.db import connection

from research.connections import DATABASE_DOWN, release_connection
from research.engine.broker import WORK, app
from research.engine.execution import work_once


@app.task(name=WORK)
def work() -> None:
    """Does the fairest ready job: one variant, critique, merge, revision, check or search."""
    try:
        work_once()
    except DATABASE_DOWN:
        connection.close()  # the next task connects anew, and the sweeper nudges again
    finally:
        release_connection()
