"""allauth's OpenID Connect provider, with a stricter reading of who has signed in."""

import hashlib
import json
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.http import HttpRequest
from django.urls import reverse

from research.teams.addresses import full_url

PROVIDER_ID = "sso"
_VERIFIED_CLAIMS = ("email_verified", "xms_edov")  # Microsoft Entra ID has only the second


class Protocol(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return full_url(reverse("sso_callback"), request)


class Provider(OpenIDConnectProvider):
    oauth2_adapter_class = Protocol

    def extract_uid(self, data: dict[str, Any]) -> str:
        """A subject means someone only at its issuer: another provider's "1" is another person."""
        token = data.get("id_token", {})
        if not token.get("sub") or token["sub"] != data["userinfo"].get("sub"):
            raise OAuth2Error("The ID token is missing, or is about someone other than the user info is.")
        return hashlib.sha256(json.dumps([token["iss"], token["sub"]]).encode()).hexdigest()

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, str]:
        """Where subjects can be compared: some providers give each client its own. No profile is kept."""
        return {"issuer": data["id_token"]["iss"], "client": self.app.client_id}

    def extract_common_fields(self, data: dict[str, Any]) -> dict[str, str]:
        return {}

    def extract_email_addresses(self, data: dict[str, Any]) -> list[EmailAddress]:
        emails = filter(None, map(_verified_email, (data["id_token"], data["userinfo"])))
        return [EmailAddress(email=email, verified=True) for email in dict.fromkeys(emails)]


def _verified_email(claims: dict[str, Any]) -> str:
    """Only ASCII, since lowering the case of other letters can turn one address into another."""
    email = str(claims.get("email", ""))
    try:
        validate_email(email)
    except ValidationError:
        return ""
    is_verified = any(str(claims.get(name)).lower() in ("true", "1") for name in _VERIFIED_CLAIMS)
    return email.lower() if is_verified and email.isascii() and len(email) <= 254 else ""
