from django.urls import include, path

from config.prefix import route_prefix

urlpatterns = [
    path(route_prefix(), include("research.web.urls")),
    path(route_prefix(), include("research.api.urls")),
]
handler400, handler500 = "config.refusals.bad_request", "config.refusals.server_error"
