"""What other pages look up about notifications and watches."""

from django import template

from research.automation.watches import watch_on
from research.notifications.inbox import unread_count

register = template.Library()
register.simple_tag(unread_count)
register.simple_tag(watch_on)
