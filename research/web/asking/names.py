"""What depths and regions are called in the reader's language."""

from babel import Locale
from django.conf import settings
from django.utils.translation import get_language, to_locale
from django.utils.translation import gettext_lazy as _

from research.sources.web.regions import REGIONS
from research.sources.web.routing import title_of

DEPTH_NAMES = {"quick": _("Quick"), "standard": _("Standard"), "deep": _("Deep"), "paper": _("Paper")}


def provider_choices() -> list[tuple[str, str]]:
    return [(name, title_of(name)) for name in settings.REDRAFT_SEARCH]


def region_choices() -> list[tuple[str, object]]:
    names = {code: region.name for code, region in REGIONS.items()}
    if (language := get_language()) and language != settings.LANGUAGE_CODE:
        countries = Locale.parse(to_locale(language)).territories
        names = {code: countries[code.upper()] for code in REGIONS}
    return [("", _("Anywhere")), *sorted(names.items(), key=lambda choice: choice[1])]
