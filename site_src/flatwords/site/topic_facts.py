"""What a chapter can say about topics, as in `maps.main.faithful.topics.levels[0]`."""

from collections.abc import Mapping, Sequence
from typing import Any

from flatwords.column_types import Column, typed_column
from flatwords.figures.map.topic_verdict import topic_key, topic_name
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
    shown = map_.points.get("labels", map_.points["words"])
    levels: list[list[dict[str, Any]]] = []
    for depth, level in enumerate(topics["levels"]):
        levels.append([])
        for index, topic in enumerate(level):
            placed: Mapping[str, Any] = map_.placements[depth][index] if map_.placements else {}
            levels[-1].append(
                {
                    **topic,
                    "name": topic_name(topics, depth, index),
                    "key": topic_key(depth, index),
                    "share": topic["size"] / len(shown),
                    "typical": [shown[row] for row in topic["typical"]],
                    **{key: placed.get(key) for key in ("shape", "surroundings", "pieces")},
                    **{
                        key: [topic_name(topics, depth, other) for other in placed.get(key, [])]
                        for key in ("false", "lost")
                    },
                }
            )
    # A topic that does not divide stands at two levels, and is counted at the finer.
    distinct = [
        topic
        for level, finer in zip(levels, [*levels[1:], []], strict=False)
        for index, topic in enumerate(level)
        if sum(child["parent"] == index for child in finer) != 1
    ]
    return {"levels": levels, "all": distinct, "why_none": topics["why_none"]}


def share_facts(map_: Map, topics: Topics, record: Mapping[str, Any]) -> dict[str, Any]:
    """Name the topics and bins of one record of the `topic-shares` experiment, as rows for a chart."""
    heading = record["column"]
    cells = map_.points["groups"] if heading is None else map_.points["details"]["columns"][heading]
    column = typed_column(cells or [])
    bins = [_span_name(column, *span) for span in record["spans"]]
    ordered = column.kind != "category"
    levels = [
        [
            _topic_rows(topics, depth, index, bins, record, ordered)
            for index in range(len(topics["levels"][depth]))
        ]
        for depth in range(len(record["levels"]))
    ]
    for level in levels:
        level.sort(key=lambda rows: max(map(_clearness, rows)), reverse=True)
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
    topics: Topics, depth: int, index: int, bins: Sequence[str], record: Mapping[str, Any], ordered: bool
) -> list[dict[str, Any]]:
    counts, lows, highs, trend = (
        record["levels"][depth][key][index] for key in ("counts", "low", "high", "trend")
    )
    inside, total = sum(counts), sum(record["sizes"])
    rows = [
        {
            "level": message("topics.level", count=len(topics["levels"][depth])),
            "topic": topic_name(topics, depth, index),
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
        for name, size, count, low, high in zip(bins, record["sizes"], counts, lows, highs, strict=True)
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
