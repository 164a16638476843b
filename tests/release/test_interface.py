import pytest

from tests.release.interface import PRESENT, REQUIRED, breaks, broken_promises, commands, openapi, operations


@pytest.mark.parametrize("part", PRESENT)
def test_nothing_that_was_released_is_gone_or_newly_required(part):
    assert broken_promises(part) == []


def require(schema, name):
    schema["properties"].setdefault(name, {"type": "string"})
    schema.setdefault("required", []).append(name)


def add_route(description):
    description["paths"]["/api/v1/more"] = description["paths"]["/api/v1/queries"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda api, schemas: api["paths"]["/api/v1/queries"].pop("post"), "POST /api/v1/queries is gone"),
        (lambda api, schemas: schemas["Usage"]["properties"].pop("calls"), "usage > calls is gone"),
        (lambda api, schemas: schemas["Usage"]["properties"]["calls"].update(type="string"), "(integer) is gone"),
        (lambda api, schemas: schemas["Run"]["required"].remove("report"), "report > (always) is gone"),
        (lambda api, schemas: schemas["Status"]["enum"].remove("paused"), "=paused is gone"),
        (lambda api, schemas: require(schemas["Ask"], "depth"), "depth is now required"),
        (lambda api, schemas: require(schemas["Ask"], "mood"), "mood is now required"),
        (lambda api, schemas: schemas["Ask"]["properties"].update(mood={"type": "string"}), None),
        (lambda api, schemas: schemas["Ask"]["required"].clear(), None),
        (lambda api, schemas: require(schemas["Run"], "mood"), None),
        (lambda api, schemas: add_route(api), None),
    ],
)
def test_only_a_change_that_would_break_a_client_is_reported(change, said):
    changed = openapi()
    before = operations(changed)
    change(changed, changed["components"]["schemas"])
    found = list(breaks(before, operations(changed)))
    assert any(line.endswith(said) for line in found) if said else found == []


def test_only_a_change_that_would_break_a_script_is_reported():
    changed = commands()
    changed["ask"] |= {"--mood": {}, "argument 2": {REQUIRED: {}}}
    changed["sing"] = {"argument 1": {REQUIRED: {}}}
    del changed["serve"]["--port"], changed["ask"]["--depth"]["quick"]
    assert list(breaks(commands(), changed)) == [
        "ask > --depth > quick is gone",
        "ask > argument 2 is now required",
        "serve > --port is gone",
    ]
