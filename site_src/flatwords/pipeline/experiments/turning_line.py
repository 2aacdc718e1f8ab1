"""A made-up cloud with two numbers a point, and its shadow on a line at every angle."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from flatwords.analysis.variance import shadows, variance_shares
from flatwords.metrics.describe import rounded
from flatwords.pipeline.context import ExperimentContext

STEP_DEGREES = 5


def run(
    lab: ExperimentContext,
    *,
    points: Annotated[int, Field(ge=3, le=200)] = 28,
    tilt: float = 30,
    seed: int = 0,
) -> dict[str, Any]:
    level = np.random.default_rng(seed).uniform(-1, 1, (points, 2)) * [1, 0.4]
    cloud, _ = shadows(level - level.mean(axis=0), -tilt)
    cloud /= np.linalg.norm(cloud, axis=1).max()
    views = {angle: shadows(cloud, angle) for angle in range(0, 180, STEP_DEGREES)}
    return {
        "points": points,
        "pca_share": rounded(variance_shares(cloud)[0]),
        "views": [
            {"angle": angle, "share": rounded(share), "turned": rounded(turned, 3)}
            for angle, (turned, share) in views.items()
        ],
    }
