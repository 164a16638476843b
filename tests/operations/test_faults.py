"""Short, seeded versions of benchmarks/faults.py."""

import pytest

from tests.operations.chaos import EMBEDDED_FAULTS, SERVER_FAULTS, Chaos

pytestmark = pytest.mark.slow


def check(outcome, runs, kinds):
    assert set(outcome.faults) == set(kinds)
    assert outcome.flaws == {}, (outcome.flaws, outcome.log)
    assert outcome.complete == runs
    assert outcome.repeated <= outcome.in_flight and not outcome.redone
    assert "ERROR research" not in outcome.log
    assert "No hostname was supplied" not in outcome.log


def test_runs_outlive_each_kind_of_fault_in_server_mode(site):
    site.standins.set_speed(10)
    site.use_server_mode()
    outcome = Chaos(site, seed=1, longest_downtime=1).run(runs=3, faults=len(SERVER_FAULTS), questions=2)
    check(outcome, 3, SERVER_FAULTS)


def test_runs_outlive_every_way_of_ending_an_embedded_server(site):
    site.standins.set_speed(10)
    outcome = Chaos(site, seed=1, longest_downtime=0).run(runs=2, faults=len(EMBEDDED_FAULTS), questions=2)
    check(outcome, 2, EMBEDDED_FAULTS)
