from playwright.sync_api import expect

from flatwords.pipeline.experiments import turning_line
from support.pages import chapter, figure


def test_turning_the_line_by_keys_or_by_tap_finds_pcas_line(page, publish):
    views = turning_line.run(None, points=200, tilt=45)["views"]
    best = max(views, key=lambda view: view["share"])["angle"]
    page.goto(publish(chapter(figure("turning-line", views=views, angle=best - 5))).file_url)
    readout = page.locator("#fig[data-ready] .readout")
    expect(readout).to_contain_text("Another angle")
    page.get_by_role("slider").press("ArrowRight")
    expect(readout).to_contain_text("PCA finds")
    page.locator(".turning-line svg").click(position={"x": 70, "y": 70})
    expect(readout).to_contain_text("Another angle")
    assert page.url.endswith("#fig.angle=135")
