"""Mistakes on the command line and in the settings get a message, never a traceback."""

import os
from importlib.metadata import version
from subprocess import PIPE

import pytest

from config.datadir import secret_key_in


def test_help_and_version_are_redrafts_and_not_djangos(site):
    listed = site.run("--help").stdout
    assert "ask " in listed and "Serves the web app" in listed and "runserver" not in listed
    assert site.run("--version").stdout.strip() == version("redraft")


def test_an_unknown_command_is_wrong_usage(site):
    result = site.run("aks", "Why?")
    assert (result.returncode, result.stdout) == (2, "")
    assert "redraft --help" in result.stderr


@pytest.mark.parametrize(("name", "value"), [("REDRAFT_TIME_ZONE", "Tokyo"), ("REDRAFT_LOG_LEVEL", "loud")])
def test_a_mistyped_setting_is_named(site, name, value):
    site.environment[name] = value
    result = site.run("doctor")
    assert result.returncode == 1
    assert result.stderr.startswith(f"{name} is “{value}”. Set it to")


@pytest.mark.parametrize(("name", "scheme"), [("EMAIL_URL", "smtp"), ("DATABASE_URL", "postgres")])
def test_an_address_with_an_unescaped_password_is_named_and_not_quoted(site, name, scheme):
    site.environment[name] = f"{scheme}://owner:hunter/2@127.0.0.1:1/redraft"
    result = site.run("resume")
    assert result.returncode == 1
    assert result.stderr.startswith(name) and "hunter" not in result.stderr


def test_a_damaged_database_file_is_named_as_the_cause(site):
    (site.folder / "data").mkdir()
    (site.folder / "data/redraft.sqlite3").write_text("No database. " * 100)
    result = site.run("resume")
    assert result.returncode == 1
    assert "The database cannot be used" in result.stderr and "Traceback" not in result.stderr


def test_output_into_a_closed_pipe_ends_quietly(site):
    (site.folder / "notes.txt").write_text("Otters float.")
    reading, writing = os.pipe()
    os.close(reading)
    result = site.run("read", "notes.txt", capture_output=False, stdout=writing, stderr=PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, "")


def test_a_secret_key_that_was_left_empty_is_made_again(tmp_path):
    (tmp_path / "secret-key").touch()
    key = secret_key_in(tmp_path)
    assert len(key) > 50 and secret_key_in(tmp_path) == key


@pytest.mark.parametrize(
    ("flag", "value", "cure"), [("--read", "pumps", "https://example.com/a"), ("--language", "Deutsch!", "such as en")]
)
def test_a_mistyped_address_or_language_starts_no_run(site, flag, value, cure):
    result = site.run("ask", "Why?", flag, value)
    assert (result.returncode, result.stdout) == (2, "")
    assert value in result.stderr and cure in result.stderr
