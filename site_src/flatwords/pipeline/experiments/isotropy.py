"""How lopsided each space is, and what removing its mean and its top components does."""

from typing import Any

import numpy as np

from flatwords.analysis import isotropy
from flatwords.analysis.agreement import rank_correlation
from flatwords.analysis.variance import variance_shares
from flatwords.io.read import read_token_table
from flatwords.io.simlex import simlex_pairs
from flatwords.io.vectors import Vectors
from flatwords.metrics.describe import rounded
from flatwords.metrics.pairs import pair_cosines, random_pairs, rated_pairs
from flatwords.neighbours import unit_rows
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.experiments._histogram import histogram_rows

EDGES = np.linspace(-0.6, 1, 65)
SAMPLED_PAIRS = 20_000
SPECTRUM = 50


def run(lab: ExperimentContext, *, components: list[int], token_tables: list[str]) -> dict[str, Any]:
    """`components` are the numbers to remove after the mean. `token_tables` are read with all their rows."""
    spaces: dict[str, Any] = {}
    histograms, spectra = [], []
    for space in lab.declared.spaces:
        vectors = read_token_table(lab.space_files(space)) if space in token_tables else lab.vectors(space)
        title = lab.title(space)
        steps, cosines = _measure_steps(vectors, [0, *components])
        shares = variance_shares(vectors.matrix)
        spaces[space] = {
            "title": title,
            "rows": len(vectors.words),
            "dims": len(shares),
            "top_share": rounded(shares[0]),
            "steps": [{"space": title, **step} for step in steps],
        }
        for step, sample in zip(steps[:2], cosines, strict=False):
            histograms += histogram_rows(sample, EDGES, "cosine", space=title, step=step["step"])
        spectra += [
            {"space": title, "direction": place, "share": share, "even": rounded(1 / len(shares), 6)}
            for place, share in enumerate(rounded(shares[:SPECTRUM], 6), 1)
        ]
        if space == lab.declared.spaces[0]:
            noise = unit_rows(
                np.random.default_rng(0).standard_normal(vectors.matrix.shape, dtype=np.float32)
            )
            even = _evenness(noise)
            sample = _sampled_cosines(noise)
            histograms[:0] = histogram_rows(sample, EDGES, "cosine", space="Random arrows", step="Untouched")
    return {
        "spaces": spaces,
        "random": even,
        "histograms": histograms,
        "spectra": spectra,
        "sampled": SAMPLED_PAIRS,
    }


def _measure_steps(vectors: Vectors, counts: list[int]) -> tuple[list[dict[str, Any]], list[np.ndarray]]:
    pairs, ratings = rated_pairs(vectors.words, simlex_pairs())
    steps, cosines = [], []

    def measure(name: str, units: np.ndarray) -> None:
        simlex = rounded(rank_correlation(pair_cosines(units, pairs), ratings)) if len(pairs) > 2 else None
        sample = _sampled_cosines(units)
        cosines.append(sample)
        steps.append(
            {"step": name, **_evenness(units), "positive": rounded((sample > 0).mean()), "simlex": simlex}
        )

    measure("Untouched", unit_rows(vectors.matrix))
    for count, units in zip(counts, isotropy.all_but_the_top(vectors.matrix, counts), strict=True):
        measure(f"Centred, less top {count}" if count else "Centred", units)
    return steps, cosines


def _evenness(units: np.ndarray) -> dict[str, float]:
    return {
        "mean_cosine": rounded(isotropy.mean_cosine(units)),
        "isotropy": rounded(isotropy.isotropy_ratio(units)),
    }


def _sampled_cosines(units: np.ndarray) -> np.ndarray:
    return pair_cosines(units, random_pairs(len(units), SAMPLED_PAIRS))
