"""Prices and windows: listed, typed, and held against a cap."""

import pytest

from research.engine.endpoints import tariffs
from research.llm.client import Client
from research.llm.endpoint import Endpoint, Usage
from research.llm.prices import Tariff, listing_of
from research.llm.services import OPENAI, SERVICES
from research.models import Installation
from research.runs.starting import Caps
from tests.driving import research


@pytest.mark.parametrize("service", [one for one in SERVICES if one.model], ids=lambda service: service.name)
def test_each_presets_models_have_a_listed_price_and_window_and_are_not_retiring(service):
    for model in (service.model, service.fast_model):
        endpoint = Endpoint(service.url, model)
        listing = listing_of(endpoint)
        assert all(Tariff(listing).rates) and not listing.model.deprecated
        assert Client(endpoint).profile.window == listing.model.context_window


def test_an_open_model_on_ones_own_server_has_no_price():
    assert listing_of(Endpoint("http://localhost:11434/v1", "deepseek-flash")) is None


def test_cached_input_costs_less():
    tariff = Tariff(listing_of(Endpoint(OPENAI.url, OPENAI.model)))
    assert tariff.cost(Usage(1, 10_000, cache_read_tokens=9000)) < tariff.cost(Usage(1, 10_000)) / 2


def test_what_is_typed_comes_before_what_is_listed(db, settings):
    settings.OPENAI_API_KEY = "a-key"
    listed = tariffs()
    Installation.objects.update(input_price=7, fast_output_price=3)
    assert tariffs().main.rates == pytest.approx((7e-6, listed.main.rates[1]))
    assert tariffs().fast.rates == pytest.approx((listed.fast.rates[0], 3e-6))
    assert Client(Endpoint(OPENAI.url, OPENAI.model, window=9000)).profile.window == 9000


def test_a_money_cap_holds_with_no_price_typed_and_each_model_is_counted_at_its_own(db, standins, settings):
    settings.REDRAFT_MODEL = ""
    query = research(depth="standard", questions=20, words=2000, limits=Caps(max_cost=0.05))
    spent = sum(
        Tariff(listing_of(Endpoint(OPENAI.url, call.request.body["model"]))).cost(
            Usage(1, call.input_tokens, call.output_tokens)
        )
        for call in standins.model.calls
    )
    assert (query.status, bool(query.report.draft.claims)) == ("partial", True)
    assert 0.01 < query.current_pass.cost == pytest.approx(spent) and spent <= 0.05
