"""The plotted words' vectors, rounded for the explorer's sums. docs/explorer.md gives the format."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from flatwords.neighbours import unit_rows
from flatwords.pipeline.quantise import agreement, bits_for, pack, quantise
from flatwords.pipeline.work import Order

FORMAT = 1
PART_BYTES = 100_000
"""A browser unpacks a part in a few milliseconds, and a short list of words needs only some of them."""


def prepare(order: Order) -> Callable[[], dict[str, Any]]:
    def make() -> dict[str, Any]:
        assert order.selection
        units = unit_rows(order.selection.matrix)
        rows, dims = units.shape
        bits = bits_for(rows, dims)
        table = quantise(units, bits)
        part_rows = max(1, PART_BYTES * 8 // (dims * bits))
        return {
            "format": FORMAT,
            "rows": rows,
            "dims": dims,
            "bits": bits,
            "agreement": agreement(units, table.restored()),
            "levels": table.levels.tolist(),
            "centres": table.centres.tolist(),
            "spreads": table.spreads.tolist(),
            "part_rows": part_rows,
            "parts": [
                b64encode(pack(table.codes[first : first + part_rows], bits)).decode()
                for first in range(0, rows, part_rows)
            ],
        }

    return make
