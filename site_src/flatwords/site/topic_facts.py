"""What a chapter can say about topics, as in `maps.main.faithful.topics.levels[0]`."""

from collections.abc import Mapping, Sequence
from typing import Any

from flatwords.column_types import Column, typed_column
from flatwords.figures.map.points import labels_of
from flatwords.figures.map.topics import describe_topics
from flatwords.formatting import percent
from flatwords.messages import message
from flatwords.records import Map
from flatwords.topic_records import Topics

FEWEST_TO_SURVEY = 6
"""The level that a page opens on is the coarsest with this many topics."""
MOST_BARS = 10
MOST_NAMED = 3


def topic_facts(map_: Map, topics: Topics) -> dict[str, Any]:
    """Return the topics with their verdicts on one map, by level. docs/chapters.md lists the keys."""
    labels = labels_of(map_.points)
    levels = [
        [topic | {"typical": [labels[row] for row in topic["typical"]]} for topic in level]
        for level in describe_topics(map_)
    ]
    # A topic that does not divide stands at two levels, and is counted at the finer.
    distinct = [topic for level in levels for topic in level if len(topic["children"]) != 1]
    return {"levels": levels, "all": distinct, "why_none": topics["why_none"]}


def share_facts(map_: Map, record: Mapping[str, Any]) -> dict[str, Any]:
    """Name the topics and bins of one record of the `topic-shares` experiment, as rows for a chart."""
    heading = record["column"]
    cells = map_.points["groups"] if heading is None else map_.points["details"]["columns"][heading]
    column = typed_column(cells or [])
    bins = [_span_name(column, *span) for span in record["spans"]]
    ordered = column.kind != "category"
    levels = []
    for level, tested in zip(describe_topics(map_), record["levels"], strict=False):
        by_topic = []
        for index, topic in enumerate(level):
            named = {"level": message("topics.level", count=len(level)), "topic": topic["name"]}
            by_topic.append(
                [named | row for row in _topic_rows(tested, index, bins, record["sizes"], ordered)]
            )
        levels.append(sorted(by_topic, key=lambda rows: max(map(_clearness, rows)), reverse=True))
    differing = [level for level in levels if level[0][0]["differs"]] or levels
    opening = next((level for level in differing if len(level) >= FEWEST_TO_SURVEY), differing[-1])
    return {
        "column": heading,
        "kind": column.kind,
        "bins": bins,
        "abridged": not ordered and len(bins) > MOST_BARS,
        "rows": [row for level in levels for rows in level for row in rows],
        "topics": len(opening),
        "differing": sum(rows[0]["differs"] for rows in opening),
        "clearest": max(opening[0], key=_clearness),
        "left_out": len(column.codes) - sum(record["sizes"]),
    }


def _clearness(row: Mapping[str, Any]) -> tuple[float, ...]:
    """Rank the rows. That a topic is common somewhere tells a reader more than that it is rare."""
    return row["differs"], abs(row["trend"]), row["share"] > row["elsewhere"], row["excess"]


def _span_name(column: Column, first: int, last: int) -> str:
    if first == last:
        return column.bins[first]
    # A bin may be a range itself, of which only the outer end is wanted.
    dash = message("map.column.range", low="", high="")
    low, high = column.bins[first].split(dash)[0], column.bins[last].split(dash)[-1]
    return message("map.column.range", low=low, high=high)


def _topic_rows(
    tested: Mapping[str, Any], index: int, bins: Sequence[str], sizes: Sequence[int], ordered: bool
) -> list[dict[str, Any]]:
    counts, lows, highs, trend = (tested[key][index] for key in ("counts", "low", "high", "trend"))
    inside, total = sum(counts), sum(sizes)
    rows = [
        {
            "bin": name,
            "count": count,
            "size": size,
            "share": count / size,
            "elsewhere": (inside - count) / (total - size),
            "low": low / size,
            "high": high / size,
            "unusual": not low <= count <= high,
            "excess": max(count - high, low - count) / (max(count, low) + 1) ** 0.5,
        }
        for name, size, count, low, high in zip(bins, sizes, counts, lows, highs, strict=True)
    ]
    differs = abs(trend) > 1 or any(row["unusual"] for row in rows)
    shared = {"trend": trend, "differs": differs, "note": _note(rows, inside / total, trend)}
    if not ordered and len(rows) > MOST_BARS:
        telling = sorted(rows, key=lambda row: (row["share"] <= row["high"], -row["count"]))[:MOST_BARS]
        rows = sorted(telling, key=lambda row: -row["share"])
    return [row | shared for row in rows]


def _note(rows: list[dict[str, Any]], overall: float, trend: float) -> str:
    sentences = [message(f"topics.shares.{'rises' if trend > 0 else 'falls'}")] if abs(trend) > 1 else []
    for side, sign in (("more", 1), ("less", -1)):
        found = [row for row in rows if row["unusual"] and sign * (row["share"] - row["high"]) > 0]
        if len(found) > MOST_NAMED:
            sentences.append(message(f"topics.shares.many.{side}", count=len(found)))
        elif found:
            names = message("map.topic.separator").join(row["bin"] for row in found)
            sentences.append(message(f"topics.shares.few.{side}", names=names))
    opening = message("topics.shares.overall", share=percent(overall, 1))
    return " ".join([opening, *(sentences or [message("topics.shares.chance")])])
