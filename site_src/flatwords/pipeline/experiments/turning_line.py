"""A made-up cloud with two numbers a point, and its shadow on a line at every angle."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field
from sklearn.decomposition import PCA

from flatwords.experiments import ExperimentContext, rounded

STEP_DEGREES = 5


def run(
    context: ExperimentContext,
    *,
    points: Annotated[int, Field(ge=3, le=200)] = 28,
    tilt: float = 30,
    seed: int = 0,
) -> dict[str, Any]:
    """Scatter so many `points` along a line at `tilt` degrees."""
    level = np.random.default_rng(seed).uniform(-1, 1, (points, 2)) * [1, 0.4]
    cloud, _ = shadows(level - level.mean(axis=0), -tilt)
    cloud /= np.linalg.norm(cloud, axis=1).max()
    views = {angle: shadows(cloud, angle) for angle in range(0, 180, STEP_DEGREES)}
    return {
        "points": points,
        "pca_share": rounded(PCA(1).fit(cloud).explained_variance_ratio_[0]),
        "views": [
            {"angle": angle, "share": rounded(share), "turned": rounded(turned, 3)}
            for angle, (turned, share) in views.items()
        ],
    }


def shadows(points: np.ndarray, degrees: float) -> tuple[np.ndarray, float]:
    """Turn centred (n, 2) points so that a line at this angle lies along the first axis.

    Returns them, with the share of their variance that their shadows on the line keep.
    """
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = points @ np.array([[cosine, -sine], [sine, cosine]])
    return turned, float(turned[:, 0].var() / points.var(axis=0).sum())
