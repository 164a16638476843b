from typing import Any

from allauth.account.fields import EmailField, SetPasswordField
from django import forms
from django.utils.translation import gettext_lazy as _

from research.models import Invitation, User
from research.models.installation import Inviters
from research.models.teams import TeamRole


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=TeamRole.choices, initial=TeamRole.EDITOR)


class InviteForm(forms.Form):
    email = EmailField(max_length=254)


class InvitersForm(forms.Form):
    inviters = forms.ChoiceField(label=_("Who may invite someone who has no account"), choices=Inviters.choices)


class TeamInviteForm(RoleForm, InviteForm):
    pass


class SignUpForm(InviteForm):
    password = SetPasswordField(label=_("Password"), help_text=_("At least 10 characters."))

    def __init__(self, invitation: Invitation, data: Any = None) -> None:
        super().__init__(data, initial={"email": invitation.email})
        self.fields["email"].disabled = not invitation.is_for_first_admin

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        self.fields["password"].user = User(email=email)  # type: ignore[attr-defined]
        return email
