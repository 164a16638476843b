from django.urls import path

from research.web.live import evidence, page, sources
from research.web.live.socket import ReportSocket

_REPORT = "reports/<uuid:query_id>/"

urlpatterns = [
    path(_REPORT, page.report, name="report"),
    path(f"{_REPORT}live/", page.poll, name="report_poll"),
    path(f"{_REPORT}activity/", page.activity, name="activity"),
    path(f"{_REPORT}control/<slug:action>/", page.control, name="control"),
    path(f"{_REPORT}revisions/<int:number>/", page.report, name="revision"),
    path(f"{_REPORT}revisions/<int:number>/sentences/<slug:sentence_id>/", evidence.sentence, name="sentence"),
    path(f"{_REPORT}review/", evidence.review, name="review"),
    path(f"{_REPORT}sources/", sources.listing, name="sources"),
]
socket_patterns = [path(f"ws/{_REPORT}", ReportSocket.as_asgi())]
