"""Who is calling, and whether they may touch what is in the address. Both are settled before the body is read."""

from uuid import UUID

from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from research.access import Role, access_to, team_for
from research.documents.rights import rights_to
from research.models import Collection, Query, Team, User
from research.teams.tokens import user_for_token


class Call(HttpRequest):
    auth: User
    query: Query  # on a route with a `query_id`
    collection: Collection  # on a route with a `collection_id`
    team: Team  # on a route with a `team_id`


class Token(HttpBearer):
    openapi_description = "Make one under You › API tokens, or with `redraft adduser EMAIL --token`."

    def __init__(self, needs: Role | None) -> None:
        super().__init__()
        self.needs = needs

    def authenticate(self, request: Call, token: str) -> User | None:  # type: ignore[override]
        user = user_for_token(token.strip())
        named = request.resolver_match.kwargs if request.resolver_match else {}
        if user and self.needs and "query_id" in named:
            request.query = access_to(user, _as_uuid(named["query_id"]), self.needs).query
        if user and self.needs and "collection_id" in named:
            request.collection = rights_to(user, _as_uuid(named["collection_id"]), self.needs).collection
        if user and self.needs and "team_id" in named:
            request.team = team_for(user, int(named["team_id"]) if named["team_id"].isdecimal() else 0, self.needs)
        return user


def _as_uuid(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise Http404 from None


VIEWER, EDITOR, OWNER = Token(Role.VIEWER), Token(Role.EDITOR), Token(Role.OWNER)
ANY_ACCOUNT = Token(None)  # for a route that finds its run by itself
