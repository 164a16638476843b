"""Sockets that watch one report share their work, and outlast the database and the channel layer."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from channels.testing import WebsocketCommunicator
from django.db import OperationalError

from config.asgi import application
from research.library.labelling import rename
from research.runs import control
from research.teams.links import create_link
from research.teams.sharing import revoke
from research.web.live import audience, parts, socket
from research.web.sharing import socket as link_socket
from tests.driving import begin

pytestmark = pytest.mark.usefixtures("transactional_db", "standins")


@pytest.fixture
def query(owner, standins):
    return begin(owner)


@pytest.fixture
def watch(signed_in, query, monkeypatch):
    monkeypatch.setattr(audience, "_RETRY_SECONDS", 0.01)
    cookie = f"sessionid={signed_in.cookies['sessionid'].value}".encode()
    headers = [(b"origin", b"http://localhost"), (b"host", b"localhost"), (b"cookie", cookie)]

    @asynccontextmanager
    async def watching(path=f"/reports/{query.pk}/"):
        page = WebsocketCommunicator(application, f"/ws{path}", headers)
        assert (await page.connect(30))[0]
        await page.receive_from(30)
        yield page
        await page.disconnect(timeout=30)

    return watching


async def sees_the_pause(page):
    return "Paused" in await page.receive_from(30)


async def test_a_change_is_rendered_once_for_all_and_nothing_is_left_behind(watch, query, monkeypatch):
    async with AsyncExitStack() as stack:
        pages = [await stack.enter_async_context(watch()) for _ in range(3)]
        renderings, live = [], parts.Live
        monkeypatch.setattr(parts, "Live", lambda access: renderings.append(access) or live(access))
        await sync_to_async(control.pause)(query.pk)
        assert [await sees_the_pause(page) for page in pages] == [True] * 3
        assert len(renderings) == 1
    assert query.pk not in audience.Audience._open


def calls_to(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda argument: calls.append(argument) or original(argument))
    return calls


async def test_a_link_is_checked_and_rendered_once_for_all_its_holders(watch, query, monkeypatch):
    monkeypatch.setattr(audience, "_LOOK_ANYWAY_SECONDS", 600)
    link = await sync_to_async(create_link)(query, follow=True)
    async with AsyncExitStack() as stack:
        pages = [await stack.enter_async_context(watch(link.get_absolute_url())) for _ in range(5)]
        checks, renderings = (calls_to(monkeypatch, link_socket, name) for name in ("open_link", "Showing"))
        await sync_to_async(rename)(query.pk, "Pumps")
        assert ["Pumps" in await page.receive_from(30) for page in pages] == [True] * 5
        assert (len(checks), len(renderings)) == (1, 1)


async def test_a_newcomer_costs_no_check_of_the_others_and_one_link_does_not_keep_another_open(
    watch, query, monkeypatch
):
    monkeypatch.setattr(audience, "_LOOK_ANYWAY_SECONDS", 600)
    first, second = [await sync_to_async(create_link)(query, follow=True) for _ in range(2)]
    async with watch(first.get_absolute_url()) as early:
        assert await early.receive_nothing(0.5)
        checks = calls_to(monkeypatch, link_socket, "open_link")
        async with watch(second.get_absolute_url()) as late:
            assert set(checks) == {second.token}
            await sync_to_async(revoke)(query, first.pk)
            assert (await early.receive_output(30))["code"] == socket.CLOSED_TO_READER
            assert await late.receive_nothing()


async def test_a_socket_outlasts_a_restart_of_the_database(watch, query, monkeypatch):
    def fail_once(*arguments):
        monkeypatch.setattr(socket, "access_to", access_to)
        raise OperationalError

    async with watch() as page:
        access_to = socket.access_to
        monkeypatch.setattr(socket, "access_to", fail_once)
        await sync_to_async(control.pause)(query.pk)
        assert await sees_the_pause(page)


async def test_a_socket_opened_while_redis_is_down_still_follows_the_run(watch, query, monkeypatch):
    async def down(*arguments):
        raise ConnectionError

    monkeypatch.setattr(get_channel_layer(), "new_channel", down)
    async with watch() as page:
        await sync_to_async(control.pause)(query.pk)
        assert await sees_the_pause(page)
