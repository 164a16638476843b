"""Which account belongs to someone whom the OpenID provider vouches for."""

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from research.audit import Action, record
from research.models import Installation, Invitation, User
from research.refusal import Refused
from research.teams.invitations import has_admin


@transaction.atomic
def admit(identity: SocialAccount, email: str, *, as_first_admin: bool = False) -> User:
    """`email` is one that the provider has verified. An identity that is new is saved with its account."""
    if settings.REDRAFT_OIDC_DOMAINS and email.rpartition("@")[2] not in settings.REDRAFT_OIDC_DOMAINS:
        raise Refused(
            _("%(email)s is not in a domain that may sign in here. Use your work account.") % {"email": email}
        )
    Installation.current(lock=True)  # two first sign-ins at once must not make two accounts, or two first admins
    as_first_admin = as_first_admin and not has_admin()
    user = identity.user if identity.pk else User.objects.filter(email=email).first() or _open(email, as_first_admin)
    if not user.is_active:
        raise Refused(_("This account is disabled. Ask an admin."))
    if not identity.pk:
        _link(identity, user)
    if user.email != email and not User.objects.filter(email=email).exists():
        record(Action.ADDRESS_CHANGED, by=user, to=email)
        user.email = email  # or mail would go on to an address that may be given to someone else
        user.save(update_fields=["email"])
    if as_first_admin:
        user.is_admin = True
        user.save(update_fields=["is_admin"])
        record(Action.ADMIN_GRANTED, by=user, person=user)
    return user


@transaction.atomic
def unlink(user: User) -> None:
    """The next identity with the account's address may then join it."""
    if SocialAccount.objects.filter(user=user).delete()[0]:
        record(Action.SSO_UNLINKED, person=user)


def _open(email: str, as_first_admin: bool) -> User:
    invitations = Invitation.objects.filter(email=email, opens_account=True, expires__gt=timezone.now())
    if not (as_first_admin or settings.REDRAFT_OIDC_DOMAINS or invitations.exists()):
        raise Refused(_("%(email)s has no account here. Ask an admin for an invitation.") % {"email": email})
    invitations.filter(team=None).delete()  # one to a team is still to be accepted
    user = User.objects.create_user(email)
    record(Action.ACCOUNT_MADE, by=user, person=user)
    return user


def _link(identity: SocialAccount, user: User) -> None:
    """A leaver's address may be given to a newcomer, who must not get the leaver's files with it."""
    if any(other.extra_data == identity.extra_data for other in SocialAccount.objects.filter(user=user)):
        raise Refused(
            _("The account of %(email)s belongs to another identity at the provider. Ask an admin to unlink it.")
            % {"email": user.email}
        )
    identity.user = user
    identity.save()
    record(Action.SSO_LINKED, by=user)
