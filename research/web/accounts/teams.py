"""The list of someone's teams, and the page of one."""

from django.contrib import messages
from django.db.models import Count
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from research.access import Role, teams_of
from research.models import Installation, Invitation, Team, WordTemplate
from research.models.teams import TeamRole
from research.refusal import Refused
from research.teams import invitations, membership
from research.teams.addresses import full_url
from research.web.accounts.forms import InviteForm, InvitersForm, NameForm, RoleForm, TeamInviteForm
from research.web.accounts.guards import account_view, team_view
from research.web.guards import admin_view, person

_JUST_INVITED = "just_invited"  # in the session, from the form's POST to the page that shows the link once


@account_view("GET", "POST")
def listing(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(membership.create_team(person(request), form.cleaned_data["name"]))
    return _listing(request, form=form)


@admin_view("POST")
def invite_without_team(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST)
    return redirect("teams") if _invite(request, form, None) else _listing(request, invite_form=form)


@admin_view("POST")
def choose_inviters(request: HttpRequest) -> HttpResponse:
    form = InvitersForm(request.POST)
    if not form.is_valid():
        return _listing(request, inviters_form=form)
    invitations.choose_inviters(form.cleaned_data["inviters"])
    messages.success(request, _("The rule for invitations was saved."))
    return redirect("teams")


@admin_view("POST")
def withdraw_without_team(request: HttpRequest, invitation_id: int) -> HttpResponse:
    Invitation.objects.filter(pk=invitation_id, team=None).delete()
    return redirect("teams")


@team_view(Role.VIEWER, "GET")
def page(request: HttpRequest, team: Team) -> HttpResponse:
    return _page(request, team)


@team_view(Role.OWNER)
def invite(request: HttpRequest, team: Team) -> HttpResponse:
    form = TeamInviteForm(request.POST)
    return redirect(team) if _invite(request, form, team) else _page(request, team, invite_form=form)


@team_view(Role.OWNER)
def withdraw(request: HttpRequest, team: Team, invitation_id: int) -> HttpResponse:
    team.invitations.filter(pk=invitation_id).delete()
    return redirect(team)


@team_view(Role.OWNER)
def rename(request: HttpRequest, team: Team) -> HttpResponse:
    form = NameForm(request.POST)
    if not form.is_valid():
        return _page(request, team, form=form)
    membership.rename_team(team, form.cleaned_data["name"])
    return redirect(team)


@team_view(Role.OWNER)
def set_role(request: HttpRequest, team: Team, member_id: int) -> HttpResponse:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refused(_("Choose one of the roles: owner, editor or viewer."))
    membership.set_role(get_object_or_404(team.memberships, pk=member_id), form.cleaned_data["role"])
    messages.success(request, _("The role was changed."))
    return redirect(team)


@team_view(Role.OWNER)
def remove(request: HttpRequest, team: Team, member_id: int) -> HttpResponse:
    member = get_object_or_404(team.memberships, pk=member_id)
    membership.remove_member(member)
    messages.success(request, _("%(email)s is no longer in the team.") % {"email": member.user})
    return redirect("teams" if member.user == request.user else team)


@team_view(Role.VIEWER)
def leave(request: HttpRequest, team: Team) -> HttpResponse:
    membership.remove_member(get_object_or_404(team.memberships, user=request.user))
    messages.success(request, _("You have left %(team)s.") % {"team": team})
    return redirect("teams")


@team_view(Role.OWNER)
def delete(request: HttpRequest, team: Team) -> HttpResponse:
    membership.delete_team(team)
    messages.success(request, _("%(team)s was deleted. Its reports stay with their owners.") % {"team": team})
    return redirect("teams")


def _listing(request: HttpRequest, **forms: Form) -> HttpResponse:
    memberships = person(request).memberships.select_related("team").annotate(size=Count("team__memberships"))
    context = {"memberships": memberships.order_by("team__name"), "form": NameForm(), "invite_form": InviteForm()}
    context["inviters_form"] = InvitersForm(initial={"inviters": Installation.current().inviters})
    return render(request, "accounts/teams.html", context | _invited(request, None) | forms)


def _page(request: HttpRequest, team: Team, **forms: Form) -> HttpResponse:
    context = {
        "team": team,
        "members": team.memberships.select_related("user").order_by("user__email"),
        "is_owner": team.memberships.filter(user=person(request), role=TeamRole.OWNER).exists(),
        "may_edit": teams_of(request.user, Role.EDITOR).filter(pk=team.pk).exists(),
        "outlines": team.outlines.all(),
        "template": WordTemplate.objects.filter(team=team).only("name").first(),
        "roles": TeamRole.choices,
        "form": NameForm(initial={"name": team.name}),
        "invite_form": TeamInviteForm(),
    }
    return render(request, "accounts/team.html", context | _invited(request, team) | forms)


def _invited(request: HttpRequest, team: Team | None) -> dict[str, object]:
    pending = Invitation.objects.filter(team=team, expires__gt=timezone.now()).exclude(inviter=None)
    return {"invitations": pending, "just_invited": request.session.pop(_JUST_INVITED, None)}


def _invite(request: HttpRequest, form: Form, team: Team | None) -> bool:
    if not form.is_valid():
        return False
    inviter, email = person(request), form.cleaned_data["email"]
    try:
        url = full_url(invitations.invite(inviter, team=team, **form.cleaned_data), request)
        if not (was_mailed := invitations.mail_invitation(inviter, email, team, url)):
            invitations.pass_on_by_hand(inviter, email, team)
    except Refused as refusal:
        form.add_error("email", str(refusal))
        return False
    request.session[_JUST_INVITED] = {"email": email, "url": "" if was_mailed else url}
    return True
