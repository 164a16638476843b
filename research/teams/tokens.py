"""Personal tokens for the API."""

from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from research.audit import Action, record
from research.models import ApiToken, User
from research.teams.secrets import digest_of, new_secret

_PREFIX = "redraft_"
_NOTE_USE_EVERY = timedelta(minutes=5)  # so that reading through the API seldom writes


def issue_token(user: User, name: str) -> str:
    secret = _PREFIX + new_secret()
    user.api_tokens.create(name=name, digest=digest_of(secret), ending=secret[-4:])
    record(Action.TOKEN_MADE, person=user)
    return secret


def user_for_token(secret: str) -> User | None:
    token = ApiToken.objects.filter(digest=digest_of(secret), user__is_active=True).select_related("user").first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used is None or now - token.last_used > _NOTE_USE_EVERY:
        with suppress(OperationalError):  # a full disk must not stop reading
            ApiToken.objects.filter(pk=token.pk).update(last_used=now)
    return token.user


def revoke_token(user: User, token_id: int) -> bool:
    if found := bool(user.api_tokens.filter(pk=token_id).delete()[0]):
        record(Action.TOKEN_REVOKED, person=user)
    return found
