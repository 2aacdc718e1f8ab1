"""Time each of the explorer's actions with the CPU slowed four times, on our site and on a small report.

python tests/benchmarks/explorer.py

An action is timed from its event until the frame after its answer. The stall is the longest task meanwhile.
CPU is the time that the page's own thread ran, which other work on the machine hardly changes.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.browser import BYTES_TRANSFERRED, ready, serving
from support.explorer import build_report

OURS = Path("output/explore.html")
CPU_SLOWDOWN = 4

# Each step is a selector and what to do there: nothing for a click, or text to type, or a key after a colon.
TIMED = """async (steps) => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const tasks = [0];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)));
  observer.observe({ type: "longtask" });
  await frame();
  const began = performance.now();
  for (const [selector, text] of steps) {
    const target = document.querySelector(`.explorer ${selector}`);
    if (!text) target.click();
    else if (text[0] === ":") target.dispatchEvent(new KeyboardEvent("keydown", { key: text.slice(1) }));
    else Object.assign(target, { value: text }).dispatchEvent(new Event("input"));
  }
  do await frame();
  while (!document.querySelector("[data-answered]"));
  const took = performance.now() - began;
  await frame();
  observer.disconnect();
  return [took, Math.max(...tasks)];
}"""
WORDS = """() => [...document.querySelectorAll(".map-table tbody th")].map((cell) => cell.textContent)"""


def actions(words):
    def take(box, word):
        return [(f"{box} input", word), (f"{box} input", ":Enter")]

    def tab(name):
        return [(f".explorer-tabs [value={name}]",)]

    def paste(count):
        return [("textarea", "\n".join(words[:count])), ("[type=submit]",)]

    return {
        "Suggest words": [(".explorer-find input", words[20][:2])],
        "Suggest spellings": [(".explorer-find input", words[20] + "qx")],
        "Choose a word, fetching neighbours": take(".explorer-find", words[20]),
        "Choose another": take(".explorer-find", words[21]),
        "Zoom in": [("[data-map-button=in]",)],
        "Switch method": [("[data-key=reducer] button:last-child",)],
        "First sum, unpacking the vectors": tab("sum") + take("[data-sign='+']", words[22]),
        "Another sum": take("[data-sign='-']", words[23]),
        "Axes for every word, scored": tab("axes"),
        "PCA of 30 words, scored": tab("list") + paste(30),
        f"PCA of {min(len(words), 500)} words, scored": paste(500),
    }


def busy_milliseconds(tools):
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def measure(browser, path):
    page = browser.new_page(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
    page.set_default_timeout(120_000)

    def arrive():
        page.goto(address + path.name)
        return ready(page, page.locator("figure:has(.explorer)").get_attribute("id"))

    with serving(path.parent) as address:
        figure = arrive()
        print(f"\n{path.name}: {page.evaluate(BYTES_TRANSFERRED) / 1000:.0f} kB before the reader acts")
        figure.locator(".map-options summary").click()
        figure.locator(".map-table tbody").wait_for()
        for _ in range(2):
            figure.locator(".map-table > button").dispatch_event("click")
        words = page.evaluate(WORDS)
        arrive()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        print("| Action | Takes, ms | CPU, ms | Longest stall, ms |\n| --- | --- | --- | --- |")
        for name, steps in actions(words).items():
            before = busy_milliseconds(tools)
            took, stall = page.evaluate(TIMED, steps)
            busy = busy_milliseconds(tools) - before
            print(f"| {name} | {took:,.0f} | {busy:,.0f} | {round(stall) or 'under 50'} |", flush=True)
    page.close()


def main():
    if not OURS.exists():
        sys.exit(f"There is no {OURS}. Run python build.py first.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        small = build_report(Path(folder)) / "narrow.html"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path in (OURS, small):
            measure(browser, path)


if __name__ == "__main__":
    main()
