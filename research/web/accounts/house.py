"""A team's outlines and its Word template."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from research.access import Role
from research.exports.formats import FORMATS, LARGEST_TEMPLATE
from research.models import Outline, Team, WordTemplate
from research.refusal import Refused
from research.teams.house import LONGEST, heading_of, save_outline, save_template
from research.web.accounts.guards import team_view


class OutlineForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST["name"])
    sections = forms.CharField(
        label=gettext_lazy("Sections"),
        required=False,
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text=gettext_lazy("One a line: its heading, then | and what it should hold. Risks | What could go wrong"),
    )
    instructions = forms.CharField(
        label=gettext_lazy("Instructions"),
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text=gettext_lazy("For the whole report, such as its tone, spelling and units."),
    )


@team_view(Role.EDITOR, "GET", "POST")
def outline(request: HttpRequest, team: Team, outline_id: int | None = None) -> HttpResponse:
    row = Outline(team=team) if outline_id is None else get_object_or_404(team.outlines, pk=outline_id)
    lines = (" | ".join(filter(None, (each["title"], each["goal"]))) for each in row.sections)
    initial = {"name": row.name, "sections": "\n".join(lines), "instructions": row.instructions}
    form = OutlineForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        headings = [heading_of(line) for line in given["sections"].splitlines() if line.strip()]
        try:
            save_outline(row, given["name"], headings, given["instructions"])
            return redirect(team)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"team": team, "form": form, "outline": row}
    return render(request, "accounts/outline.html", context, status=400 if form.errors else 200)


@team_view(Role.EDITOR)
def delete_outline(request: HttpRequest, team: Team, outline_id: int) -> HttpResponse:
    team.outlines.filter(pk=outline_id).delete()
    return redirect(team)


@team_view(Role.EDITOR)
def upload_template(request: HttpRequest, team: Team) -> HttpResponse:
    file = request.FILES.get("template")
    if file is None:
        raise Refused(_("Choose a .docx or .dotx file."))
    save_template(team, file.name or "", file.read(LARGEST_TEMPLATE + 1))
    messages.success(request, _("The template was saved. Choose it when you export a report to Word."))
    return redirect(team)


@team_view(Role.VIEWER, "GET")
def download_template(request: HttpRequest, team: Team) -> HttpResponse:
    template = get_object_or_404(WordTemplate, team=team)
    disposition = content_disposition_header(as_attachment=True, filename=template.name)
    return HttpResponse(template.content, FORMATS["docx"].content_type, headers={"Content-Disposition": disposition})


@team_view(Role.EDITOR)
def delete_template(request: HttpRequest, team: Team) -> HttpResponse:
    WordTemplate.objects.filter(team=team).delete()
    return redirect(team)
