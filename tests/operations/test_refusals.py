"""Requests and starts that are turned away, each with its reason."""

from asyncio import Future

import pytest
from asgiref.sync import async_to_sync

from config.asgi import application
from research import space
from research.models import Collection
from tests.api.conftest import Caller
from tests.processes import free_port

MEGABYTE, FORM = 2**20, "multipart/form-data; boundary=edge"
pytestmark = pytest.mark.usefixtures("transactional_db")


def post(path, megabytes, *, is_declared=True, **headers):
    """Gives the status, the text, and how many megabytes were taken from the sender."""
    head = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
    pieces, sent = [head, *[b"a" * MEGABYTE] * megabytes, b"\r\n--edge--\r\n"], []
    headers = {"host": "localhost", "content_type": FORM} | headers
    headers |= {"content_length": str(sum(map(len, pieces)))} if is_declared else {}
    pairs = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]

    async def receive():
        return {"type": "http.request", "body": pieces.pop(0), "more_body": bool(pieces)} if pieces else await Future()

    async def send(message):
        sent.append(message)

    async_to_sync(application)({"type": "http", "method": "POST", "path": path, "headers": pairs}, receive, send)
    return sent[0]["status"], sent[1]["body"].decode(), min(megabytes, max(0, megabytes + 1 - len(pieces)))


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/api/v1/queries", "/mcp", "/nowhere"])
@pytest.mark.parametrize("posing", [{}, {"authorization": "Bearer wrong"}, {"cookie": "sessionid=wrongwrong"}])
def test_a_gigabyte_from_a_stranger_is_refused_unread(path, posing):
    status, text, taken = post(path, 1024, **posing)
    assert (status, taken) == (401, 0) and "Sign in first" in text


def test_a_body_of_no_declared_length_is_cut_off_early():
    assert post("/", 1024, is_declared=False)[::2] == (401, 3)


def test_a_large_file_is_taken_with_a_token(owner):
    collection = Collection.objects.create(owner=owner, name="Heating")
    token = f"Bearer {Caller(owner).token}"
    assert post(f"/api/v1/collections/{collection.pk}/files", 8, authorization=token)[0] == 201
    assert collection.uploads.get().size == 8 * MEGABYTE


def test_someone_signed_in_is_held_to_what_could_be_used(signed_in, monkeypatch):
    cookie = f"sessionid={signed_in.cookies['sessionid'].value}"
    assert post("/", 8, cookie=cookie)[::2] == (403, 8)  # it has no CSRF token
    assert post("/", 8, cookie=cookie, content_type="application/json")[::2] == (413, 0)
    assert post("/", 20_000, cookie=cookie)[::2] == (413, 0)
    monkeypatch.setattr(space, "free_bytes", lambda: 10 * MEGABYTE)
    assert post("/", 8, cookie=cookie)[::2] == (507, 0)


@pytest.mark.parametrize("path", ["/", "/api/v1/queries", "/healthz"])
def test_an_unlisted_host_name_is_told_the_setting(client, path):
    reply = client.get(path, headers={"Host": "research.example.org"})
    assert reply.status_code == 400 and "REDRAFT_URL" in reply.text


def test_a_second_serve_on_one_data_folder_is_refused(site):
    site.serve()
    second = site.run("serve", "--port", free_port())
    assert second.returncode == 1 and f"already running on the data folder {site.folder}" in second.stderr
