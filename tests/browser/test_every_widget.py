"""What must hold of every chart, table and teaching figure of output/, or of the site that FLATWORDS_SITE names."""

import csv
import io
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.browser import open_folds, ready

SITE = Path(os.environ.get("FLATWORDS_SITE") or Path(__file__).parents[2] / "output").resolve()
KINDS = ("chart", "table", "dendrogram", "cosine-dial", "turning-line", "context-window")
FIGURES = ", ".join(f'figure[data-widget="{kind}"]' for kind in KINDS)
PAGES = [
    path.name
    for path in sorted(SITE.glob("*.html"))
    if any(f'data-widget="{kind}"' in path.read_text(encoding="utf-8") for kind in KINDS)
]
A4_TEXT = {"width": 657, "height": 986}

# Moves each control to its last value, and then reads the screen and the downloads, which are never saved.
READ = """async (figure) => {
  const all = (selector, root = figure) => [...root.querySelectorAll(selector)];
  const chosen = all("[data-control]").map((control) => {
    const [button, menu, slider] = ["button[aria-pressed]:enabled", "select", "[type=range]"]
      .map((selector) => all(selector, control).pop());
    button?.click();
    if (menu) menu.value = all("option:enabled", menu).pop().value;
    if (slider) slider.value = slider.max;
    (menu ?? slider)?.dispatchEvent(new Event(menu ? "change" : "input"));
    return control.querySelector("[aria-pressed=true], option:checked, b").textContent;
  });
  const download = (kind) => new Promise((resolve) => {
    const item = figure.querySelector(`[data-download=${kind}]`);
    if (item.hidden) return resolve(null);
    URL.createObjectURL = (blob) => resolve(blob.text());
    HTMLAnchorElement.prototype.click = () => {};
    item.click();
  });
  return {
    chosen,
    svg: await download("svg"),
    csv: await download("csv"),
    kind: figure.dataset.widget,
    drawn: all("[data-result] svg text, .tree-clusters li:not([hidden]) bdi, .readout:not(.choice-note)")
      .map((text) => text.textContent),
    titles: all("thead th").map((cell) => cell.textContent),
    rows: all("tbody tr").map((row) => [...row.cells].map((cell) => cell.textContent.replace("(best)", "").trim())),
  };
}"""
CROPPED = """figures => figures.filter((figure) => [figure, ...figure.querySelectorAll("table, svg, bdi")].some(
  (part) => !part.closest(".visually-hidden") && (part.getBoundingClientRect().right > innerWidth + 1
    || (part.matches("bdi") && part.scrollHeight > part.clientHeight + 1)))).map((figure) => figure.id)"""


def reads_as(text, value):
    """Whether a number on screen is a downloaded one, rounded with halves away from zero."""
    digits = text.replace("−", "-").replace(",", "").removesuffix("%")
    scale = 10 ** len(digits.partition(".")[2]) * (100 if text.endswith("%") else 1)
    return -0.5 - 1e-6 < abs(value) * scale - abs(int(digits.replace(".", ""))) < 0.5 - 1e-9


def check_csv(seen):
    _, *rows = csv.reader(io.StringIO(seen["csv"].lstrip("\ufeff")), quoting=csv.QUOTE_NONNUMERIC)
    assert len(rows) == len(seen["rows"]) or (seen["kind"] == "chart" and len(seen["rows"]) == 60 < len(rows))
    for shown, row in zip(seen["rows"], rows, strict=False):
        for value in row:
            numbers = [text for text in shown if re.fullmatch(r"[+−]?[\d,]+(\.\d+)?%?", text)]
            assert isinstance(value, str) or any(reads_as(text, value) for text in numbers), (value, shown)


def check_picture(seen):
    written = "".join("".join(ElementTree.fromstring(seen["svg"]).itertext()).split())
    wanted = seen["drawn"] + (seen["chosen"] if seen["kind"] == "chart" else [])
    assert [text for text in wanted if "".join(text.split()) not in written] == []


@pytest.mark.parametrize("name", PAGES)
def test_downloads_match_the_screen_and_print_crops_nothing(name, open_page):
    page = open_page((SITE / name).as_uri())
    open_folds(page)
    for figure_id in page.locator(FIGURES).evaluate_all("figures => figures.map(figure => figure.id)"):
        seen = ready(page, figure_id).evaluate(READ)
        assert [title for title in seen["titles"] if "_" in title] == [], figure_id
        if seen["kind"] in ("chart", "table"):
            check_csv(seen)
        if seen["svg"]:
            check_picture(seen)
    page.emulate_media(media="print")
    page.set_viewport_size(A4_TEXT)
    assert page.locator(FIGURES).evaluate_all(CROPPED) == []
