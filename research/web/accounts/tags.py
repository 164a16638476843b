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
