from django.urls import path

from research.web.documents import collections, details, files

_ONE = "documents/<uuid:collection_id>/"
urlpatterns = [
    path("documents/", collections.collections, name="collections"),
    path(_ONE, collections.collection, name="collection"),
    path(f"{_ONE}settings/", collections.change, name="change_collection"),
    path(f"{_ONE}delete/", collections.delete, name="delete_collection"),
    path(f"{_ONE}files/", files.files, name="collection_files"),
    path(f"{_ONE}files/<int:upload_id>/", files.preview, name="preview_file"),
    path(f"{_ONE}files/<int:upload_id>/details/", details.details, name="file_details"),
    path(f"{_ONE}files/<int:upload_id>/original/", details.original, name="file_original"),
    path(f"{_ONE}files/<int:upload_id>/delete/", files.delete, name="delete_file"),
]
