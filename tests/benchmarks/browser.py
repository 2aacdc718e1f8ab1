"""Time a map beside a stock Altair page, or a large one beside DataMapPlot's, on a slow phone.

python tests/benchmarks/browser.py [--runs N]                   loading, pointing, panning and zooming
python tests/benchmarks/browser.py --page FILE [--points N]     loading a built page, which opens with a map
python tests/benchmarks/browser.py --large [ROWS] [--peers PYTHON --libraries FOLDER]
                                                                a map of 100,000 texts: loading, tapping, searching

All pages come compressed from loopback, at 1.6 Mbit/s with 150 ms of latency and the processor slowed 4 times.
The stock page is what Altair saves, with a local copy of its libraries: tooltips, a highlight on the nearest
point, and `.interactive()`. The words are made up, which makes no difference to the drawing.

PYTHON has datamapplot installed, and in FOLDER `npm install deck.gl@9.1 apache-arrow` has been run. Its page has
the same rows, two levels of names, hover texts and search, and no web fonts. It is timed with its data inline, as
by default, and in files of their own. It counts as usable once it has been handed its points and names, before
it draws them, so that the lack of a graphics card does not count against it.
"""

import argparse
import itertools
import re
import shutil
import statistics
import subprocess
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
from flatwords.topic_records import row_topics  # noqa: E402
from support.browser import BYTES_TRANSFERRED, PHONE, serving  # noqa: E402
from support.maps import Shelf, clumps, made_up_words, map_of, principal  # noqa: E402
from support.pages import chapter, figure, site_settings  # noqa: E402
from support.text_maps import text_maps  # noqa: E402

LOADED, POINTED = 1_000, (5_000, 10_000)
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
SLOWDOWN = 4

# For each page: what shows that a picture is there, what shows that it is live, and what takes the pointer.
SELECTORS = {
    "ours": (
        ".figure:has(.map-stage) .toolbar",
        "[data-drawn-by=vega], [data-ready] .map-large",
        ".map-stage",
    ),
    "stock": ("body[data-drawn]", "body[data-drawn]", "canvas"),
}

PEER_PAGES = """
import json, os, sys
from unittest.mock import patch
import datamapplot, numpy as np, requests
os.chdir(sys.argv[1])
coords, texts, *names = (np.array(one) for one in json.load(open("rows.json", encoding="utf-8")))
with patch("requests.get", side_effect=requests.ConnectionError):  # It would look for Google's fonts.
    for name, more in {"inline": {}, "files": {"inline_data": False, "offline_data_path": "peer"}}.items():
        plot = datamapplot.create_interactive_plot(coords, *names, hover_text=texts, enable_search=True, **more)
        plot.save(f"peer-{name}.html")
"""
PEER_LIBRARIES = {"deck.gl": "dist.min.js", "apache-arrow": "Arrow.es2015.min.js"}
PEER_USABLE = """
setInterval(() => window.datamap?.pointLayer && datamap.labelLayer && (window.usable ??= performance.now()), 20)"""

# Milliseconds from an event until a part of the page has changed and been painted.
ANSWER = """([type, part]) => {
  window.answered = null;
  addEventListener(type, ({ timeStamp }) => {
    const changed = (_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => (window.answered = performance.now() - timeStamp)));
    };
    new MutationObserver(changed).observe(document.querySelector(part), { childList: true, subtree: true });
  }, { capture: true, once: true });
}"""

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
    if who == "ours" and handled:
        live = "[data-ready] [data-drawn-by]"  # Vega does not draw maps of many dots.
    page = browser.new_page(viewport=PHONE) if handled else throttled_page(browser)
    page.set_default_timeout(120_000)
    page.add_init_script(f"({WATCH})({json_text([picture, live])})")
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.seen?.live && seen.picture", polling=200)
    if handled:
        found = handle(page, page.context.new_cdp_session(page), who, target)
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


def write_large_pages(folder, count, peers, libraries):
    """Write our page and, given `peers`, DataMapPlot's two. Returns the map, and the names of the peer's pages."""
    [map_] = text_maps(count)
    drawn = figure("map", width="wide", results=Shelf({"m": [map_]}), maps="m", large=True, noun="text")
    for path, content in render_site([chapter(), chapter(drawn, name="large")], site_settings()).items():
        write_whole(folder / path, content)
    if not peers:
        return map_, []
    levels = zip(map_.topics["levels"], row_topics(map_.topics), strict=True)
    names = [[level[topic]["name"] for topic in of_rows] for level, of_rows in levels]
    write_whole(folder / "rows.json", json_text([map_.layout["coords"], map_.points["labels"], *names[::-1]]))
    subprocess.run([peers, "-c", PEER_PAGES, folder], check=True)
    pages = sorted(folder.glob("peer-*.html"))
    for page in pages:
        html = re.sub(r'<link\s[^>]*href="https://[^>]*>', "", page.read_text(encoding="utf-8"))
        for package, script in PEER_LIBRARIES.items():
            shutil.copy(libraries / "node_modules" / package / script, folder)
            html = re.sub(rf"https://unpkg.com/{package}@[^/]+/", "", html)
        write_whole(page, html)
    return map_, [page.name for page in pages]


def throttled_page(browser):
    page = browser.new_page(viewport=PHONE)
    page.set_default_timeout(600_000)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", NETWORK)
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return page


def peer_loading(browser, url):
    page = throttled_page(browser)
    page.add_init_script(PEER_USABLE)
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.usable", polling=200)
    usable = page.evaluate("usable")
    page.close()
    return usable


def handle_large(browser, url, queries):
    """Time taps and searches twice: over the slow network, and again once their data has come."""
    page = throttled_page(browser)
    page.emulate_media(reduced_motion="reduce")
    page.goto(url)
    stage = page.locator("[data-ready] .map-stage")

    def answer(event, part, act):
        page.evaluate(ANSWER, [event, part])
        act()
        page.wait_for_function("answered", polling=100)
        page.wait_for_timeout(500)  # Or two taps would count as a double one.
        return page.evaluate("answered")

    def tap(across):
        # Arrow keys and Enter would skip the search for the nearest dot. No name lies so near an edge.
        return answer("pointerup", ".map-details", lambda: stage.click(position={"x": across, "y": 3}))

    def search(typed):
        return answer("input", ".map-matches", lambda: page.locator(".map-search input").fill(typed))

    found = {}

    def twice(name, act, inputs):
        first = [act(one) for one in inputs]
        found[f"{name}, with loading"] = first[0], "ms"
        found[f"{name}, once loaded"] = statistics.median(map(act, inputs)), "ms"

    twice("Tap", tap, (60, 120, 180))
    twice("Search", search, queries)
    page.locator(".map-search input").fill("")
    # Among all the dots, other rows lie nearest to these places, and their pieces have yet to load.
    twice("Tap among all dots", tap, (60, 120, 180))
    stage.press("Escape")
    stage.scroll_into_view_if_needed()
    box = stage.bounding_box()
    gesture = [box["x"] + 170, box["y"] + 150]
    found["Zooming"] = page.evaluate(GESTURE, [".map-stage", "zoom", *gesture]), "fps"
    page.wait_for_timeout(1500)
    page.mouse.move(*gesture)
    page.mouse.down()
    found["Panning"] = page.evaluate(GESTURE, [".map-stage", "pan", *gesture]), "fps"
    found["Redrawing after a pan"] = answer("pointerup", ".map-overlay", page.mouse.up), "ms"
    page.close()
    return found


def compare_large(count, runs, peers, libraries):
    with tempfile.TemporaryDirectory() as folder, serving(folder) as base, sync_playwright() as playwright:
        map_, peer_pages = write_large_pages(Path(folder), count, peers, libraries)
        flags = ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        loadings = [visit(browser, base + "large.html", "ours", handled=False) for _ in range(runs)]
        ours = {key: statistics.median(run[key] for run in loadings) for key in loadings[0]}
        lines = {"First picture": (ours["picture"], "ms"), "Usable": (ours["live"], "ms")}
        lines["Transferred on opening"] = ours["kB"], "kB"
        queries = [" ".join(map_.points["labels"][row].split()[:2]) for row in range(3)]
        lines |= handle_large(browser, base + "large.html", queries)
        print(f"{count:,} texts")
        for name, (value, unit) in lines.items():
            print(f"{name:<40}{value:>8,.0f} {unit}", flush=True)
        for name in peer_pages:
            usable = peer_loading(browser, base + name)
            print(
                f"{f'DataMapPlot usable, {name}':<40}{usable:>8,.0f} ms {usable / ours['live']:>6.1f}x later",
                flush=True,
            )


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
    parser.add_argument("--large", type=int, nargs="?", const=100_000, metavar="ROWS")
    parser.add_argument("--peers", help="a Python that has datamapplot")
    parser.add_argument("--libraries", type=Path, help="a folder whose node_modules has its libraries")
    arguments = parser.parse_args()
    if bool(arguments.peers) != bool(arguments.libraries):
        parser.error("--peers and --libraries go together")
    if arguments.large:
        compare_large(arguments.large, arguments.runs, arguments.peers, arguments.libraries)
        return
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
