"""How numbers are written for readers, in prose, charts, tables and maps alike.

Halves round away from zero. Python's own formats round the binary value instead, which turns 0.645 into
64% or 65% depending on how it was scaled. templates/js/core/numbers.js does the same for numbers that are
worked out in the browser, and tests/cases/numbers.json holds the two together.
"""

import math

_TOLERANCE = 1e-9
"""In units of the last digit shown. Arithmetic can leave a half this far short, as in 10 - 9.55."""


def rounded(value: float, decimals: int) -> float:
    """Round to `decimals` places, halves away from zero. Never returns minus zero."""
    steps = math.floor(abs(value) * 10**decimals + 0.5 + _TOLERANCE)
    return float((-steps if value < 0 else steps) / 10**decimals)


def number(value: float, decimals: int = 2, *, signed: bool = False, grouped: bool = True) -> str:
    """Write a number with a true minus sign. `signed` adds a plus, and `grouped` separates thousands."""
    return f"{rounded(value, decimals):{'+' * signed}{',' * grouped}.{decimals}f}".replace("-", "−")


def percent(value: float, decimals: int = 0, *, signed: bool = False, grouped: bool = True) -> str:
    """Write a share, where 1 is the whole, as a percentage."""
    return number(100 * value, decimals, signed=signed, grouped=grouped) + "%"


def small_number(value: float) -> str:
    """Write a number with one decimal, or below 0.1 with as many as its first significant digit needs."""
    decimals = 1
    while 0 < abs(value) < 0.95 / 10**decimals:
        decimals += 1
    return number(value, decimals)
