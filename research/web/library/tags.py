"""What the library's templates look up for themselves."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from research.models import Query, User

register = template.Library()


@register.simple_tag
def is_starred(query: Query, user: User) -> bool:
    return query.stars.filter(user=user).exists()


@register.filter
def ago(moment: datetime) -> str:
    age = timezone.now() - moment
    if age < timedelta(minutes=1):
        return pgettext("less than a minute ago", "Now")
    if age < timedelta(days=30):
        return _("%(time)s ago") % {"time": timesince(moment, depth=1)}
    return date_format(timezone.localtime(moment), _("j M Y"))
