"""What the pages of accounts and links look up for themselves."""

from urllib.parse import urlsplit

from django import template
from django.conf import settings

from research.models import User

register = template.Library()


@register.simple_tag
def sends_mail() -> bool:
    return settings.SENDS_MAIL


@register.simple_tag
def has_accounts() -> bool:
    return User.objects.exists()


@register.filter
def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
