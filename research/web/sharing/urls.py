from django.urls import path

from research.web.sharing import dialog, page, still_open
from research.web.sharing.socket import LinkSocket

_SHARING = "reports/<uuid:query_id>/sharing/"
_LINK = "s/<slug:token>/"
_REVISION = f"{_LINK}revisions/<int:number>/"

urlpatterns = [
    path(_SHARING, dialog.show, name="sharing"),
    path(f"{_SHARING}people/", dialog.share, name="share"),
    path(f"{_SHARING}links/", dialog.make_link, name="make_link"),
    path(f"{_SHARING}<uuid:share_id>/revoke/", dialog.revoke, name="revoke_share"),
    path(_LINK, page.report, name="link"),
    path(f"{_LINK}live/", page.poll, name="link_poll"),
    path(_REVISION, page.report, name="link_revision"),
    path(f"{_REVISION}sentences/<slug:sentence_id>/", page.sentence, name="link_sentence"),
    path(f"{_REVISION}files/<int:source_id>/", page.file, name="link_file"),
    path(f"{_LINK}open/", still_open.link, name="link_still_open"),
    path("reports/<uuid:query_id>/open/", still_open.report, name="report_still_open"),
    path("documents/<uuid:collection_id>/open/", still_open.collection, name="collection_still_open"),
    path("teams/<int:team_id>/open/", still_open.team, name="team_still_open"),
]
socket_patterns = [path(f"ws/{_LINK}", LinkSocket.as_asgi())]
