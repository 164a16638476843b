import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from django.db import connection

from research.drafts.draft import SUMMARY_ID, State
from research.engine.execution import work_once
from research.models import Installation, Pass
from research.reports.as_json import run_as_json
from research.runs.starting import Caps
from research.runs.steering.doubts import check_again
from research.runs.steering.follow_ups import refresh
from tests.driving import begin, work
from tests.steering.reading import cited_paragraph, fresh


def begin_standard(limits):
    return begin(depth="standard", questions=20, words=2000, limits=limits)


def work_in_threads(query):
    give_up = time.monotonic() + 120

    def worker(_):
        while fresh(query).is_under_way and time.monotonic() < give_up:
            if not work_once():
                time.sleep(0.05)
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(worker, range(6)))
    return fresh(query)


def assert_partial_report(query, state=State.SUPPORTED):
    run, draft = run_as_json(query), query.report.draft
    assert (run["status"], run["ending"]) == ("partial", "budget")
    assert "Partial report" in run["report"]
    assert sum(claim.state == state for claim in draft.claims) >= 5
    assert not any(claim.state == State.UNVERIFIED for claim in draft.claims)


def spent(standins):
    return (sum(getattr(call, name) for call in standins.model.calls) for name in ("input_tokens", "output_tokens"))


def test_parallel_calls_end_under_a_token_cap_with_a_partial_report(transactional_db, standins):
    standins.set_speed(20)
    query = work_in_threads(begin_standard(Caps(max_tokens=20_000)))
    assert 10_000 < sum(spent(standins)) <= 20_000
    assert any(later.started < call.ended for call, later in pairwise(standins.model.calls))
    assert_partial_report(query)
    assert query.report.draft.section(SUMMARY_ID).claims


def test_parallel_calls_end_under_a_money_cap_with_a_partial_report(transactional_db, standins):
    Installation.objects.update_or_create(pk=1, defaults={"input_price": 1, "output_price": 8})
    query = work_in_threads(begin_standard(Caps(max_cost=0.1)))
    read, written = spent(standins)
    assert 0.05 < (read + 8 * written) / 1e6 <= 0.1
    assert_partial_report(query)
    assert query.report.draft.section(SUMMARY_ID).claims


@pytest.mark.parametrize(("cap", "state"), [(6000, State.UNCHECKED), (10_000, State.SUPPORTED)])
def test_a_tiny_cap_still_gives_a_report_and_marks_what_it_could_not_check(db, standins, cap, state):
    query = work(begin_standard(Caps(max_tokens=cap)))
    assert sum(spent(standins)) <= cap
    assert query.status == "partial"
    assert sum(claim.state == state for claim in query.report.draft.claims if claim.cites) >= 3


@pytest.mark.parametrize("elapsed", [2500, 3600])
def test_a_time_cap_stops_the_questions_and_at_its_end_every_call(db, standins, elapsed):
    query = work(begin(questions=9, limits=Caps(max_seconds=3600)), lambda query: query.qa_pairs.exists())
    Pass.objects.update(seconds=elapsed)
    calls, asked = len(standins.model.calls), query.current_pass.progress.asked
    query = work(query)
    assert query.current_pass.progress.asked == asked
    assert (len(standins.model.calls) == calls) == (elapsed == 3600)
    assert_partial_report(query, State.UNCHECKED if elapsed == 3600 else State.SUPPORTED)


def test_a_report_that_stopped_at_its_cap_stays_partial_after_a_check_and_a_refresh(db, standins):
    query = work(begin_standard(Caps(max_tokens=20_000)))
    check_again(query.pk, cited_paragraph(query.report)[1].claims[0].id, None)
    query = work(query)
    assert (query.current_pass.kind, query.current_pass.max_tokens, query.status) == ("check", 20_000, "partial")
    refresh(query.pk, None)
    assert work(query).status == "partial"
