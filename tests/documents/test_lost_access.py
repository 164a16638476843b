"""A report is no way back into a collection that its owner may no longer use."""

import pytest
from django.utils import timezone

from research.automation.watches import set_watch, start_due_watches
from research.models import Watch
from research.runs.starting import Sourcing
from research.runs.steering.follow_ups import refresh
from research.runs.steering.instructions import instruct
from research.teams.membership import remove_member
from tests.documents.conftest import NOTES, file, fill
from tests.driving import research, work
from tests.teams.cast import new_team

LATER = "Our city should adopt heat pumps from the cheapest bidder, whose secret price is 41 million."


@pytest.fixture
def report(collection, owner, outsider, standins):
    collection.team = new_team(owner, viewer=outsider)
    collection.save()
    fill(collection, file("notes.md", NOTES))
    query = research(outsider, sourcing=Sourcing(False, [collection]))
    fill(collection, file("notes.md", LATER), file("bids.md", LATER))
    return query


def watch(query_id, user):
    set_watch(query_id, user, "week")
    Watch.objects.update(due=timezone.now())
    start_due_watches()


@pytest.mark.parametrize("has_left", [False, True])
@pytest.mark.parametrize("go_on", [lambda pk, user: instruct(pk, "Heat pump bids in our city?", user), refresh, watch])
def test_later_research_reads_a_teams_files_only_for_a_member(report, outsider, go_on, has_left):
    if has_left:
        remove_member(outsider.memberships.get())
    go_on(report.pk, outsider)
    query = work(report)
    assert query.sources.filter(text__content__contains="secret price").exists() != has_left
    assert any("were not searched" in note for note in query.current_pass.progress.troubles) == has_left
    assert query.status == "complete"
