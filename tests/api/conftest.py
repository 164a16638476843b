import pytest
from django.test import Client

from research.models import Membership, Team, User
from research.teams.tokens import issue_token


class Caller:
    def __init__(self, user):
        self.token = issue_token(user, "tests")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"})

    def send(self, method, path, body=""):
        return getattr(self.client, method)(f"/api/v1{path}", body, content_type="application/json")

    def __call__(self, method, path, body="", status=None):
        """The JSON of a reply that must have this status, or else be a success."""
        reply = self.send(method, path, body)
        assert reply.status_code in ((status,) if status else (200, 201, 204)), reply.content
        return reply.json() if reply.content else None


@pytest.fixture
def api(standins, owner):
    return Caller(owner)


@pytest.fixture
def finished(researched, owner):
    return researched(owner)


@pytest.fixture
def run(finished):
    return f"/queries/{finished.pk}"


@pytest.fixture
def teammate(owner):
    user, team = User.objects.create_user("teammate@example.com"), Team.objects.create(name="Platform")
    Membership.objects.create(team=team, user=owner, role="owner")
    Membership.objects.create(team=team, user=user, role="editor")
    return Caller(user)
