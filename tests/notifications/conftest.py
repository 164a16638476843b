import pytest

from research.teams.sharing import share_with_team
from tests.library.reports import make_report
from tests.notifications.receivers import Receiver
from tests.steering.conftest import steady_judge  # noqa: F401
from tests.teams.cast import new_team, new_user


@pytest.fixture
def editor(db):
    return new_user("editor")


@pytest.fixture
def viewer(db):
    return new_user("viewer")


@pytest.fixture
def team(owner, editor, viewer):
    return new_team(owner, editor=editor, viewer=viewer)


@pytest.fixture
def report(owner):
    return make_report(owner)


@pytest.fixture
def shared(report, owner, team):
    share_with_team(report, owner, team.pk)
    report.notifications.all().delete()
    return report


@pytest.fixture
def receiver(settings):
    with Receiver() as server:
        settings.REDRAFT_WEBHOOK_HOSTS = (server.host,)
        yield server
