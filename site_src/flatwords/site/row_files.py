"""Each plotted row's place and topics, as columns and as a spreadsheet."""

import csv
import io
import re
from typing import Any

from flatwords.io.columns import is_numbered
from flatwords.records import Map
from flatwords.topic_records import Topic, row_topics

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def row_columns(headline: Map) -> dict[str, list[Any]]:
    """Return the columns row, label, x, y, kept and topic_1 onwards, in the order in which rows are plotted."""
    points, layout, topics = headline.points, headline.layout, headline.topics
    names = points["words"]
    if is_numbered(names):
        numbers = [int(name.removeprefix("row ")) for name in names]
    else:
        numbers = points.get("details", {}).get("rows") or list(range(1, len(names) + 1))
    columns: dict[str, list[Any]] = {"row": numbers, "label": points.get("labels", names)}
    columns |= zip("xyz", map(list, zip(*layout["coords"], strict=True)), strict=False)
    columns["kept"] = layout["kept"]
    levels = zip(topics["levels"], row_topics(topics), strict=True) if topics else ()
    for depth, (level, of_rows) in enumerate(levels, 1):
        titles = topic_titles(level)
        columns[f"topic_{depth}"] = [titles[topic] for topic in of_rows]
    return columns


def topic_titles(level: list[Topic]) -> list[str]:
    """Return what those columns call each topic of a level: its name, or else its number from 1."""
    return [topic["name"] or str(number) for number, topic in enumerate(level, 1)]


def row_file(headline: Map) -> bytes:
    """Return those columns as CSV, in the order of the input's rows."""
    columns, text = row_columns(headline), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(_as_text, cells) for cells in sorted(zip(*columns.values(), strict=True)))
    # Without the byte-order mark, Excel reads UTF-8 as its own code page.
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    """Keep a spreadsheet from running a label as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
