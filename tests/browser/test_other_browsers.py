"""Every page of the built site opens, and a map works, in Firefox and in WebKit, the engine of Safari and iOS."""

import os
import shutil
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from support import webdriver

SITE = Path(os.environ.get("FLATWORDS_SITE") or Path(__file__).parents[2] / "output").resolve()
PAGES = sorted(path.name for path in SITE.glob("*.html") if path.name != "404.html") or ["index.html"]
TIMEOUT_SECONDS = 90
# Selenium's WebKitGTK driver makes a call that Selenium itself has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

# WebDriver reports no page errors, so a script that runs before the page's own gathers them.
RECORD_PROBLEMS = """
window.problems = [];
addEventListener("error", (event) => problems.push(event.message ?? `Not loaded: ${event.target.src}`), true);
addEventListener("unhandledrejection", ({ reason }) => problems.push(`${reason} ${reason?.stack}`));
console.error = (...parts) => problems.push(parts.join(" "));
"""
# WebKit also loses the built-ins that came after iOS 15.0, which shows whether the bundled libraries need them.
REMOVE_NEWER_BUILT_INS = """
if (navigator.vendor.startsWith("Apple")) {
  for (const type of [Array, String, Object.getPrototypeOf(Int8Array)]) {
    for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "toSpliced", "with"]) {
      delete type.prototype[name];
    }
  }
  for (const name of ["hasOwn", "groupBy"]) delete Object[name];
  for (const name of ["structuredClone", "reportError", "OffscreenCanvas", "requestIdleCallback"]) delete window[name];
  delete CanvasRenderingContext2D.prototype.roundRect;
}
"""
MOUNT_EVERY_FIGURE = """
const done = arguments[0];
const settled = (figure) => figure.matches("[data-ready]:not([data-loading])") || problems.length;
(async () => {
  document.querySelectorAll("details.fold").forEach((fold) => (fold.open = true));
  for (const figure of document.querySelectorAll("figure.figure")) {
    figure.scrollIntoView({ behavior: "instant" });
    while (!settled(figure)) await new Promise((resolve) => setTimeout(resolve, 50));
  }
  done();
})();
"""
CHOSEN_MARK_ACROSS = 'return document.querySelector(".map-overlay .is-chosen").getBoundingClientRect().x'
SIDEWAYS_SCROLL = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def site(tmp_path_factory, unavailable):
    if not (SITE / "index.html").is_file():
        unavailable("build the site first, or set FLATWORDS_SITE")
    copy = Path(shutil.copytree(SITE, tmp_path_factory.mktemp("watched") / "site"))
    script = f"<script>{RECORD_PROBLEMS}{REMOVE_NEWER_BUILT_INS}</script>"
    for name in PAGES:
        (copy / name).write_bytes(
            (copy / name).read_bytes().replace(b"</title>", f"</title>{script}".encode(), 1)
        )
    return copy


@pytest.fixture(scope="module")
def base(site, serve):
    return serve(site)


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request, base, unavailable):
    if missing := [name for name in webdriver.PROGRAMS[request.param] if not shutil.which(name)]:
        unavailable(f"install {' and '.join(missing)}, as .ci/run does")
    with getattr(webdriver, request.param)(base) as started:
        started.set_script_timeout(TIMEOUT_SECONDS)
        yield started


def until(driver, condition):
    """Wait for a condition, or for the page to report a problem."""
    WebDriverWait(driver, TIMEOUT_SECONDS, 0.1).until(lambda _: problems(driver) or condition())
    assert problems(driver) == []


def problems(driver):
    return driver.execute_script("return problems")


def test_every_page_mounts_every_figure_in_a_narrow_window(driver, base):
    # One test for all pages, so that parallel runs do not each start both browsers.
    driver.set_window_size(390, 900)
    faults = {}
    for name in PAGES:
        driver.get(base + name)
        driver.execute_async_script(MOUNT_EVERY_FIGURE)
        if overflow := driver.execute_script(SIDEWAYS_SCROLL):
            faults[name] = f"Scrolls {overflow} px sideways"
        if found := problems(driver):
            faults[name] = found
    assert not faults, "\n".join(f"{name}: {fault}" for name, fault in faults.items())


def test_a_map_opened_from_disk_can_be_searched_zoomed_dragged_and_shared(driver, site):
    def part(selector):
        return driver.find_element(By.CSS_SELECTOR, f"figure.figure {selector}")

    # These read in one step, since the map replaces its elements as it redraws.
    def text(selector):
        return driver.execute_script("return document.querySelector(arguments[0])?.textContent", selector)

    def chosen_mark():
        return driver.execute_script(CHOSEN_MARK_ACROSS)

    def open_map(address):
        driver.get("about:blank")
        driver.get(address)
        until(
            driver, lambda: driver.find_elements(By.CSS_SELECTOR, "[data-ready] [data-drawn-by=vega] canvas")
        )

    driver.set_window_size(1280, 1000)
    open_map((site / "index.html").as_uri())
    first = text(".map-word-head bdi")
    word = text(".map-fate li bdi")
    part(".map-search input").send_keys(word, Keys.ENTER)
    until(driver, lambda: text(".map-word-head bdi") == word != first)
    assert first in text(".map-side")

    part("[aria-label='Zoom in']").click()
    until(driver, lambda: ".zoom=" in driver.current_url)
    before, zoomed = chosen_mark(), driver.current_url
    # WebKit throws after 100 changes of address in a short time, so the drag has more steps than that.
    drag = ActionChains(driver, duration=0).click_and_hold(part(".map-stage"))
    for step in [10, *[1, -1] * 60, 10]:
        drag.move_by_offset(step, 0)
    drag.release().perform()
    until(driver, lambda: driver.current_url != zoomed and chosen_mark() != before)

    open_map(driver.current_url)
    assert text(".map-word-head bdi") == word
