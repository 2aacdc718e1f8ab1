"""What must hold for each map of the built site: output/, or the folder that FLATWORDS_SITE names."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import open_folds, ready

SITE = Path(os.environ.get("FLATWORDS_SITE") or Path(__file__).parents[2] / "output").resolve()
MAPS = {
    page.name: ids
    for page in sorted(SITE.glob("*.html"))
    if (ids := re.findall(r'id="([^"]+)" data-widget="map"', page.read_text(encoding="utf-8")))
}

SWITCH = """figure => {
  const control = figure.querySelector("[data-control]:not([inert], [data-key=colour], [data-key=pick])");
  const slider = control?.querySelector("input");
  if (slider) slider.value = slider.value === "0" ? 1 : 0;
  slider?.dispatchEvent(new Event("input"));
  control?.querySelector("[aria-pressed=false], [data-step='1']")?.click();
  return { switched: Boolean(control), veiled: [".map-stage", ".map-score"].every(
    (part) => figure.querySelector(part).closest(".is-stale")) };
}"""
BLANK_STAGES = """figure => [...figure.querySelectorAll(".map-layers:not([hidden]) .map-dots")].filter((dots) => {
  const canvas = dots.querySelector(dots.dataset.drawnBy === "vega" ? ".map-chart canvas" : ".map-canvas");
  return !canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
}).length"""
# Printing narrows the page and runs no script, so this measures before any observer can.
CROPPED_WHEN_NARROWED = """figure => {
  figure.style.width = "250px";
  const width = (part) => part.getBoundingClientRect().width;
  const parts = figure.querySelectorAll(".map-layers:not([hidden]) :is(canvas:not([hidden]), .map-overlay)");
  const cropped = [...parts].filter((part) => {
    const drawn = part.getScreenCTM ? part.getScreenCTM().a * part.viewBox.baseVal.width : width(part);
    return Math.abs(drawn - width(part.closest(".map-stage"))) > 1;
  });
  figure.style.width = "";
  return cropped.length;
}"""


@pytest.mark.parametrize("name", MAPS)
def test_each_map_stays_true_on_a_phone(name, open_page):
    page = open_page((SITE / name).as_uri(), reduced_motion="reduce")
    open_folds(page)
    for figure_id in MAPS[name]:
        figure = ready(page, figure_id)
        stages = figure.locator(".map-stage")
        widths = stages.evaluate_all("stages => stages.map(stage => stage.clientWidth)")
        assert max(widths) - min(widths) <= 1, figure_id
        assert figure.evaluate(CROPPED_WHEN_NARROWED) == 0, figure_id

        # Zoom far in on the dot nearest the middle, which no other layout is likely to have there.
        stage = stages.filter(has=page.locator(".map-layers:not([hidden])")).first
        for key in ["ArrowRight", "Enter", *"+++++", "Escape"]:
            stage.dispatch_event("keydown", {"key": key})
            expect(figure).not_to_have_attribute("data-loading", "pending")
        after = figure.evaluate(SWITCH)
        assert after["veiled"] == after["switched"], figure_id
        expect(figure).not_to_have_attribute("data-loading", "pending")
        assert figure.evaluate(BLANK_STAGES) == 0, figure_id


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("illusions.html#shapes-wide.shape=Gaps", {"[data-key=shape] [aria-pressed=true]": "Gaps"}),
        (
            "flattening.html#methods.reducer=pca&methods.word=king&methods.zoom=2%2C0.1%2C-0.2",
            {".map-word-head bdi": "king", ".map-settings": "PCA"},
        ),
        (
            "flattening.html#solid.turn=40%2C10&solid.group=animals&solid.colour=placement",
            {".map-groups [aria-pressed=true]": "animals", ".map-placements:visible": "few"},
        ),
    ],
)
def test_links_shared_from_release_0_1_open_on_their_view(link, expected, open_page):
    name, _, state = link.partition("#")
    if name not in MAPS:
        pytest.skip("These links are to this repository's report.")
    page = open_page(f"{(SITE / name).as_uri()}#{state}")
    figure = page.locator(f"#{state.partition('.')[0]}[data-ready]")
    expect(figure).to_be_in_viewport()
    for part, text in expected.items():
        expect(figure.locator(part)).to_contain_text(text)
    assert page.evaluate("location.hash") == f"#{state}"
