import random

import pytest

from research.sources.web.providers.base import fit
from research.sources.web.scope import Scope
from research.sources.web.search import Searcher, SearchFailed, SearchSettings
from tests.standins.web import send


def run(url, *providers, scope=None, turns=None):
    settings = SearchSettings(providers, searxng_url=f"{url}/", addresses={"duckduckgo": f"{url}/html/"})
    turns = [] if turns is None else turns
    return Searcher(settings, lambda *turn: turns.append(turn)).search("heat pumps", scope or Scope())


def test_throttled_once_then_answered_is_one_successful_search(site, pauses):
    site.search_statuses, turns = [202], []
    assert len(run(site.url, "duckduckgo", turns=turns)) == 6
    assert pauses == [2]
    assert turns == [("duckduckgo", 2.0)] * 2


def test_a_provider_that_throttles_gives_way_to_the_next_at_once(site):
    site.search_statuses, turns = [202], []
    assert len(run(site.url, "duckduckgo", "searxng", turns=turns)) == 6
    assert turns[-1] == ("searxng", 0)


def test_when_all_fail_each_cause_is_named(site):
    site.search_statuses = [202, 403] * 2
    with pytest.raises(SearchFailed, match=r"DuckDuckGo is limiting.*search\.formats.*“bing” is not") as failure:
        run(site.url, "duckduckgo", "searxng", "bing")
    assert failure.value.passing


@pytest.mark.parametrize(("asked", "taken"), [("3", [3]), ("600", [])])
def test_a_short_retry_after_is_honoured_and_a_long_one_is_not_waited_for(site, pauses, asked, taken):
    site.handlers["/search"] = lambda request: send(request, 429, "", {"Retry-After": asked})
    with pytest.raises(SearchFailed, match="limiting"):
        run(site.url, "searxng")
    assert pauses == taken


@pytest.mark.parametrize("provider", ["duckduckgo", "searxng"])
def test_no_network_is_said_at_once_with_documents_as_the_cure(closed_url, pauses, provider):
    with pytest.raises(SearchFailed, match=r"no network.*upload.*--docs") as failure:
        run(closed_url, provider)
    assert not failure.value.passing
    assert pauses == []


def test_hits_are_filtered_by_us_and_listed_once(site):
    good = "https://good.example/a"
    site.results = [good, "https://notgood.example/", f"{good}#part", "javascript:alert(1)"]
    assert [hit.url for hit in run(site.url, "searxng", scope=Scope(allow=("good.example",)))] == [good]


def test_hits_dated_before_the_period_are_dropped(site):
    assert run(site.url, "searxng", scope=Scope(days=1)) == []


def test_settings_never_print_their_keys():
    assert "secret" not in repr(SearchSettings(("brave",), brave_key="secret", tavily_key="secret"))


def test_any_query_fits_and_keeps_its_start():
    chance = random.Random(1)
    for _ in range(300):
        words = ["x" * chance.choice([1, 5, 30, 600]) for _ in range(chance.randint(1, 90))]
        sites = tuple(f"{'s' * chance.randint(1, 60)}.example" for _ in range(chance.randint(0, 7)))
        query = fit(" ".join(words), 400, 50, sites)
        assert 0 < len(query) <= 400
        assert len(query.split()) <= 50
        assert " ".join(words).startswith(query.partition(" site:")[0])
