"""Opening a report to a team, a teammate or whoever holds a link."""

from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from django.http import Http404
from ninja import Router, Status
from pydantic import BaseModel, Field, model_validator

from research.access import teams_of
from research.api.errors import answers
from research.api.fields import Given, Number, Text
from research.api.guards import OWNER, Call
from research.models import Share, ShareLink
from research.teams import links, sharing
from research.teams.addresses import full_url

router = Router(tags=["Sharing"], auth=OWNER)
_LINK_FIELDS = {"revision", "follow", "days", "comments", "revisions", "files"}


class NewShare(Given):
    model_config = {"json_schema_extra": {"examples": [{"days": 30}]}}

    team_id: Number | None = None
    email: Text | None = Field(default=None, description="A teammate's")
    role: Literal["viewer", "editor"] | None = Field(
        default=None, description="For a team or teammate; by default viewer"
    )
    revision: Number | None = Field(
        default=None, description="The one that a link is pinned to; by default the current"
    )
    follow: bool = Field(default=False, description="A link that shows the latest revision")
    days: int | None = Field(default=None, ge=1, le=links.LONGEST_DAYS, description="Until a link expires")
    comments: bool = Field(default=False, description="A link shows the comments")
    revisions: bool = Field(default=False, description="A link shows the other revisions")
    files: bool = Field(default=False, description="A link shows the whole text of your own files that are cited")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        """Otherwise a share meant to expire might last, or one meant for a person be a public link."""
        readers = (self.team_id is not None) + (self.email is not None)
        if readers > 1 or (readers and any(self.model_dump(include=_LINK_FIELDS).values())):
            raise ValueError("Give team_id, or email, or a link's options, and only one of these")
        if self.role and not readers:
            raise ValueError("A link is always read-only. Give team_id or email with a role")
        return self


class Shared(BaseModel):
    id: UUID
    url: str
    kind: Literal["link", "team", "person"]
    role: str = "viewer"
    team_id: int | None = None
    email: str | None = None
    expires: datetime | None = None


class Team(BaseModel):
    id: int
    name: str


@router.post("/queries/{query_id}/shares", response=answers(Shared, 201))
def share(request: Call, query_id: UUID, wanted: NewShare = NewShare()) -> Any:  # noqa: B008
    """Without `team_id` or `email`, makes a read-only link that needs no account."""
    query, role = request.query, wanted.role or "viewer"
    if wanted.team_id is not None:
        return Status(201, _share(request, sharing.share_with_team(query, request.auth, wanted.team_id, role)))
    if wanted.email is not None:
        return Status(201, _share(request, sharing.share_with_member(query, request.auth, wanted.email, role)))
    return Status(201, _link(request, links.create_link(query, **wanted.model_dump(include=_LINK_FIELDS))))


@router.get("/queries/{query_id}/shares", response=answers(list[Shared]))
def list_shares(request: Call, query_id: UUID) -> list[Shared]:
    shares = [_share(request, share) for share in request.query.shares.select_related("user")]
    return shares + [_link(request, link) for link in request.query.links.all()]


@router.delete("/queries/{query_id}/shares/{share_id}", response=answers(None, 204))
def revoke(request: Call, query_id: UUID, share_id: UUID) -> Any:
    if not sharing.revoke(request.query, share_id):
        raise Http404
    return Status(204, None)


@router.get("/teams", response=answers(list[Team]))
def list_teams(request: Call) -> Any:
    """Those that you can share with."""
    return list(teams_of(request.auth).values(*Team.model_fields))


def _share(request: Call, share: Share) -> Shared:
    return Shared(
        id=share.pk,
        url=full_url(request.query.get_absolute_url(), request),
        kind="person" if share.user else "team",
        role=share.role,
        team_id=share.team_id,
        email=share.user.email if share.user else None,
    )


def _link(request: Call, link: ShareLink) -> Shared:
    return Shared(id=link.pk, url=full_url(link.get_absolute_url(), request), kind="link", expires=link.expires)
