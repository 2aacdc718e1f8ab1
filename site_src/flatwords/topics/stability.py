"""Whether clusters come back when rows are left out (Hennig 2007), and whether they would without any clusters."""

import numpy as np

from flatwords.neighbours import nearest_rows, unit_rows
from flatwords.progress import counted
from flatwords.topics.graph import Sample, membership, neighbour_graph, search_depth
from flatwords.topics.hierarchy import Hierarchy, build_hierarchy

RESAMPLES = 8
KEPT_SHARE = 0.8

CONTROL_ROWS = 2_000
"""Clusters in a smaller control are a little more stable, so this limit makes the test stricter."""
COVARIANCE_ROWS = 4_000
CONTROL_CLUSTERS = 19
"""Beating the best of 19 by luck has a chance of one in twenty."""


def best_overlaps(hierarchy: Hierarchy, kept: np.ndarray, other: Hierarchy) -> np.ndarray:
    """Return each cluster's highest Jaccard overlap with any cluster of a hierarchy of the kept rows."""
    own = membership(hierarchy.communities)[kept]
    table = (own.T @ membership(other.communities)).toarray()
    shared = hierarchy.clusters @ table @ other.clusters.T
    either = np.add.outer(hierarchy.clusters @ table.sum(axis=1), other.sizes) - shared
    return (shared / either).max(axis=1)


def cluster_stability(
    sample: Sample, hierarchy: Hierarchy, resolution: float, random: np.random.Generator
) -> np.ndarray:
    """Return each cluster's mean best overlap over subsamples that are clustered afresh. 1 is perfectly stable."""
    rows = len(sample.vectors)
    overlaps = []
    for _ in counted("Testing topics", range(RESAMPLES)):
        kept = random.permutation(rows) < KEPT_SHARE * rows
        again = build_hierarchy(sample.vectors[kept], neighbour_graph(sample, kept), resolution)
        overlaps.append(best_overlaps(hierarchy, kept, again))
    return np.mean(overlaps, axis=0)


def gaussian_like(vectors: np.ndarray, rows: int, random: np.random.Generator) -> np.ndarray:
    """Draw rows from the one Gaussian that has the vectors' mean and covariance."""
    chosen = vectors[random.permutation(len(vectors))[:COVARIANCE_ROWS]]
    mean = chosen.mean(axis=0)
    return (
        random.standard_normal((rows, len(chosen)), np.float32) @ (chosen - mean) / len(chosen) ** 0.5 + mean
    )


def control_stability(
    vectors: np.ndarray, metric: str, shares: np.ndarray, resolution: float, random: np.random.Generator
) -> np.ndarray:
    """For clusters that hold these shares of the rows, return the best stability of such clusters in noise.

    The noise has the data's covariance, because an elongated cloud splits at the same place every time.
    """
    rows = min(len(vectors), CONTROL_ROWS)
    sizes, stabilities = [], []
    # Few rows give few clusters, and so need more draws.
    for _ in range(int(np.clip(CONTROL_ROWS // rows, 3, 8))):
        noise = gaussian_like(vectors, rows, random)
        noise = unit_rows(noise) if metric == "cosine" else noise
        sample = Sample(noise, nearest_rows(noise, search_depth(rows))[0])
        hierarchy = build_hierarchy(noise, neighbour_graph(sample), resolution)
        sizes.append(hierarchy.sizes)
        stabilities.append(cluster_stability(sample, hierarchy, resolution, random))
    apart = np.abs(np.log(np.divide.outer(shares * rows, np.concatenate(sizes))))
    similar = np.argsort(apart, axis=1, kind="stable")[:, :CONTROL_CLUSTERS]
    return np.concatenate(stabilities)[similar].max(axis=1)
