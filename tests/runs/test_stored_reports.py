from datetime import UTC, datetime

import pytest

from research.models import Query
from research.refusal import Refused
from research.reports.building import build_report
from research.reports.citations import quote_texts
from research.runs import brief
from research.runs.starting import Caps
from tests.driving import begin, research


def test_quotes_of_the_brief_outlive_a_change_in_how_sentences_are_cut(db, monkeypatch):
    begin(question="Our city has 40 schools. Should it adopt heat pumps?")
    monkeypatch.setattr(brief, "sentence_spans", lambda text: [(0, len(text))])
    query = Query.objects.get()
    assert quote_texts(query) == {f"{query.sources.get().pk}-0-24": "Our city has 40 schools."}


def test_an_exports_dates_are_those_of_the_installations_time_zone(db, standins, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    query, evening = research(), datetime(2026, 3, 1, 20, tzinfo=UTC)
    query.revisions.update(created=evening)
    query.sources.update(read_at=evening)
    report = build_report(query, query.revisions.last())
    assert {str(day) for day in (report.written, *(cited.read for cited in report.references))} == {"2026-03-02"}


@pytest.mark.parametrize("amount", [0, -1, float("nan"), float("inf")])
def test_a_cap_on_money_that_is_no_amount_is_refused(db, amount):
    with pytest.raises(Refused, match="Give an amount"):
        begin(limits=Caps(max_cost=amount))
    assert not Query.objects.exists()
