from django.urls import path

from research.web.conversation import views

_REPORT = "reports/<uuid:query_id>/"
_ENTRY = f"{_REPORT}conversation/<int:entry>/"

urlpatterns = [
    path(f"{_REPORT}ask/", views.ask, name="ask_about"),
    path(f"{_REPORT}revise/", views.revise, name="revise"),
    path(f"{_ENTRY}work-in/", views.work_in, name="work_in"),
    path(f"{_ENTRY}keep/", views.keep, name="keep_revision"),
    path(f"{_ENTRY}undo/", views.undo, name="undo_revision"),
    path(f"{_ENTRY}sentences/<slug:said_id>/", views.sentence, name="answer_sentence"),
]
