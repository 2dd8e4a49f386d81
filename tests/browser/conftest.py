import shutil
from functools import cache

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


# Playwright keeps an event loop running in this thread, so it must stop before other tests start.
@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="package")
def faults():
    return []


@pytest.fixture(scope="package")
def tab(browser, faults):
    """Tests share tabs, since a new one costs more than most tests do."""

    @cache
    def tab_with(script, has_touch):
        page = browser.new_page(has_touch=has_touch)
        page.add_init_script(script)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        return page

    return tab_with


@pytest.fixture
def visit(tab, faults, tmp_path):
    """Open HTML from a file, as a user does. A script's error or a request for anything else fails the test."""

    def open_page(html, width=1100, height=700, script="", has_touch=False, color_scheme="light"):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page = tab(script, has_touch)
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=color_scheme)
        page.mouse.move(0, 0)
        page.goto(path.as_uri())
        settle(page)
        return page

    faults.clear()
    yield open_page
    assert faults == []


def settle(page):
    """Wait until the page has answered a scroll or a change of size, and drawn."""
    page.evaluate("async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame) }")


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
