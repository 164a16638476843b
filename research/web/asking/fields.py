"""Form fields that take lists and numbers as people type them."""

import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from research.method.options import LIMITS, Evolution, parse_evolution
from research.runs.starting import MOST_LISTED
from research.sources.web.scope import host_of, normalise_site


class ListField(forms.CharField):
    """Each item once, in the order typed."""

    separator = r"[\s,;、，]+"
    read_item: Callable[[str], str]

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2, "spellcheck": "false"}), **options)

    def clean(self, value: Any) -> tuple[str, ...]:
        try:
            items = dict.fromkeys(
                self.read_item(item) for item in re.split(self.separator, super().clean(value)) if item
            )
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
        if len(items) > MOST_LISTED:
            raise forms.ValidationError(_("List at most %(most)d.") % {"most": MOST_LISTED})
        return tuple(items)


def _page_address(typed: str) -> str:
    url = typed.strip("<>\"',;")
    url = url if re.match(r"[a-z][a-z+-]*:(?!\d)", url, re.IGNORECASE) else f"https://{url}"
    if not (host := host_of(url)) or ("://" not in typed and "." not in host):
        raise ValueError(_("“%(typed)s” is not a web page. Write one like https://example.com/a.") % {"typed": typed})
    return url


class SitesField(ListField):
    read_item = staticmethod(normalise_site)


class PagesField(ListField):
    separator = r"\s+|[,;](?=https?://)"  # an address may hold a comma
    read_item = staticmethod(_page_address)


class EvolutionField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> Evolution | None:
        if not (typed := super().clean(value)):
            return None
        try:
            return parse_evolution(f"plan={typed}")[1]
        except ValueError as error:
            message = _("Write variants (1 to %(variants)d), a slash and revisions (0 to %(rounds)d), as in 3/1.")
            raise forms.ValidationError(message % {name: most for name, (_least, most) in LIMITS.items()}) from error


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """Takes any file, so that the reader can refuse each on its own, with its reason."""

    widget = SeveralFilesInput

    def clean(self, value: Any) -> list[UploadedFile]:
        return list(value or [])


def number(label: Any, least: int, most: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=least, max_value=most)
