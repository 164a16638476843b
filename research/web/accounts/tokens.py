"""The page of someone's API tokens."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from research.teams.tokens import issue_token, revoke_token
from research.web.accounts.forms import NameForm
from research.web.accounts.guards import account_view
from research.web.guards import person

_JUST_MADE = "new_token"


@account_view("GET", "POST")
def listing(request: HttpRequest) -> HttpResponse:
    """A redirect, so that reloading makes no second token. A cookie carries it there, as a session is stored."""
    form, user = NameForm(request.POST if request.method == "POST" else None), person(request)
    response: HttpResponse
    if form.is_valid():
        response, secret = redirect("api_tokens"), issue_token(user, form.cleaned_data["name"])
        response.set_signed_cookie(
            _JUST_MADE, secret, user.email, max_age=60, path=request.path, secure=request.is_secure(), httponly=True
        )
        return response
    context = {"form": form, "secret": request.get_signed_cookie(_JUST_MADE, "", user.email)}
    response = render(request, "accounts/tokens.html", context | {"tokens": user.api_tokens.all()})
    response.delete_cookie(_JUST_MADE, request.path)
    return response


@account_view("POST")
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    if not revoke_token(person(request), token_id):
        raise Http404
    messages.success(request, _("The token no longer works."))
    return redirect("api_tokens")
