from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from research.llm.builtin import catalogue
from research.operations import web_diagnosis
from research.operations.trial_run import try_run

pytestmark = pytest.mark.usefixtures("db", "standins")


def verdicts(output):
    return [tuple(line.split()[:2]) for line in output.splitlines()]


def test_a_sound_installation_passes():
    call_command("doctor", stdout=(printed := StringIO()))
    assert verdicts(printed.getvalue()) == [
        ("ok", part) for part in ("database", "disk", "broker", "model", "search", "page")
    ]


def test_each_fault_comes_with_its_cure_and_a_fallback_hides_none(settings, standins, closed_port):
    settings.OPENAI_BASE_URL = f"http://127.0.0.1:{closed_port}/v1"
    settings.EMBEDDED, settings.REDIS_URL = False, f"redis://:secret@127.0.0.1:{closed_port}/0"
    settings.REDRAFT_SEARCH = ("searxng", "duckduckgo")
    standins.web.search_statuses = [403]
    with pytest.raises(CommandError, match="broker, model, search"):
        call_command("doctor", stdout=(printed := StringIO()))
    output = printed.getvalue()
    assert all(cure in output for cure in ("OPENAI_BASE_URL", "REDIS_URL", "search.formats"))
    assert verdicts(output)[-3:] == [("FAULT", "search"), ("ok", "search"), ("ok", "page")]
    assert "secret" not in output


def test_pages_that_cannot_be_fetched_are_noticed_and_the_proxy_is_named(settings, standins, closed_port, monkeypatch):
    settings.REDRAFT_PRIVATE_HOSTS = ("127.0.0.1",)
    standins.web.results = [f"http://127.0.0.1:{closed_port}/a"]
    monkeypatch.setattr(web_diagnosis, "getproxies", lambda: {"https": "set"})
    with pytest.raises(CommandError, match=r"again: page\."):
        call_command("doctor", stdout=(printed := StringIO()))
    assert "only if it is in REDRAFT_PROXY" in printed.getvalue()


def test_the_trial_run_is_a_real_one(site, monkeypatch):
    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE", raising=False)
    result = try_run()
    assert (result.is_fine, "sources from searxng" in result.message) == (True, True)


def test_the_built_in_model_is_described_and_not_fetched(no_model_set, settings, tmp_path, monkeypatch):
    settings.MODEL_DIR = tmp_path
    monkeypatch.setattr(catalogue, "choose", lambda wanted: catalogue.CANDIDATES[0])
    call_command("doctor", stdout=(printed := StringIO()))
    assert "the first run downloads" in printed.getvalue() and "one that checks sentences" in printed.getvalue()
    assert not list(tmp_path.iterdir())


def test_the_rest_is_still_tried_when_the_database_is_down(site, closed_port):
    site.environment["DATABASE_URL"] = f"postgres://redraft:secret@127.0.0.1:{closed_port}/redraft"
    result = site.run("doctor")
    assert result.returncode == 1
    assert verdicts(result.stdout) == [
        ("FAULT", "database"),
        *(("ok", part) for part in ("disk", "broker", "model", "search", "page")),
    ]
    assert "DATABASE_URL" in result.stdout
    assert not any(word in result.stdout + result.stderr for word in ("Traceback", "secret"))
