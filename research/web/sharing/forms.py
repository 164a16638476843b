from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from research.access import teammates_of, teams_of
from research.models import Query, Share, User

FOLLOW = "follow"


class ShareForm(forms.Form):
    reader = forms.ChoiceField(
        label=_("Team or teammate"), error_messages={"invalid_choice": _("Choose one of your teams or teammates.")}
    )
    role = forms.ChoiceField(label=_("Access"), choices=Share.Level.choices, initial=Share.Level.EDITOR)

    def __init__(self, maker: User, data: Any = None) -> None:
        super().__init__(data)
        teams = [(f"team:{team.pk}", team.name) for team in teams_of(maker)]
        people = [(f"person:{mate.email}", mate.email) for mate in teammates_of(maker)]
        self.readers = [group for group in ((_("Teams"), teams), (_("People"), people)) if group[1]]
        self.fields["reader"].choices = self.readers  # type: ignore[attr-defined]


class LinkForm(forms.Form):
    shows = forms.ChoiceField(label=_("It shows"))
    days = forms.TypedChoiceField(
        label=_("It expires"),
        choices=[("", _("Never")), (1, _("In a day")), (7, _("In a week")), (30, _("In 30 days"))],
        coerce=int,
        empty_value=None,
        required=False,
    )
    with_comments = forms.BooleanField(label=_("Comments, without their authors"), required=False)
    with_revisions = forms.BooleanField(label=_("All other revisions"), required=False)
    with_files = forms.BooleanField(label=_("The whole text of my own files that it cites"), required=False)

    def __init__(self, query: Query, data: Any = None, pinned: str | None = None) -> None:
        current = query.shown_revision
        super().__init__(data, initial={"shows": pinned or (current and current.number)})
        numbers = query.revisions.order_by("-number").values_list("number", flat=True)
        fixed = [(number, _("Revision %(number)d, as it is") % {"number": number}) for number in numbers]
        self.fields["shows"].choices = [(FOLLOW, _("Always the latest revision")), *fixed]  # type: ignore[attr-defined]

    @property
    def choices(self) -> dict[str, Any]:
        """As `create_link` takes them."""
        chosen = {name.removeprefix("with_"): value for name, value in self.cleaned_data.items()}
        shows = chosen.pop("shows")
        return chosen | ({"follow": True} if shows == FOLLOW else {"revision": int(shows)})
