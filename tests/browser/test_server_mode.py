import pytest

from tests.browser.asking import watch_a_run

pytestmark = pytest.mark.slow


def test_revisions_arrive_from_a_separate_worker_through_redis_and_postgresql(site, visit):
    site.use_server_mode()
    site.add_user()
    site.start("worker")
    site.serve()
    watch_a_run(site, visit())
