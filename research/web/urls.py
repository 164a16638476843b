from django.urls import include, path

from research.web.live.urls import socket_patterns as report_sockets
from research.web.sharing.urls import socket_patterns as link_sockets

_FEATURES = (
    "accounts",
    "administration",
    "asking",
    "comments",
    "compare",
    "conversation",
    "documents",
    "library",
    "live",
    "notifications",
    "operations",
    "sharing",
    "steering",
    "viewer",
)

urlpatterns = [path("", include(f"research.web.{feature}.urls")) for feature in _FEATURES]
socket_patterns = [*report_sockets, *link_sockets]
