import os

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path

from config.prefix import UnderPrefix, route_prefix

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()

from config.bodies import GuardedBodies  # noqa: E402  (models load only after the line above)
from research.web.live.socket import SameOrigin  # noqa: E402
from research.web.urls import socket_patterns  # noqa: E402

sockets = URLRouter([path(route_prefix(), URLRouter(socket_patterns))])
protocols = {"http": GuardedBodies(pages), "websocket": SameOrigin(AuthMiddlewareStack(sockets))}
application = UnderPrefix(ProtocolTypeRouter(protocols))
