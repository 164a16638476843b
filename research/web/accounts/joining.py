"""The page that an invitation's link opens."""

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from research.models import Invitation, User
from research.refusal import Refused
from research.teams import invitations
from research.web.accounts.forms import SignUpForm
from research.web.accounts.sso import ADMIN_LINK


@never_cache
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.open_invitation(secret)
    if invitation is None:
        return render(request, "accounts/spent_invitation.html", status=404)
    if invitation.is_for_first_admin and settings.REDRAFT_OIDC_ISSUER:
        request.session[ADMIN_LINK] = secret
    if isinstance(request.user, User) and not invitation.is_for_first_admin:
        return _accept(request, invitation, request.user)
    if User.objects.filter(email=invitation.email).exists():
        return redirect_to_login(request.path)
    return _sign_up(request, invitation)


def _accept(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            invitations.accept(invitation, user)
            _welcome(request, invitation)
            return redirect("home")
        except Refused as error:
            refusal = str(error)
    return render(request, "accounts/accept.html", {"invitation": invitation, "refusal": refusal})


def _sign_up(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    form = SignUpForm(invitation, request.POST if request.method == "POST" else None)
    if settings.REDRAFT_PASSWORDS and form.is_valid():
        try:
            response: HttpResponse = perform_login(request, invitations.sign_up(invitation, **form.cleaned_data))
            _welcome(request, invitation)
            return response
        except Refused as refusal:
            form.add_error(None, str(refusal))
    after_sso = request.path if invitation.team else ""
    return render(request, "accounts/sign_up.html", {"invitation": invitation, "form": form, "next": after_sso})


def _welcome(request: HttpRequest, invitation: Invitation) -> None:
    if invitation.team:
        said = _("You have joined %(team)s. What is shared with it shows in your library.")
        messages.success(request, said % {"team": invitation.team})
