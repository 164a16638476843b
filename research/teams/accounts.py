"""Accounts as the command line makes them."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import transaction
from django.urls import reverse

from research.audit import Action, record
from research.models import User
from research.refusal import Refused


@transaction.atomic
def ensure_account(email: str, *, admin: bool = False) -> tuple[User, bool]:
    """Also says whether it is new. A new account has no password yet; an old one can gain admin rights."""
    user = User.objects.filter(email=email).first()
    is_new = user is None
    if user is None:
        user = User.objects.create_user(email)
        record(Action.ACCOUNT_MADE, person=user)
    if not user.is_active:
        raise Refused(f"{user} is disabled. Enable it first: redraft accounts enable {user}")
    if admin and not user.is_admin:
        user.is_admin = True
        user.save(update_fields=["is_admin"])
        record(Action.ADMIN_GRANTED, person=user)
    return user, is_new


def password_path(user: User) -> str:
    """The same one-time link that a reset by mail would send."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)
