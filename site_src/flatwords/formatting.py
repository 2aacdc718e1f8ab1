"""How numbers are written for readers, in the current language, in prose, charts, tables and maps alike.

Halves round away from zero. Python's own formats round the binary value instead, which turns 0.645 into
64% or 65% depending on how it was scaled. templates/js/core/numbers.js does the same for numbers that are
worked out in the browser, and tests/cases/numbers.json holds the two together.
"""

import math

from flatwords.languages import current_language

_TOLERANCE = 1e-9
"""In units of the last digit shown. Arithmetic can leave a half this far short, as in 10 - 9.55."""


def rounded(value: float, decimals: int) -> float:
    """Round to `decimals` places, halves away from zero. Never returns minus zero."""
    steps = math.floor(abs(value) * 10**decimals + 0.5 + _TOLERANCE)
    return float((-steps if value < 0 else steps) / 10**decimals)


def number(value: float, decimals: int = 2, *, signed: bool = False, grouped: bool = True) -> str:
    """Write a number with a true minus sign. `signed` adds a plus, and `grouped` separates thousands."""
    return _written(rounded(value, decimals), decimals, signed, grouped)


def percent(value: float, decimals: int = 0, *, signed: bool = False, grouped: bool = True) -> str:
    """Write a share, where 1 is the whole, as a percentage."""
    before, after = current_language().numbers["percent"]
    return _written(rounded(100 * value, decimals), decimals, signed, grouped, before) + after


def significant(value: float, digits: int = 6, *, grouped: bool = False) -> str:
    """Write a setting or a limit with no more digits than it has, as 0.1 or 30."""
    text, marks = f"{value:{',' * grouped}.{digits}g}", current_language().numbers
    return text.translate({ord("."): marks["decimal"], ord(","): marks["thousands"]})


def _written(value: float, decimals: int, signed: bool, grouped: bool, prefix: str = "") -> str:
    from babel.numbers import format_decimal

    language = current_language()
    last, others = language.numbers["grouping"]
    whole = f"#,{'#' * others},{'#' * (last - 1)}0" if grouped else "0"
    digits = format_decimal(abs(value), f"{whole}.{'0' * decimals}".rstrip("."), language.locale)
    return (language.numbers["minus"] if value < 0 else language.numbers["plus"] * signed) + prefix + digits


def small_number(value: float) -> str:
    """Write a number with one decimal, or below 0.1 with as many as its first significant digit needs."""
    decimals = 1
    while 0 < abs(value) < 0.95 / 10**decimals:
        decimals += 1
    return number(value, decimals)
