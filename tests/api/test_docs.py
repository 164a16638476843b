import re

from tests.processes import ROOT


def test_the_manual_lists_every_route_and_no_other(client, db):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    served = {
        (method.upper(), re.sub(r"\{\w+\}", "*", path.removeprefix("/api/v1")).replace("/queries/*/", "…/"))
        for path, methods in paths.items()
        for method in methods
    }
    manual = re.findall(r"`(GET|POST|PUT|PATCH|DELETE) ([/…][\w/-]*)", (ROOT / "docs/api.md").read_text("utf-8"))
    assert {(method, re.sub("[A-Z]+", "*", path)) for method, path in manual} == served
