"""The pieces of an endpoint's answers."""

import json

from research.llm.endpoint import Usage
from research.method.ports import Prompt


def event(finish=None, **delta):
    return f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta, 'finish_reason': finish}]})}\n\n"


def error(**fields):
    return json.dumps({"error": fields})


def counts(fingerprint=None, **usage):
    return f"data: {json.dumps({'choices': [], 'usage': usage, 'system_fingerprint': fingerprint})}\n\n"


def body_of(request):
    return json.loads(request.rfile.read(int(request.headers["Content-Length"])))


def send(request, *pieces, status=200):
    request.send_response(status)
    request.send_header("Content-Type", "text/event-stream" if pieces[0].startswith("data:") else "application/json")
    request.end_headers()
    request.wfile.write("".join(pieces).encode())


def greet(request):
    body_of(request)
    send(request, event("stop", content="Hello."))


def say_hello(client, usage=None, **prompt):
    return client.complete(Prompt("a", "b", 100, **prompt), usage or Usage())
