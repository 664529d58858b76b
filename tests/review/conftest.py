import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from reviews import Tab, write_scan

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 60_000  # milliseconds; only a failure takes that long


@pytest.fixture
def study(tmp_path, monkeypatch):
    write_scan(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def tab(study):
    return Tab(study / "found.csv", study / "reviewed.csv")


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("the review page is tested in Chromium or Chrome, and neither is on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. It must raise no error, and ask for nothing from elsewhere."""
    faults = []
    context = browser.new_context(viewport={"width": 1100, "height": 700})
    context.set_default_timeout(PATIENCE)

    def visit(address):
        page, origin = context.new_page(), address.partition("?")[0]
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda one: one.url.removeprefix("blob:").startswith(origin) or faults.append(one.url),
        )
        page.goto(address)
        expect(page.locator("#clock")).not_to_be_empty()
        return page

    yield visit
    context.close()
    assert not faults
