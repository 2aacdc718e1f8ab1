"""A histogram as the rows of a step chart."""

from typing import Any

import numpy as np

from flatwords.experiments import rounded


def histogram_rows(values: np.ndarray, edges: np.ndarray, column: str, **shared: Any) -> list[dict[str, Any]]:
    """Give each bin's middle under `column`, with its `share` of the values. The end bins take any beyond them."""
    shares = np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0] / len(values)
    middles = (edges[1:] + edges[:-1]) / 2
    return [
        {**shared, column: middle, "share": share}
        for middle, share in zip(rounded(middles), rounded(shares), strict=True)
    ]
