"""The SDK's own client, whose requests go through Django's test client and so stay in the test's transaction."""

import httpx2
from asgiref.sync import async_to_sync, sync_to_async
from django import test
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from research.teams.tokens import issue_token


class Assistant:
    def __init__(self, user, mode="auto"):
        self.token, self.mode = issue_token(user, "assistant"), mode

    def connected(self, use):
        async def session():
            headers = {"Authorization": f"Bearer {self.token}"}
            async with httpx2.AsyncClient(
                transport=httpx2.MockTransport(sync_to_async(_send)), headers=headers
            ) as http:
                transport = streamable_http_client("http://testserver/mcp", http_client=http)
                async with Client(transport, mode=self.mode) as client:
                    return await use(client)

        return async_to_sync(session)()

    def result(self, tool, **arguments):
        return self.connected(lambda client: client.call_tool(tool, arguments))

    def __call__(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text


def _send(request):
    headers = dict(request.headers)
    content_type = headers.pop("content-type", "")
    reply = test.Client(enforce_csrf_checks=True).generic(
        request.method, request.url.path, request.content, content_type, headers=headers
    )
    return httpx2.Response(reply.status_code, headers=dict(reply.headers), content=reply.content)
