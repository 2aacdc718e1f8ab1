"""How lopsided each space is, and what removing its mean and its top components does."""

from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, Vectors, pair_cosines, random_pairs, rounded, unit_rows
from flatwords.experiments.language import rated_pairs, read_token_table, simlex_pairs

from .helpers.histogram import histogram_rows
from .maths import isotropy
from .maths.agreement import rank_correlation
from .maths.variance import variance_shares

EDGES = np.linspace(-0.6, 1, 65)
SAMPLED_PAIRS = 20_000
SPECTRUM = 50


def run(context: ExperimentContext, *, components: list[int], token_tables: list[str]) -> dict[str, Any]:
    """`components` are the numbers to remove after the mean. `token_tables` are read with all their rows."""
    spaces: dict[str, Any] = {}
    histograms, spectra = [], []
    for space in context.declared.spaces:
        vectors = (
            read_token_table(context.space_files(space)) if space in token_tables else context.vectors(space)
        )
        title = context.title(space)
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
        if space == context.declared.spaces[0]:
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
