"""For a `REDRAFT_URL` with a path. The routes lie under that path, so `reverse` gives it in any thread or process."""

from collections.abc import Callable
from typing import Any

from django.conf import settings


def route_prefix() -> str:
    return f"{settings.URL_PREFIX}/".removeprefix("/")


class UnderPrefix:
    """Puts the path back where a proxy took it off, or a health check never gave it."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> Any:
        if "path" in scope and not f"{scope['path']}/".startswith(f"{settings.URL_PREFIX}/"):
            scope = scope | {"path": settings.URL_PREFIX + scope["path"]}
        return await self.application(scope, receive, send)
