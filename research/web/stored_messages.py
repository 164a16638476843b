"""Workers store their messages in English, as they have no one reader. Pages translate them, sentence by sentence."""

import re
from functools import cache

from django.conf import settings
from django.utils.translation import get_language, gettext

from research.web.stored_sentences import SENTENCES

PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_LONGEST_SENTENCE = 500


def translated(message: str) -> str:
    """A sentence that is not listed, such as a judge's or a provider's own, stays as it is."""
    if get_language() == settings.LANGUAGE_CODE:
        return message
    return " ".join(map(_sentence, re.split(r"(?<=\.) ", message))).replace("。 ", "。")


def _sentence(sentence: str) -> str:
    for listed, pattern in _patterns() if len(sentence) <= _LONGEST_SENTENCE else ():
        if match := pattern.fullmatch(sentence):
            return gettext(listed) % {name: _sentence(part) for name, part in match.groupdict().items()}
    return sentence


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """The longest first, as "The site could not be reached." also fits "%(name)s could not be reached."."""
    longest_first = sorted(SENTENCES, key=lambda listed: -len(PLACEHOLDER.sub("", listed)))
    return [(listed, re.compile(_pattern(listed))) for listed in longest_first]


def _pattern(listed: str) -> str:
    parts = PLACEHOLDER.split(listed)
    return "".join(f"(?P<{part}>.+?)" if place % 2 else re.escape(part) for place, part in enumerate(parts))
