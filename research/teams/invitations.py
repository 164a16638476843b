"""The only way to an account from the browser: a link that expires and works once."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from research.audit import Action, record
from research.models import Installation, Invitation, Team, User
from research.models.installation import Inviters
from research.models.teams import TeamRole
from research.refusal import Refused
from research.teams.secrets import digest_of, new_secret

log = logging.getLogger(__name__)
VALID_DAYS = 7


@transaction.atomic
def invite(inviter: User, email: str, team: Team | None = None, role: str = TeamRole.VIEWER) -> str:
    """Gives the link's path. An earlier invitation of that address to the same place stops working."""
    if team and team.memberships.filter(user__email=email).exists():
        raise Refused(_("%(email)s is in this team already.") % {"email": email})
    is_new = not User.objects.filter(email=email).exists()
    if not (team or is_new):
        raise Refused(_("%(email)s has an account already.") % {"email": email})
    is_by_mail = settings.SENDS_MAIL and Installation.current().inviters == Inviters.BY_MAIL
    if is_new and not (is_by_mail or _is_trusted(inviter)):
        raise Refused(
            _("%(email)s has no account, and only an admin can bring in new people. Ask one to invite them first.")
            % {"email": email}
        )
    Invitation.objects.filter(email=email, team=team).delete()
    record(Action.INVITED, by=inviter, person=email, team=team, role=team and role)
    return _issue(inviter=inviter, email=email, team=team, role=role, opens_account=is_new)


def pass_on_by_hand(inviter: User, email: str, team: Team | None) -> None:
    """For a link that no mail took. Whoever holds one that opens an account can claim its address."""
    if not _is_trusted(inviter) and Invitation.objects.filter(email=email, team=team, opens_account=True).delete()[0]:
        raise Refused(_("The mail could not be sent, so nobody was invited. Try again, or ask an admin."))


@transaction.atomic
def choose_inviters(inviters: str) -> None:
    """Links that others have sent under a looser rule stop opening accounts."""
    installation = Installation.current(lock=True)
    if Inviters.values.index(inviters) < Inviters.values.index(installation.inviters):
        Invitation.objects.filter(inviter__is_admin=False).update(opens_account=False)
    installation.inviters = inviters
    installation.save(update_fields=["inviters"])
    record(Action.SETTINGS_CHANGED, inviters=inviters)


def _is_trusted(inviter: User) -> bool:
    return inviter.is_admin or Installation.current().inviters == Inviters.BY_LINK


def invite_first_admin() -> str | None:
    """Gives the link's path, as long as there is no admin."""
    return None if has_admin() else _issue(opens_account=True)


def has_admin() -> bool:
    return User.objects.filter(is_admin=True).exists()


def mail_invitation(inviter: User, email: str, team: Team | None, url: str) -> bool:
    """Says whether a mail server took it."""
    if not settings.SENDS_MAIL:
        return False
    text = render_to_string("accounts/invitation.txt", {"by": inviter, "team": team, "url": url, "days": VALID_DAYS})
    try:
        send_mail(_("An invitation to Redraft"), text, None, [email])
    except (OSError, ValueError) as error:  # the second for a sender or password that cannot be sent
        log.warning("An invitation could not be mailed. Check EMAIL_URL and EMAIL_FROM. %s", error)
        return False
    return True


def open_invitation(secret: str) -> Invitation | None:
    invitation = Invitation.objects.filter(digest=digest_of(secret), expires__gt=timezone.now()).first()
    return None if invitation and invitation.is_for_first_admin and has_admin() else invitation


@transaction.atomic
def sign_up(invitation: Invitation, email: str, password: str) -> User:
    if not invitation.opens_account:
        raise Refused(_("This link cannot open an account. Ask an admin for an invitation."))
    _use_up(invitation)
    if User.objects.filter(email=email).exists():
        raise Refused(_("%(email)s has an account already. Sign in, or use another address.") % {"email": email})
    user = User.objects.create_user(email, password, is_admin=invitation.is_for_first_admin)
    record(Action.ACCOUNT_MADE, by=user, person=user)
    _add_to_team(invitation, user)
    return user


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    if user.email != invitation.email:
        raise Refused(_("This invitation is for another address. Sign out, then open it again."))
    _use_up(invitation)
    _add_to_team(invitation, user)


def _issue(**fields: object) -> str:
    secret, now = new_secret(), timezone.now()
    Invitation.objects.filter(expires__lte=now).delete()
    Invitation.objects.create(digest=digest_of(secret), expires=now + timedelta(days=VALID_DAYS), **fields)
    return reverse("invitation", args=[secret])


def _use_up(invitation: Invitation) -> None:
    """Of two requests at once, only one deletes the row. Every start of the server may have printed an admin's link."""
    alike = {"inviter": None} if invitation.is_for_first_admin else {"pk": invitation.pk}
    if not Invitation.objects.filter(**alike).delete()[0]:
        raise Refused(_("This link has been used or withdrawn. Ask for a new one."))


def _add_to_team(invitation: Invitation, user: User) -> None:
    if invitation.team:
        invitation.team.memberships.get_or_create(user=user, defaults={"role": invitation.role})
        record(Action.JOINED, by=user, team=invitation.team, role=invitation.role)
