"""Times how long a removed member's open pages stay open, when another web process serves them.

python -m benchmarks.removal
"""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.team import TEAM
from tests.chromium import PATIENCE_MS, QUIET, sign_in
from tests.processes import Site, free_port, needs
from tests.standins.server import StandIns

TARGET_SECONDS = 2


def seconds_to_close(site, browser):
    """From before the owner's click until the last of the member's pages has lost its text."""
    paths, port = site.script(TEAM).split(), free_port()
    site.serve()
    site.start("serve", "--port", port, port=port)
    owner, member = (browser.new_context(base_url=site.url).new_page() for _ in range(2))
    sign_in(owner, "owner@example.com")
    sign_in(member, "editor@example.com")
    pages = [member.context.new_page() for _ in paths]
    for page, path in zip(pages, paths, strict=True):
        page.goto(f"http://127.0.0.1:{port}{path}")
    owner.on("dialog", lambda question: question.accept())
    owner.goto(paths[0])
    began = time.monotonic()
    owner.locator("#members li", has_text="editor@").get_by_role("button", name="Remove").click()
    for page in pages:
        expect(page.locator("#toast")).to_contain_text("no longer have access", timeout=PATIENCE_MS)
    return time.monotonic() - began, len(pages)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIns() as standins,
        closing(Site(Path(folder), standins)) as site,
        sync_playwright() as playwright,
    ):
        site.use_server_mode()
        browser = playwright.chromium.launch(executable_path=needs("chromium"), args=QUIET)
        seconds, pages = seconds_to_close(site, browser)
    print(f"{pages} open pages closed in {seconds:.2f} s   target: at most {TARGET_SECONDS}")
    sys.exit(seconds > TARGET_SECONDS)


if __name__ == "__main__":
    main()
