"""Time a map beside a stock Altair page, on a slow phone.

python tests/benchmarks/browser.py [--runs N]                   loading, pointing, panning and zooming
python tests/benchmarks/browser.py --page FILE [--points N]     loading a built page, which opens with a map

Both pages come compressed from loopback, at 1.6 Mbit/s with 150 ms of latency and the processor slowed 4 times.
The stock page is what Altair saves, with a local copy of its libraries: tooltips, a highlight on the nearest
point, and `.interactive()`. The words are made up, which makes no difference to the drawing.
"""

import argparse
import itertools
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import altair as alt
import vl_convert
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(ROOT / "site_src"), str(ROOT / "tests")]

from flatwords.figures.vega import VEGA_LITE  # noqa: E402
from flatwords.files import json_text, write_whole  # noqa: E402
from flatwords.site.render import render_site  # noqa: E402
from support.browser import BYTES_TRANSFERRED, PHONE, serving  # noqa: E402
from support.maps import Shelf, clumps, made_up_words, map_of, principal  # noqa: E402
from support.pages import chapter, figure, site_settings  # noqa: E402

LOADED, POINTED = 1_000, (5_000, 10_000)
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
SLOWDOWN = 4

# For each page: what shows that a picture is there, what shows that it is live, and what takes the pointer.
SELECTORS = {
    "ours": (".figure:has(.map-stage) .toolbar", "[data-drawn-by=vega]", ".map-stage"),
    "stock": ("body[data-drawn]", "body[data-drawn]", "canvas"),
}

WATCH = """([picture, live]) => {
  window.seen = { shift: 0, answers: [] };
  const afterPaint = (then) => requestAnimationFrame(() => setTimeout(() => then(performance.now())));
  for (const [name, selector] of Object.entries({ picture, live })) {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      afterPaint((now) => (seen[name] = now));
    }).observe(document, { subtree: true, childList: true, attributes: true });
  }
  new PerformanceObserver((list) => list.getEntries().forEach((entry) => (seen.shift += entry.value)))
    .observe({ type: "layout-shift", buffered: true });
  for (const type of ["pointermove", "pointerup"]) {
    const time = (event) => event.isTrusted && afterPaint((now) => seen.answers.push(now - event.timeStamp));
    addEventListener(type, time, true);
  }
}"""

# One event a frame, as a finger gives them. Returns frames a second.
GESTURE = """async ([target, kind, x, y]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const began = await frame();
  let [frames, now] = [0, began];
  for (; now - began < 1500; frames++, now = await frame()) {
    const init = { bubbles: true, cancelable: true, clientX: x + 40 * Math.sin(frames / 5), clientY: y, pointerId: 1 };
    const wheel = { ...init, ctrlKey: true, deltaY: frames % 40 < 25 ? -4 : 4 };
    document.querySelector(target).dispatchEvent(
      kind === "pan" ? new PointerEvent("pointermove", init) : new WheelEvent("wheel", wheel));
  }
  return (1000 * frames) / (now - began);
}"""


def stock_page(map_):
    rows = [
        {"word": word, "group": group, "x": x, "y": y}
        for word, group, (x, y) in zip(
            map_.points["words"], map_.points["groups"], map_.layout["coords"], strict=True
        )
    ]
    pointed = alt.selection_point(on="pointerover", nearest=True, empty=False)
    chart = (
        alt.Chart(alt.InlineData(rows), width=300, height=300)
        .mark_circle()
        .encode(x="x:Q", y="y:Q", color="group:N", tooltip=["word:N"])
        .encode(size=alt.condition(pointed, alt.value(150), alt.value(15)))
        .add_params(pointed)
        .interactive()
    )
    return (
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        '<script src="bundle.js"></script><div id="chart"></div><script>'
        f'vegaEmbed("#chart", {json_text(chart.to_dict(validate=False))}, {{renderer: "canvas"}})'
        '.then(() => (document.body.dataset.drawn = ""))</script>'
    )


def made_up_map(count):
    index, points = clumps(made_up_words(count), groups=10)
    return map_of(index, points, principal(index))


def write_pages(folder, counts):
    chapters = [chapter()]
    for count in counts:
        map_ = made_up_map(count)
        chapters.append(chapter(figure("map", results=Shelf({"m": [map_]}), maps="m"), name=f"ours-{count}"))
        write_whole(folder / f"stock-{count}.html", stock_page(map_))
    write_whole(folder / "bundle.js", vl_convert.javascript_bundle(vl_version=VEGA_LITE))
    for path, content in render_site(chapters, site_settings()).items():
        write_whole(folder / path, content)


def visit(browser, url, who, handled):
    """Time a page's loading or, if it is to be `handled`, its answers, for which it may load at full speed."""
    picture, live, target = SELECTORS[who]
    page = browser.new_page(viewport=PHONE)
    page.set_default_timeout(120_000)
    page.add_init_script(f"({WATCH})({json_text([picture, live])})")
    session = page.context.new_cdp_session(page)
    if not handled:
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", NETWORK)
        session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.seen?.live && seen.picture", polling=200)
    if handled:
        found = handle(page, session, who, target)
    else:
        found = page.evaluate("({picture: seen.picture, live: seen.live, shift: seen.shift})")
        found["kB"] = page.evaluate(BYTES_TRANSFERRED) / 1000
    page.close()
    return found


def handle(page, session, who, target):
    box = page.locator(target).bounding_box()
    x, y = box["x"] + 170, box["y"] + 150

    def answer(act):
        page.evaluate("seen.answers = []")
        act()
        page.wait_for_function("seen.answers.length", polling=50)
        return page.evaluate("seen.answers.at(-1)")

    page.mouse.move(x, y)
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(1000)  # Neighbour lists start to load when the pointer arrives.
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    found = {
        "point": statistics.median(
            answer(lambda n=n: page.mouse.move(x - 60 + 13 * n, y + 5 * n)) for n in range(9)
        )
    }
    if who == "ours":
        taps = []
        for step in range(5):
            answer(lambda step=step: page.mouse.move(x - 50 + 25 * step, y - 20))
            page.mouse.down()
            taps.append(answer(page.mouse.up))
        found["choose"] = statistics.median(taps)
    found["zoom"] = page.evaluate(GESTURE, [target, "zoom", x, y])
    page.wait_for_timeout(1500)
    page.mouse.move(x, y)
    page.mouse.down()
    found["pan"] = page.evaluate(GESTURE, [target, "pan", x, y])
    return found


def report(measured, loaded, pointed):
    def line(name, key, count, unit, higher_is_better=False):
        ours, stock = (statistics.median(run[key] for run in measured[who, count]) for who in SELECTORS)
        ratio = ours / stock if higher_is_better else stock / ours
        print(f"{f'{name}, {count:,} points':<36}{ours:>7.0f} {unit:<4}{stock:>7.0f} {unit:<4}{ratio:>7.1f}x")

    print(f"{'':<36}{'Flatwords':>11} {'Stock':>11}{'Gain':>9}")
    line("First picture", "picture", loaded, "ms")
    line("Live", "live", loaded, "ms")
    line("Transferred", "kB", loaded, "kB")
    for count in pointed:
        line("Pointing", "point", count, "ms")
        line("Panning", "pan", count, "fps", higher_is_better=True)
        line("Zooming", "zoom", count, "fps", higher_is_better=True)
        choosing = statistics.median(run["choose"] for run in measured["ours", count])
        print(f"{f'Choosing a word, {count:,} points':<36}{choosing:>7.0f} ms")
    print(f"Layout shift while loading: {max(run['shift'] for run in measured['ours', loaded]):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--runs", type=int, default=3, help="loadings of each page, of which the median counts"
    )
    parser.add_argument("--page", type=Path, help="a built page, such as output/index.html")
    parser.add_argument("--points", type=int, default=LOADED, help="how many words the loaded map has")
    arguments = parser.parse_args()
    built, loaded = arguments.page, arguments.points
    if built and not built.is_file():
        parser.error(f"there is no {built}")
    if not built and loaded in POINTED:
        parser.error(f"--points must differ from {POINTED}, at which the pointer is timed")
    pointed = () if built else POINTED
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder) as base,
        serving(built.parent if built else folder) as ours,
        sync_playwright() as playwright,
    ):
        write_pages(Path(folder), (loaded, *pointed))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        measured = {}
        for count, who in itertools.product((loaded, *pointed), SELECTORS):
            url = ours + built.name if built and who == "ours" else f"{base}{who}-{count}.html"
            # One handling already gives the median of many events, or the mean of many frames.
            runs = 1 if count in pointed else arguments.runs
            measured[who, count] = [visit(browser, url, who, count in pointed) for _ in range(runs)]
    report(measured, loaded, pointed)


if __name__ == "__main__":
    main()
