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
    standins.web.requests.clear()  # the planner's own
    assert "reached its cap" in work(query).current_pass.error
    assert standins.web.requests == []


def test_the_benchmarks_chain_follows_the_jobs_that_held_the_run_up_and_leaves_out_redrafts_own_time():
    links = [
        Link("plan/variant1", made=0, ended=1.1, seconds=1),
        Link("q1/answer1/variant1", made=1.2, ended=2.3, seconds=1),
        Link("q1/answer1/variant2", made=1.2, ended=3.3, seconds=2),
        Link("q2/answer1/variant1", made=1.2, ended=5.3, seconds=4),
        Link("revise3/write", made=3.4, ended=7.5, seconds=4),
        Link("summary4/write", made=7.6, ended=9, seconds=1),
    ]
    chain = longest_chain(links)
    assert chain == [links[index] for index in (0, 2, 4, 5)]
    assert seconds_of(chain) == 8
