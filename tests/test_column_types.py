import numpy as np
import pytest

from flatwords.column_types import MOST_BINS, typed_column


@pytest.mark.parametrize(
    ("cells", "kind", "bins", "codes"),
    [
        (["b", "a", "", "a"], "category", ["a", "b"], [1, 0, -1, 0]),
        (["2019", "2021", "n/a"], "date", ["2019", "2020", "2021"], [0, 2, -1]),
        (["1", "3", "3.0"], "number", ["1", "2", "3"], [0, 2, 2]),
        (["7", "7"], "number", ["7"], [0, 0]),
        (["1,000", "999"], "number", ["999", "1,000"], [1, 0]),
        (["01234", "20095"], "category", ["01234", "20095"], [0, 1]),
        (["2020-01-31", "2020-02-01T10:00"], "date", ["2020-01-31", "2020-02-01"], [0, 1]),
        (["31.12.2020", "28.02.2021"], "date", ["2020-12", "2021-01", "2021-02"], [0, 2]),
        (["12/31/2017", "1/1/2022"], "date", [str(year) for year in range(2017, 2023)], [0, 5]),
        (["01/02/2020", "03/04/2020"], "category", ["01/02/2020", "03/04/2020"], [0, 1]),
        (["2020-13-01"], "category", ["2020-13-01"], [0]),
        (["", " "], "text", [], [-1, -1]),
        ([f"title {row}" for row in range(30)], "text", [], [-1] * 30),
    ],
)
def test_hand_worked_columns(cells, kind, bins, codes):
    column = typed_column(cells)
    assert (column.kind, column.bins, column.codes) == (kind, bins, codes)


def test_a_long_tail_gets_growing_bins():
    column = typed_column(["0", "1", "3", "4", "12", "900"])
    assert [column.bins[code] for code in column.codes] == [
        "0",
        "1",
        "2 to 4",
        "2 to 4",
        "10 to 19",
        "500 to 999",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_every_number_lies_in_the_bin_that_names_it(seed):
    random = np.random.default_rng(seed)
    values = (random.lognormal(0, 3, 50) if seed % 2 else random.normal(size=50)) * 10.0 ** random.integers(
        -2, 6
    )
    values = values.round(seed % 5)
    column = typed_column([str(value) for value in values])
    assert 0 < len(column.bins) <= MOST_BINS
    for value, code in zip(values, column.codes, strict=True):
        ends = [float(end.replace(",", "").replace("−", "-")) for end in column.bins[code].split(" to ")]
        assert ends[0] <= value <= ends[-1]
