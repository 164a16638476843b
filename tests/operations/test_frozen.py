import signal

import httpx2
import psycopg
import pytest

from tests.operations.chaos import BEGIN, freeze_holding_a_lock
from tests.processes import wait_for

pytestmark = pytest.mark.slow


def test_runs_go_on_past_a_worker_that_froze_with_a_lock_and_health_says_so(site):
    site.use_server_mode()
    site.script(BEGIN.format(runs=1, questions=1, at_once=1))
    site.serve()
    frozen = site.start("worker")
    assert freeze_holding_a_lock(site, frozen)
    site.start("worker")
    wait_for(lambda: site.sql("SELECT 1 FROM research_query WHERE status = 'complete'"), 300)
    assert any("is frozen" in process.output for process in site.processes)

    frozen.popen.send_signal(signal.SIGCONT)
    with httpx2.Client(base_url=site.url, trust_env=False, timeout=60) as http:
        wait_for(lambda: http.get("/healthz").json()["workers"] == 2)
        with psycopg.connect(site.postgres.url) as stranger:  # whose session is not Redraft's to end
            stranger.execute("LOCK research_job")
            wait_for(lambda: (reply := http.get("/healthz")).status_code == 503 and reply.json()["stalled"])
        wait_for(lambda: http.get("/healthz").is_success)
