"""The log, to read or to download."""

import json

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from research.administration import log
from research.models import LogEntry
from research.models.log import Action, Via
from research.web.administration.pages import paged, readable, show
from research.web.guards import admin_view


class Filters(forms.Form):
    person = forms.CharField(label=_("Person"), required=False, widget=forms.EmailInput)
    action = forms.ChoiceField(label=_("Action"), required=False, choices=[("", _("Any action")), *Action.choices])
    since = forms.DateField(label=_("Since"), required=False, widget=forms.DateInput({"type": "date"}))
    report = forms.UUIDField(label=_("Report's id"), required=False)


@admin_view("GET", "HEAD")
def listing(request: HttpRequest) -> HttpResponse:
    form = Filters(request.GET)
    found = log.entries(**form.cleaned_data) if form.is_valid() else LogEntry.objects.none()
    if "download" in request.GET and form.is_valid():
        lines = (json.dumps(log.as_json(entry), ensure_ascii=False) + "\n" for entry in found.iterator())
        headers = {"Content-Disposition": 'attachment; filename="redraft-log.jsonl"'}
        return HttpResponse(lines, "application/jsonl", headers=headers)
    page = paged(request, found)
    reports = readable(request, (entry.report for entry in page))
    rows = [(entry, Via(entry.via).label, reports.get(entry.report)) for entry in page]
    return show(request, "log", "log", form=form, page=page, rows=rows)
