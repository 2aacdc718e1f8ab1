import shutil
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from flatwords.files import write_whole
from flatwords.languages import load_language, using
from flatwords.site.render import render_site
from support.browser import PHONE, serving, watch
from support.pages import site_settings

TIMEOUT_MS = 30_000
PAGE_OPTIONS = {"viewport": PHONE, "permissions": ["clipboard-read", "clipboard-write"]}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser(unavailable):
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        # The headless shell is the same engine without the browser's windows, and takes half the time.
        installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        program = installed or playwright.chromium.executable_path
        if not Path(program).exists():
            unavailable("install Chromium, or run: playwright install chromium")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser):
    """Open an address on a phone, or with other options of Playwright's `new_context`.

    The test fails if the page logs an error or asks another host for anything. A test that expects an
    error takes it out of `page.problems`.
    """
    pages = []

    def open_page(url=None, **options):
        page = browser.new_page(**PAGE_OPTIONS | options)
        page.set_default_timeout(TIMEOUT_MS)
        page.problems = watch(page)
        pages.append(page)
        if url:
            page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [problem for page in pages for problem in page.problems] == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture(scope="session")
def serve():
    """Serve a folder until the tests end, and return its address, which ends in a slash."""
    with ExitStack() as servers:
        yield lambda folder: servers.enter_context(serving(folder))


@pytest.fixture(scope="session")
def publish(tmp_path_factory, serve):
    """Make a site of some chapters. Returns its `folder`, and its home page as `url` and as `file_url`."""

    def publish(*chapters, **settings):
        folder = tmp_path_factory.mktemp("site")
        site = site_settings(**settings)
        with using(load_language(site.language)):
            files = render_site(list(chapters), site)
        for path, content in files.items():
            write_whole(folder / path, content)
        base = serve(folder)
        home = folder / "index.html"
        return SimpleNamespace(folder=folder, base=base, url=base + home.name, file_url=home.as_uri())

    return publish
