import numpy as np
import pytest
from sklearn.decomposition import PCA

from flatwords.pipeline.experiments import turning_line


@pytest.mark.parametrize("tilt", [30, 60, 140])
def test_the_best_line_is_pcas_and_the_worst_lies_across_it(tilt):
    result = turning_line.run(None, points=200, tilt=tilt)
    across, up = PCA(1).fit(result["views"][0]["turned"]).components_[0]
    angle = np.degrees(np.arctan2(up, across)) % 180
    # A sample's own axis lies a few degrees off the one that it was drawn along.
    assert angle == pytest.approx(tilt, abs=5)
    worst, *_, best = sorted(result["views"], key=lambda view: view["share"])
    assert best["angle"] == pytest.approx(angle, abs=turning_line.STEP_DEGREES / 2)
    assert best["share"] == pytest.approx(result["pca_share"], abs=0.005)
    assert abs(worst["angle"] - best["angle"]) == 90
    assert worst["share"] == pytest.approx(1 - best["share"], abs=0.001)
