import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from research.engine.uploads import add_files, read_one
from research.models import Collection
from tests.documents.searching import search_collections

NOTES = "Heat pumps cut the city's heating bills by 34% in the pilot. Our city should adopt heat pumps in schools."


@pytest.fixture
def collection(owner):
    return Collection.objects.create(owner=owner, name="Heating")


def file(name, content=NOTES):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def read_all():
    while read_one():
        pass


def fill(collection, *files):
    add_files(collection, files)
    read_all()


def found(collection, words):
    return [document.address for document, _ in search_collections([collection], words, 10)]
