"""The page of someone's API tokens."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from research.teams.tokens import issue_token, revoke_token
from research.web.accounts.forms import NameForm
from research.web.accounts.guards import account_view
from research.web.guards import person


@account_view("GET", "POST")
def listing(request: HttpRequest) -> HttpResponse:
    """A new token is in this one response and nowhere else, not even in the session."""
    form, secret = NameForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        form, secret = NameForm(), issue_token(person(request), form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": person(request).api_tokens.all()}
    return render(request, "accounts/tokens.html", context)


@account_view("POST")
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    if not revoke_token(person(request), token_id):
        raise Http404
    messages.success(request, _("The token no longer works."))
    return redirect("api_tokens")
