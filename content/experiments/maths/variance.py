"""The principal directions of some vectors, and how their spread is shared among them."""

import numpy as np


def variance_shares(vectors: np.ndarray) -> np.ndarray:
    """Return each principal component's share of the variance, largest first. They sum to 1."""
    variances = np.linalg.eigvalsh(np.cov(vectors, rowvar=False))[::-1].clip(0)
    return variances / variances.sum()


def principal_directions(vectors: np.ndarray) -> np.ndarray:
    """Return as rows the directions along which the vectors reach furthest, in order.

    Nothing is subtracted here. For centred vectors these are the principal components.
    """
    _, directions = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return np.ascontiguousarray(directions.T[::-1], dtype=np.float32)


def without_directions(vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Remove from each row its part along some orthonormal directions, given as rows."""
    return vectors - (vectors @ directions.T) @ directions
