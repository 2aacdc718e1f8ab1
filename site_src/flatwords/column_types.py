"""Reading a `show` column as categories, numbers or dates, and sorting its rows into bins to count and colour by."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import fmean
from typing import Literal

from flatwords.formatting import number
from flatwords.messages import message

MOST_BINS = 40
MOST_CATEGORIES = 250
YEARS = range(1500, 2201)
BLANKS = frozenset({"", "-", "na", "n/a", "nan", "null"})
"""Among numbers or dates, these mean that there is no value."""

# Each is a pattern that every cell must match, and what turns a match into Python's notation.
# A leading zero marks a code, such as a postcode, and no quantity.
_NUMBER_FORMS: list[tuple[str, dict[str, str]]] = [
    (r"[-+−]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", {}),
    (r"[-+−]?(0|[1-9]\d{0,2}(,\d{3})*)(\.\d+)?", {",": ""}),
    (r"[-+−]?(0|[1-9]\d*)(,\d+)?", {",": "."}),
]
_TIME = r"([T ].*)?"
_DATE_FORMS = [
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)([-/](?P<day>\d\d?))?" + _TIME,
    r"(?P<day>\d\d?)[./](?P<month>\d\d?)[./](?P<year>\d{4})" + _TIME,
    r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})" + _TIME,
]

Bins = tuple[list[str], dict[str, int]]
"""The bins' names, and the bin of each distinct cell."""


@dataclass(frozen=True)
class Column:
    """A column in bins."""

    kind: Literal["category", "number", "date", "text"]
    """Years count as dates. A `text` has too many distinct values to count by, or none, and has no bins."""
    bins: list[str]
    """Their names. Categories come commonest first; numbers and dates rise, with empty bins left in."""
    codes: list[int]
    """Each row's bin, or -1 if its cell is blank."""


def typed_column(cells: Sequence[str]) -> Column:
    """Take a column as numbers or as dates if all its cells that are not blank can be read so, in one way only."""
    counts = Counter(cells)
    filled = [cell for cell in counts if cell.strip().casefold() not in BLANKS]

    def column(kind: Literal["category", "number", "date", "text"], bins: Bins) -> Column:
        names, bin_of = bins
        return Column(kind, names, [bin_of.get(cell, -1) for cell in cells])

    if numbers := _numbers(filled):
        is_years = all(value.is_integer() and int(value) in YEARS for value in numbers.values())
        return column("date" if is_years else "number", _number_bins(numbers, counts, is_years))
    if dates := _dates(filled):
        return column("date", _date_bins(dates))
    names = [cell for cell, _ in counts.most_common() if cell.strip()]
    if not names or len(names) > min(MOST_CATEGORIES, max(MOST_BINS // 2, len(cells) / 2)):
        return column("text", ([], {}))
    return column("category", (names, {name: code for code, name in enumerate(names)}))


def _read_all[T](cells: Sequence[str], pattern: str, read: Callable[[re.Match[str]], T]) -> dict[str, T]:
    """Read every cell, or none if any cannot be read."""
    values = {}
    with suppress(ValueError):
        for cell in cells:
            if not (found := re.fullmatch(pattern, cell.strip(), re.ASCII)):
                return {}
            values[cell] = read(found)
        return values
    return {}


def _numbers(cells: Sequence[str]) -> dict[str, float]:
    for pattern, changes in _NUMBER_FORMS:
        table = str.maketrans({"−": "-", **changes})
        texts = _read_all(cells, pattern, lambda found: found[0])
        numbers = {cell: float(text.translate(table)) for cell, text in texts.items()}
        if numbers and all(map(math.isfinite, numbers.values())):
            return numbers
    return {}


def _dates(cells: Sequence[str]) -> dict[str, date]:
    def read(found: re.Match[str]) -> date:
        return date(int(found["year"]), int(found["month"]), int(found["day"] or 1))

    readings = [dates for pattern in _DATE_FORMS if (dates := _read_all(cells, pattern, read))]
    return readings[0] if readings and readings[0] == readings[-1] else {}


def _round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10 and so on, or their tenths, that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def _edges(values: Sequence[float], weights: Sequence[int], whole: bool) -> list[float]:
    """Round edges around all the values: evenly spaced, or growing if a long tail would leave one bin with most."""
    low, high = min(values), max(values)
    step = max(_round_step((high - low) / (MOST_BINS - 2)), whole)
    first, last = (math.floor(value / step + 1e-9) for value in (low, high))
    in_first = fmean([value < (first + 1) * step for value in values], weights)
    if low >= 0 and in_first > 0.5 and not (whole and step == 1):
        least = max(min(filter(None, values)), high / 1e9)
        edges = [max(_round_step(least / 2.5), whole)]
        while edges[-1] <= high:
            edges.append(_round_step(edges[-1] * 1.5))
        return edges if edges[0] <= low else [0, *edges]
    return [float(f"{at * step:.12g}") for at in range(first, last + 2)]


def _number_bins(numbers: Mapping[str, float], counts: Mapping[str, int], is_years: bool) -> Bins:
    def written(value: float) -> str:
        decimals = len(f"{Decimal(f'{value:.12g}'):f}".partition(".")[2])
        return number(value, decimals, grouped=not is_years)

    values = list(numbers.values())
    if math.isclose(min(values), max(values)):
        return [written(values[0])], dict.fromkeys(numbers, 0)
    whole = all(value.is_integer() for value in numbers.values())
    edges = _edges(values, [counts[cell] for cell in numbers], whole)
    names = [
        written(low)
        if high - whole == low
        else message("map.column.range", low=written(low), high=written(high - whole))
        for low, high in pairwise(edges)
    ]
    return names, {cell: max(bisect_right(edges, value) - 1, 0) for cell, value in numbers.items()}


def _date_bins(dates: Mapping[str, date]) -> Bins:
    """Count by day, month or year, whichever first gives few enough bins."""
    units: list[tuple[Callable[[date], int], Callable[[int], str]]] = [
        (date.toordinal, lambda day: date.fromordinal(day).isoformat()),
        (lambda day: day.year * 12 + day.month - 1, lambda month: f"{month // 12}-{month % 12 + 1:02}"),
    ]
    for count, name in units:
        first, last = count(min(dates.values())), count(max(dates.values()))
        if last - first < MOST_BINS:
            bin_of = {cell: count(day) - first for cell, day in dates.items()}
            return [name(step) for step in range(first, last + 1)], bin_of
    years = {cell: float(day.year) for cell, day in dates.items()}
    return _number_bins(years, dict.fromkeys(dates, 1), is_years=True)
