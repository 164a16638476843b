"""A whole run against a real OpenAI-compatible server, set up in a browser through the Settings page alone.

    python -m benchmarks.real_server http://127.0.0.1:8080/v1

The web is the stand-in's. The report's quality is not judged.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.chromium import PATIENCE_MS, QUIET, sign_in
from tests.processes import Site, needs
from tests.standins.server import StandIns

RUN = "select status, calls, input_tokens, output_tokens, seconds, error from research_pass"
JOBS = "select task, state, faults, outages from research_job where faults or outages"
PAGE = """<html><head><title>The city's heat pump pilot</title></head><body><article><h1>The city's heat pump pilot</h1>
<p>Heat pumps cut heating bills by 34% in the twelve schools of the city's pilot. They also cut the schools' carbon
emissions by half, and kept the classrooms warm through the coldest week of the winter.</p>
<p>Each heat pump cost 40,000 euros to install, and is expected to pay for itself in nine years. Two older schools
needed new radiators first. The energy office advises the city to adopt heat pumps in all its buildings.</p>
</article></body></html>"""


def set_up(page, url):
    sign_in(page, "owner@example.com")
    page.goto("/settings/")
    page.select_option("#service", "Any compatible server")
    page.fill("[name=base_url]", url)
    page.click("#list")
    print(page.inner_text("#models .notice"))
    if not page.is_visible("#pick-model"):
        sys.exit(1)
    page.select_option("#pick-model", index=1)
    page.click("#try")
    print(page.inner_text("#results .notice"), flush=True)
    with page.expect_navigation():
        page.click("#save")


def ask(page):
    page.goto("/")
    page.fill("textarea[name=question]", "Should our city adopt heat pumps?")
    page.check("[name=depth][value=quick]")
    page.uncheck("[name=review_plan]")
    page.click("#more-options summary")
    page.fill("[name=questions]", "1")
    page.fill("[name=words]", "200")
    page.click("#ask")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the server's base URL; its first model is used")
    url = parser.parse_args().url
    with tempfile.TemporaryDirectory() as folder, StandIns(speed=100) as standins, sync_playwright() as playwright:
        standins.web.rewrite = lambda path, html: PAGE  # a real model finds no facts in the stand-in's nonsense
        site = Site(Path(folder), standins)
        site.environment |= dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_KEY", "REDRAFT_MODEL"), "")
        try:
            site.add_user()
            site.serve()
            page = playwright.chromium.launch(executable_path=needs("chromium"), args=QUIET).new_page(base_url=site.url)
            page.set_default_timeout(2 * PATIENCE_MS)
            set_up(page, url)
            ask(page)
            page.wait_for_selector("#progress:not([data-status=running], [data-status=queued])", timeout=0)
            ((status, calls, read, written, seconds, error),) = site.sql(RUN)
            print(f"{status}: {calls} calls, {read:,} tokens in, {written:,} out, {seconds:.0f} s. {error or ''}")
            for job in site.sql(JOBS):
                print("{}: {} after {} unusable replies and {} outages".format(*job))
        finally:
            site.close()
    sys.exit(status != "complete" or bool(standins.model.calls))


if __name__ == "__main__":
    main()
