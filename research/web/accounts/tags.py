"""What the pages of accounts and links look up for themselves."""

from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.urls import reverse

from research.models import User
from research.teams.addresses import full_url

register = template.Library()


@register.simple_tag
def sends_mail() -> bool:
    return settings.SENDS_MAIL


@register.simple_tag
def sso_name() -> str:
    return settings.REDRAFT_OIDC_NAME if settings.REDRAFT_OIDC_ISSUER else ""


@register.simple_tag
def has_passwords() -> bool:
    return settings.REDRAFT_PASSWORDS


@register.simple_tag
def has_accounts() -> bool:
    return User.objects.exists()


@register.simple_tag(takes_context=True)
def whole_url(context: template.Context, name: str) -> str:
    return full_url(reverse(name), context["request"])


@register.filter
def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
