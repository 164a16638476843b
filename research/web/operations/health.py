"""`/healthz`, for load balancers and monitors. It needs no account, and so tells no causes or names."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from research.engine.health import check_health


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    health = check_health()
    return JsonResponse({"ok": health.ok, **health._asdict()}, status=200 if health.ok else 503)
