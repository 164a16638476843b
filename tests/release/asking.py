"""Small runs and files, through the API."""

from django.core.files.uploadedfile import SimpleUploadedFile

from research.models import Query

SMALL = {"depth": "quick", "words": 300}


def upload(api, collection, name, content):
    file = SimpleUploadedFile(name, content)
    assert api.client.post(f"/api/v1/collections/{collection}/files", {"files": [file]}).status_code == 201


def begin(api, question, **options):
    return Query.objects.get(pk=api("post", "/queries", SMALL | {"question": question} | options)["id"])
