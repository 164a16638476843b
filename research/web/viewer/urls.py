from django.urls import path

from research.web.viewer import views

_SOURCE = "reports/<uuid:query_id>/sources/<int:source_id>/"

urlpatterns = [
    path(_SOURCE, views.source, name="source"),
    path(f"{_SOURCE}pages/<int:page>/", views.picture, name="source_page"),
    path(f"{_SOURCE}original/", views.original, name="source_original"),
]
