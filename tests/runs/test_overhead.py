"""The short cuts that save CPU time give what the long way would."""

import random

import pytest
from django.db import transaction

from benchmarks.speed_chain import Link, longest_chain, seconds_of
from research.evidence.facts import Fact
from research.evidence.index import FactIndex
from research.models import Pass
from research.reports.findings import findings_of
from research.runs.starting import Caps
from research.text.words import similarity
from tests.driving import begin, work


def test_the_index_finds_the_facts_that_a_comparison_with_each_would():
    chance, words = random.Random(1), ["otter", "heron", "walrus", "badger", "stoat", "lynx", "12", "40"]
    texts = [" ".join(chance.sample(words, chance.randint(1, 7))) for _ in range(150)]
    index = FactIndex([Fact(text=text, quotes=[]) for text in texts[:100]])
    for text in texts[90:]:
        scored = sorted(((similarity(text, other), place) for place, other in enumerate(texts[:100])), reverse=True)
        assert [fact.text for fact in index.alike(text, 0.5)] == [texts[at] for score, at in scored if score >= 0.5]


def test_a_finding_that_was_rolled_back_is_not_remembered(db, standins):
    query = begin()
    with pytest.raises(InterruptedError), transaction.atomic():
        query.qa_pairs.create(number=1, question="Lost?", facts=[])
        assert [finding.question for finding in findings_of(query)] == ["Lost?"]
        raise InterruptedError
    query.qa_pairs.create(number=1, question="Kept?", facts=[])
    assert [finding.question for finding in findings_of(query)] == ["Kept?"]


def test_no_search_starts_once_the_time_is_up(db, standins):
    query = work(begin(limits=Caps(max_seconds=3600)), lambda query: query.current_pass.jobs.filter(task="search"))
    Pass.objects.update(seconds=3600)
    assert "reached its cap" in work(query).current_pass.error
    assert standins.web.requests == []


def link(key, section, made, ended):
    return Link(key, key.partition("/")[0], section, made, ended, seconds=ended - made)


def test_the_benchmarks_chain_holds_no_wait_for_another_section_or_a_sibling():
    links = [
        link("plan/variant1", "", 0, 1),
        link("q1/answer/variant1", "Costs", 1, 2),
        link("q1/answer/variant2", "Costs", 1, 3),
        link("q1/answer/variant1/critique1", "Costs", 3, 5),
        link("q2/answer/variant1", "Risks", 1, 5.5),
        link("revise1/write", "Costs", 5.5, 9.5),
        link("summary2/write", "", 9.5, 10.5),
    ]
    chain = longest_chain(links)
    assert chain == [links[index] for index in (0, 1, 3, 5, 6)]
    assert seconds_of(chain) == 9


def test_the_benchmarks_chain_has_a_question_wait_for_the_first_free_place_and_not_for_the_round():
    first_round = [link("revise1/write", "Costs", 0, 2), link("revise2/write", "Risks", 0, 5)]
    links = [*first_round, link("q3/search", "Outlook", 5, 9)]
    assert (seconds_of(longest_chain(links, at_once=2)), seconds_of(longest_chain(links))) == (6, 5)
