import json
import random
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest

from flatwords import formatting
from flatwords.figures.columns import Column
from flatwords.site.values import FILTERS

CASES = json.loads((Path(__file__).parent / "cases" / "numbers.json").read_text(encoding="utf-8"))
WRITERS = {"number": formatting.number, "percent": formatting.percent, "smallNumber": formatting.small_number}


@pytest.mark.parametrize("name", CASES)
def test_the_shared_cases(name):
    assert [WRITERS[name](*given) for given, _ in CASES[name]] == [text for _, text in CASES[name]]


def test_rounding_agrees_with_decimal_arithmetic():
    chance = random.Random(0)
    for _ in range(5000):
        exact, decimals = Decimal(chance.randint(-99_999, 99_999)) / 10_000, chance.randint(0, 3)
        expected = exact.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
        assert formatting.rounded(float(exact), decimals) == float(expected)


def test_every_half_reads_alike_in_prose_and_in_figures():
    shares, decimals = Column(column="x", format="percent"), Column(column="x", format=".2f")
    for below in range(100):
        half = (below * 10 + 5) / 1000
        assert FILTERS["percent"](half) == shares.text(half) == f"{below + 1}%"
        assert FILTERS["number"](half) == decimals.text(half) == f"{(below + 1) / 100:.2f}"
