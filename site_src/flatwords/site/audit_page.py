"""An audited map as a verdict in plain text, as a page of its own, and as the output of a notebook's cell."""

import textwrap
from html import escape
from types import SimpleNamespace

from markupsafe import Markup

from flatwords.config.report import Settings
from flatwords.figures.draw import draw_figure
from flatwords.figures.map.verdict import summarise
from flatwords.figures.markup import environment
from flatwords.formatting import number
from flatwords.io.columns import is_numbered
from flatwords.messages import message
from flatwords.records import Map
from flatwords.site.chapter import Figure
from flatwords.site.single_file import single_file

TERMINAL_COLUMNS = 100
LARGEST_OUTPUT_BYTES = 40_000_000
"""A notebook stores its outputs, and its editor stalls on larger ones."""


def verdict_text(audited: Map, noun: str) -> str:
    """Say in plain text what a map's page says under "Can I trust it?". No label or topic's name is in it."""
    points, summary = audited.points, summarise(audited.points, audited.layout, noun)
    rows = {"count": len(points["words"]), "noun": noun, "dims": number(points["dims"], 0)}
    paragraphs = [
        message("map.score.only_run", **summary, subject=message("map.this_map"), noun=noun),
        *(f"{one['topic']} {one['answer']}. {one['reason']}" for one in summary["findings"]),
        *_on_topics(audited),
        message(f"audit.judged_by.{points['metric']}", **rows),
    ]
    if sampled := audited.layout["sampled"]:
        paragraphs.append(message("map.verdict.scored_on_sample", noun=noun, count=sampled))
    lines = (textwrap.fill(text, TERMINAL_COLUMNS, subsequent_indent="  ") for text in paragraphs)
    # Windows writes a redirected stream in a code page that has no minus sign.
    return "\n".join(lines).replace("−", "-")


def audit_page(audited: Map, noun: str) -> str:
    """Return the map as a single file, under the short form of its verdict."""
    points = audited.points
    options = {
        "maps": "audit",
        "noun": noun,
        "large": bool(audited.topics and audited.topics["levels"]),
        "colour": "group" if points["groups"] else "topic",
        "labels": "labels" in points or not is_numbered(points["words"]),
    }
    # With one map there are no controls to title, and this is all that a map asks of a report's results.
    plan = SimpleNamespace(blocked_words=frozenset())
    results = SimpleNamespace(shared={}, plan=plan, maps=lambda _: [audited])
    drawing = draw_figure("map", options, results)
    findings = summarise(points, audited.layout, noun)["findings"]
    alt = message("audit.alt", count=len(points["words"]), noun=noun)
    figure = Figure("map", 1, alt, escape(" ".join(_on_topics(audited))), "wide", drawing)
    title = message("audit.title")
    return single_file(figure, title, Settings(title=title), findings=findings)


def notebook_output(audited: Map, noun: str) -> str:
    """Return HTML that shows the live map within a notebook."""
    page, verdict = audit_page(audited, noun), verdict_text(audited, noun)
    if (size := len(page.encode())) > LARGEST_OUTPUT_BYTES:
        return Markup("<pre>{}\n{}</pre>").format(
            verdict, message("audit.too_large", size=number(size / 1e6, 0))
        )
    # The data is full of double quotes, which an attribute in single quotes can hold as they are.
    quoted = Markup(escape(page, quote=False).replace("'", "&#39;"))
    template = environment("pages").get_template("notebook.html")
    return template.render(title=message("audit.title"), page=quoted, verdict=verdict)


def _on_topics(audited: Map) -> list[str]:
    """Sum up the coarsest level of topics."""
    if not audited.topics or audited.topics["why_none"] == "too_few":
        return []
    if not audited.topics["levels"]:
        return [message("audit.no_topics")]
    level = audited.topics["levels"][0]
    counts = {"count": len(level), "stable": sum(topic["verdict"] == "stable" for topic in level)}
    if not audited.placements:
        return [message("audit.topics_undrawn", **counts)]
    whole = sum(placement["shape"] == "whole" for placement in audited.placements[0])
    return [message("audit.topics", **counts, whole=whole)]
