"""Small pieces that many templates use."""

from collections import Counter
from datetime import datetime
from functools import lru_cache

from django import template
from django.conf import settings
from django.template.defaultfilters import stringfilter
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from research.text.direction import direction_of_language
from research.text.inline import inline_html
from research.text.messages import render
from research.web.asking.names import DEPTH_NAMES

register = template.Library()
_WORST_FIRST = "dxucasj"


@register.simple_tag
def icon(name: str, classes: str = "") -> SafeString:
    return format_html('<svg class="i {}" aria-hidden="true"><use href="#i-{}"/></svg>', classes, name)


@register.simple_tag
def ticks(states: str, most: int = 24) -> SafeString:
    """A draft in miniature. In a long one a tick stands for several sentences, and a doubt among them shows."""
    return _ticks(states, most, get_language())


@lru_cache(maxsize=2048)
def _ticks(states: str, most: int, language: str) -> SafeString:
    count = min(most, len(states))
    groups = (states[len(states) * i // count : len(states) * (i + 1) // count] for i in range(count))
    letters = ("d" if "d" in group else max(_WORST_FIRST, key=group.count) for group in groups)
    tally = Counter(states)
    label = _("%(supported)d supported, %(doubtful)d doubtful, %(unverified)d unverified") % {
        "supported": tally["s"] + tally["a"] + tally["x"],
        "doubtful": tally["d"],
        "unverified": tally["u"] + tally["c"],
    }
    marks = format_html_join("", '<i class="t-{}"></i>', ((letter,) for letter in letters))
    return format_html('<span class="ticks" role="img" aria-label="{}">{}</span>', label, marks)


@register.filter
@stringfilter
def translated(message: str) -> str:
    return render(message, _)


@register.simple_tag
def written_in(language: str) -> SafeString:
    """The attributes of an element that holds a report's text."""
    return format_html(' lang="{}" dir="{}"', language, direction_of_language(language)) if language else SafeString()


@register.filter
def one_line(text: str) -> str:
    return " ".join(text.split())


@register.filter
def depth_name(depth: str) -> str:
    return str(DEPTH_NAMES.get(depth, depth.capitalize()))


@register.filter
def compact(number: int) -> str:
    if number < 1000:
        return str(number)
    if number < 1_000_000:
        return f"{number / 1000:.{int(number < 10_000)}f}k"
    return f"{number / 1_000_000:.1f}M"


@register.filter(expects_localtime=True)
def moment(when: datetime, detail: str = "day") -> SafeString:
    """In the server's zone, as many readers share one rendering. times.js puts it in the browser's."""
    written = date_format(when, {"time": "H:i", "day": _("j M, H:i"), "year": _("j M Y, H:i")}[detail])
    return format_html(
        '<time datetime="{}" data-detail="{}">{} {}</time>', when.isoformat(), detail, written, when.tzname()
    )


@register.filter
def socket(page: str) -> str:
    """The path of a page's socket."""
    return f"{settings.URL_PREFIX}/ws{page.removeprefix(settings.URL_PREFIX)}"


@register.filter
def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


@register.filter
def minutes(seconds: float) -> int:
    return max(1, round(seconds / 60))


@register.filter
def inline(text: str) -> SafeString:
    return mark_safe(inline_html(text))  # inline_html escapes everything but its own tags
