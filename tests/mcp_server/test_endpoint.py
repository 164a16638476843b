import re
import subprocess
import sys

import pytest

from research.teams.tokens import issue_token
from tests.processes import ROOT

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def post(client, owner):
    usual = {"Authorization": f"Bearer {issue_token(owner, 'test')}", "Accept": "application/json, text/event-stream"}
    return lambda body=LIST, **headers: client.post("/mcp", body, "application/json", headers=usual | headers)


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer tök", "Basic abc"])
@pytest.mark.parametrize("method", ["GET", "POST", "DELETE"])
def test_without_a_token_it_is_401_even_for_a_signed_in_browser(signed_in, method, header):
    reply = signed_in.generic(method, "/mcp", headers={"Authorization": header})
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")


def test_a_revoked_token_and_a_disabled_account_stop_at_the_next_call(post, owner):
    assert post().json()["result"]["tools"]
    type(owner).objects.update(is_active=False)
    assert post().status_code == 401
    type(owner).objects.update(is_active=True)
    owner.api_tokens.all().delete()
    assert post().status_code == 401


def test_pages_of_other_sites_are_refused(post):
    assert post(Origin="http://testserver").status_code == 200
    assert post(Origin="http://other.example").status_code == post(Origin="null").status_code == 403


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[]", b'{"id": 1}'])
def test_a_body_that_is_no_message_is_400(post, body):
    assert post(body).status_code == 400


def test_a_body_that_is_too_large_is_413(post, settings):
    assert post(b" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)).status_code == 413


def test_an_unknown_tool_is_answered_with_the_known_ones(post):
    reply = post(LIST | {"method": "tools/call", "params": {"name": "delete_report"}}).json()
    assert "read_report" in reply["error"]["message"]


def test_the_manuals_example_gets_a_report_from_a_real_server(site):
    token = site.run("adduser", "owner@example.com", "--token").stdout.strip()
    server = site.serve()
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.S)
    command = [sys.executable, "-c", example, f"{site.url}/mcp", token]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (result.returncode, result.stderr) == (0, "")
    assert "[1]" in result.stdout
    assert "ERROR" not in server.output
