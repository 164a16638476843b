"""Redraft installed outside its checkout. Its libraries are borrowed from this environment, to need no network."""

import shutil
import subprocess
import sys
import sysconfig
import venv

import httpx2
import pytest

from tests.processes import ROOT, needs


def run(*command, cwd):
    result = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the project, as a git repository."""
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "docs"))
    git = [needs("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *arguments, cwd=copy)
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_serves_styled_pages_and_completes_a_run(site, source, tmp_path, monkeypatch, origin):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # which could lead back to the checkout
    site.environment.pop("PYTHONPATH", None)
    home = tmp_path / "elsewhere"
    venv.create(home)
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    target = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
        target = next(source.glob("dist/*.whl"))
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    run(home / "bin/python", "-m", "pip", "install", *options, target, cwd=tmp_path)
    shutil.rmtree(source)
    assert str(packages) in run(home / "bin/python", "-c", "import config; print(config.__file__)", cwd=tmp_path)

    site.command = (home / "bin/redraft",)
    site.serve()
    assert "/static/css/base.css" in httpx2.get(site.url, follow_redirects=True).text
    assert "本文へスキップ" in httpx2.get(site.url, follow_redirects=True, headers={"Accept-Language": "ja"}).text
    assert "--paper" in httpx2.get(f"{site.url}/static/css/base.css").text
    assert "## References" in site.run("ask", "Why heat pumps?", "--depth", "quick", "--questions", "1").stdout
