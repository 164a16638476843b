"""The list of accounts, and one account's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from research.administration import accounts
from research.engine.limits import allowances
from research.models import User
from research.refusal import Refused
from research.text.words import printable
from research.web.administration.limits import fields_of
from research.web.administration.pages import paged, saying, show
from research.web.guards import admin_view

_CHANGES = {
    change.__name__: change for change in (accounts.disable, accounts.enable, accounts.promote, accounts.demote)
}


@admin_view("GET", "HEAD")
def listing(request: HttpRequest) -> HttpResponse:
    wanted = printable(request.GET.get("q", ""))
    page = paged(request, accounts.accounts(wanted))
    return show(request, "accounts", "accounts", page=page, rows=allowances(list(page)), wanted=wanted)


@admin_view("GET", "HEAD", "POST")
def page(request: HttpRequest, account_id: int) -> HttpResponse:
    account = get_object_or_404(accounts.accounts(), pk=account_id)
    if request.method == "POST":
        with saying(request, _("Saved.")):
            if not (change := _CHANGES.get(request.POST.get("change", ""))):
                raise Refused(_("That did not work. Reload the page and try again."))
            change(account)
        return redirect("admin_account", account_id)
    return show(
        request,
        "account",
        "accounts",
        account=account,
        rows=allowances([account]),
        fields=fields_of(account),
        heirs=User.objects.filter(is_active=True).exclude(pk=account_id).order_by("email"),
        needs_heir=accounts.needs_heir(account),
    )


@admin_view("POST")
def delete(request: HttpRequest, account_id: int) -> HttpResponse:
    account, heir = get_object_or_404(User, pk=account_id), printable(request.POST.get("heir", ""))
    with saying(request, _("The account %(email)s is deleted.") % {"email": account}):
        accounts.delete(account, accounts.find_account(heir) if heir else None, erases_unshared="erase" in request.POST)
        return redirect("admin_accounts")
    return redirect("admin_account", account_id)
