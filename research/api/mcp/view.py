"""`/mcp`. As a Django view it has the site's host check, TLS redirect, path prefix and database connections."""

from asgiref.sync import async_to_sync
from django.http import HttpResponse, HttpResponseNotAllowed
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError, HttpError

from research.api.errors import EXPLAINED, explain
from research.api.guards import ANY_ACCOUNT, Call
from research.audit import Via, acting


@csrf_exempt
@never_cache
def endpoint(request: Call) -> HttpResponse:
    try:
        request.auth = ANY_ACCOUNT(request)  # type: ignore[assignment]
        if not request.auth:
            raise AuthenticationError
        if request.headers.get("Origin") not in (None, f"{request.scheme}://{request.get_host()}"):
            raise HttpError(403, "Pages of other sites may not call /mcp. Connect from a program, with no Origin.")
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        body = request.body
    except EXPLAINED as error:
        return explain(request, error)
    from research.api.mcp.server import exchange  # the SDK takes a second to load, which every command would pay

    with acting(request.auth, Via.MCP, request.META.get("REMOTE_ADDR") or ""):
        return async_to_sync(exchange)(request, body)
