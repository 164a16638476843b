"""What the steering views read from a request, and where they send the person next."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from research.models import Query
from research.refusal import Refused
from research.web.guards import done, whole_number


def posted_number(request: HttpRequest, name: str) -> int:
    if (number := whole_number(request.POST.get(name, ""))) is None:
        raise Refused(_("“%(name)s” must be a whole number. Reload the page and try again.") % {"name": name})
    return number


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(status=204, headers={"HX-Redirect": url})
    return HttpResponseRedirect(url)


def to_live_page(request: HttpRequest, query: Query, anchor: str = "") -> HttpResponse:
    """The live page shows the result by itself; from any other, the person is taken there."""
    url = query.get_absolute_url()
    if urlsplit(request.headers.get("HX-Current-URL", "")).path == url:
        return done()
    return go_to(request, f"{url}#{anchor}" if anchor else url)
