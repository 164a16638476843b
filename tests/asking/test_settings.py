import pytest

from research.engine.endpoints import configured_endpoints
from research.llm.reaching import passing_cause
from research.models import Installation
from tests.driving import research
from tests.markup import on_one_line
from tests.standins.model import Refusal, Stream

pytestmark = pytest.mark.usefixtures("db", "no_model_set")
KEY = "sk-kept-secret"


@pytest.fixture
def typed(standins):
    return {"base_url": f"{standins.url}/v1", "model": "main", "max_model_calls": 8}


def test_only_an_admin_gets_in(signed_in, typed):
    answers = [
        signed_in.get("/settings/"),
        signed_in.post("/settings/", typed),
        signed_in.post("/settings/try/", typed),
    ]
    assert [answer.status_code for answer in answers] == [403] * 3


def test_runs_use_what_was_saved_and_the_key_is_never_shown(admin, typed, standins):
    pasted = {"base_url": f" {standins.url}/v1/chat/completions ", "new_key": f" {KEY}\n", "input_price": "1.5"}
    assert KEY not in admin.post("/settings/", typed | pasted, follow=True).text
    assert KEY not in admin.post("/settings/", typed | {"new_key": KEY, "max_model_calls": 0}).text
    assert research().current_pass.cost > 0
    assert {call.request.headers["Authorization"] for call in standins.model.calls} == {f"Bearer {KEY}"}


def test_an_empty_key_field_keeps_the_key_until_it_is_removed(admin, typed):
    admin.post("/settings/", typed | {"new_key": KEY})
    admin.post("/settings/", typed | {"model": "other"})
    assert Installation.objects.values_list("model", "api_key").get() == ("other", KEY)
    admin.post("/settings/", typed | {"forget_key": "on"})
    assert Installation.current().api_key == ""


@pytest.mark.parametrize("path", ["/settings/", "/settings/try/", "/settings/models/"])
def test_the_stored_key_never_goes_to_a_new_address(admin, typed, standins, closed_port, path):
    earlier = f"http://127.0.0.1:{closed_port}/v1"
    admin.post("/settings/", typed | {"base_url": earlier, "new_key": KEY})
    assert "never sent to a new address" in admin.post(path, typed).text
    assert (Installation.current().base_url, standins.model.calls) == (earlier, [])


@pytest.mark.parametrize(
    "wrong",
    [
        {"base_url": "localhost:11434"},
        {"base_url": "http://a:b@models.example"},
        {"new_key": "sk-é"},
        {"input_price": -1},
        {"context_tokens": 8},
        {"model": ""},
        {"base_url": "https://YOUR-RESOURCE.openai.azure.com/openai/v1"},
    ],
)
def test_a_wrong_value_saves_nothing(admin, typed, wrong):
    assert "Nothing was saved" in admin.post("/settings/", typed | wrong).text
    assert Installation.current().model == ""


def test_the_connection_test_tries_both_models_and_saves_nothing(admin, typed, standins):
    page = admin.post("/settings/try/", typed | {"fast_model": "small"}).text
    assert all(f"{model} at {standins.host} answered" in page for model in ("main", "small"))
    assert Installation.current().base_url == ""


def test_a_refused_key_is_named_without_being_echoed_or_logged(admin, typed, standins, caplog):
    caplog.set_level("DEBUG", "research")
    standins.model.script = lambda request: Refusal(401, {"error": {"message": f"Incorrect key {KEY}"}})
    page = admin.post("/settings/try/", typed | {"new_key": KEY}).text
    assert "refused the API key" in page
    assert KEY not in page + caplog.text


def test_a_model_that_first_spends_its_reply_on_reasoning_passes(admin, typed, standins):
    replies = [Stream(["<think>Hmm"], finish="length"), "OK"]
    standins.model.script = lambda request: replies.pop(0)
    assert "answered" in admin.post("/settings/try/", typed).text


def test_the_page_says_when_the_environment_overrides_it(admin, typed, settings):
    settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = typed["base_url"], KEY
    page = admin.post("/settings/", typed, follow=True).text
    assert "The environment sets the model" in page
    assert KEY not in page
    assert Installation.objects.values_list("model", "max_model_calls").get() == ("", 8)


def test_the_models_of_the_typed_endpoint_are_listed_and_nothing_is_saved(admin, typed, standins):
    page = admin.post("/settings/models/", typed | {"model": ""}).text
    assert "lists 1 model" in page and "<option>stand-in</option>" in page
    assert Installation.current().base_url == ""


def test_a_list_that_cannot_be_had_says_why(admin, typed, closed_port):
    page = admin.post("/settings/models/", typed | {"base_url": f"http://127.0.0.1:{closed_port}/v1"}).text
    assert "could not be reached" in page


def test_an_address_that_lists_nothing_is_told_its_usual_end(admin, typed, standins):
    page = admin.post("/settings/models/", typed | {"base_url": f"{standins.url}/wrong"}).text
    assert "usually ends in /v1" in page


def test_azures_target_uri_and_a_key_with_an_invisible_end_are_saved_as_meant(admin, typed):
    pasted = "https://acme.openai.azure.com/openai/deployments/writer/chat/completions?api-version=2025-01-01"
    admin.post("/settings/", typed | {"base_url": pasted, "model": "", "new_key": f"{KEY}\u200b"})
    saved = Installation.objects.values_list("base_url", "model", "api_key").get()
    assert saved == ("https://acme.openai.azure.com/openai/v1", "writer", KEY)


def test_the_page_shows_the_service_in_use_and_its_listed_prices(admin, typed):
    page = admin.post("/settings/", typed | {"base_url": "", "model": "", "new_key": "sk-ant-a"}, follow=True).text
    assert "selected>Anthropic" in on_one_line(page)
    assert page.count("is listed at $") == 2


def test_a_dead_endpoint_from_the_settings_page_is_not_blamed_on_the_environment(db, settings):
    settings.OPENAI_API_KEY = settings.OPENAI_BASE_URL = ""
    endpoints = configured_endpoints(Installation(base_url="http://127.0.0.1:11434/v1", model="local"))
    said = passing_cause(endpoints.main)
    assert ("settings page" in said, "OPENAI_BASE_URL" in said) == (True, False)
