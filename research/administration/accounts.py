"""Lists, disables and deletes accounts. The caller has checked that an admin is asking."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Func, IntegerField, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from research import events
from research.access import visible_queries
from research.administration.handover import erase_unshared, hand_over, would_open_to
from research.administration.runs import pause_runs_of
from research.audit import Action, actor, record
from research.automation.webhooks import stop_webhooks
from research.library.deleting import purge
from research.models import Approval, Collection, Query, User
from research.refusal import Refused


def accounts(containing: str = "") -> QuerySet[User]:
    """Each with its `report_count` and `collection_count`."""
    owned = {"report_count": Query.objects.filter(deleted=None), "collection_count": Collection.objects.all()}
    count = Func("pk", function="COUNT", output_field=IntegerField())
    counts = {name: rows.filter(owner=OuterRef("pk")).order_by().values(count=count) for name, rows in owned.items()}
    found = User.objects.filter(email__contains=containing.strip().lower())
    return found.annotate(**counts).prefetch_related("memberships__team").order_by("email")


def find_account(email: str) -> User:
    if user := User.objects.filter(email=email.strip().lower()).first():
        return user
    raise Refused(_("No account has the address “%(email)s”. Check it against the list.") % {"email": email})


def disable(user: User) -> None:
    """Sessions and tokens end for good, so that enabling the account does not revive stolen ones."""
    with _stepping_down(user):
        if User.objects.filter(pk=user.pk, is_active=True).update(is_active=False):
            record(Action.ACCOUNT_DISABLED, person=user)
        user.api_tokens.all().delete()
        stop_webhooks(user)
        user.invitations.all().delete()
    user.is_active = False
    live = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [one.pk for one in live.iterator() if one.get_decoded().get("_auth_user_id") == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
    pause_runs_of(user)
    for query_id in visible_queries(user).order_by("-updated").values_list("pk", flat=True):
        transaction.on_commit(partial(events.look_again, query_id))


@transaction.atomic
def enable(user: User) -> None:
    if User.objects.filter(pk=user.pk, is_active=False).update(is_active=True):
        record(Action.ACCOUNT_ENABLED, person=user)


@transaction.atomic
def promote(user: User) -> None:
    if User.objects.filter(pk=user.pk, is_admin=False).update(is_admin=True):
        record(Action.ADMIN_GRANTED, person=user)


def demote(user: User) -> None:
    with _stepping_down(user):
        if User.objects.filter(pk=user.pk, is_admin=True).update(is_admin=False):
            record(Action.ADMIN_REVOKED, person=user)
            user.invitations.filter(opens_account=True).delete()


def delete(user: User, heir: User | None, *, erases_unshared: bool = False) -> None:
    """Disables it first, so that nothing new is made meanwhile and a failure leaves it closed."""
    if heir and (heir == user or not heir.is_active):
        raise Refused(_("Hand over to another account, and one that is not disabled."))
    if heir is None and needs_heir(user):
        raise Refused(_("%(email)s owns reports, documents or a team. Name who takes them over.") % {"email": user})
    if heir and heir == actor() and would_open_to(heir, user):
        raise Refused(_("You would get what they did not share with you. Choose someone else, or ask another admin."))
    disable(user)
    if erases_unshared:
        erase_unshared(user)
    with transaction.atomic():
        handed = hand_over(user, heir) if heir else {}
        record(Action.ACCOUNT_DELETED, None, by=None, person=user, heir=heir, **handed)
        Approval.objects.filter(approver=user).update(former_approver=user.email)
        user.delete()
    if erases_unshared:
        purge()


def needs_heir(user: User) -> bool:
    return user.queries.exists() or user.collections.exists() or user.memberships.filter(role="owner").exists()


@contextmanager
def _stepping_down(user: User) -> Iterator[None]:
    """The admins' rows are locked, or two of them could remove each other."""
    with transaction.atomic():
        admins = User.objects.select_for_update(no_key=True).filter(is_admin=True, is_active=True).order_by("pk")
        if list(admins) == [user]:
            raise Refused(_("%(email)s is the only admin. Make someone else an admin first.") % {"email": user})
        if user == actor():
            raise Refused(_("This is your own account. Ask another admin to do that."))
        yield
