from django import forms
from django.utils.translation import gettext_lazy as _

from research.automation.watches import USUAL_TOKENS
from research.models import Watch
from research.models.notifications import Event
from research.runs.starting import FEWEST_TOKENS, LEAST_COST, MOST_COST, MOST_TOKENS


class MailForm(forms.Form):
    mailed = forms.MultipleChoiceField(
        label=_("Mail me when"), choices=Event.choices, widget=forms.CheckboxSelectMultiple, required=False
    )


class WebhookForm(forms.Form):
    url = forms.CharField(label=_("Address"), widget=forms.URLInput({"placeholder": "https://"}))
    events = forms.MultipleChoiceField(
        label=_("Call it when"),
        choices=Event.choices,
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )


class WatchForm(forms.Form):
    every = forms.ChoiceField(label=_("How often"), choices=Watch.Every.choices)
    max_tokens = forms.IntegerField(
        label=_("Most tokens each time"), min_value=FEWEST_TOKENS, max_value=MOST_TOKENS, initial=USUAL_TOKENS
    )
    max_cost = forms.FloatField(
        label=_("Most dollars (optional)"), min_value=LEAST_COST, max_value=MOST_COST, required=False
    )
