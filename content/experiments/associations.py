"""Jobs along each space's gender direction, and association tests with their permutation p-values."""

from itertools import combinations
from typing import Any

import numpy as np

from flatwords.experiments import ExperimentContext, rounded

from .helpers.gender import Comparison, Gendered, read_gendered
from .helpers.histogram import histogram_rows
from .maths.agreement import rank_correlation
from .maths.bias import association, association_test

EDGES = np.linspace(-2, 2, 41)


def run(context: ExperimentContext, *, ends: int = 7, fewest: int = 5) -> dict[str, Any]:
    """`ends` jobs are shown from each end. A test is not run if a space has under `fewest` words of a list."""
    spaces, leans = {}, {}
    lean_rows, test_rows, histograms = [], [], []
    for name in context.declared.spaces:
        space = read_gendered(context, name)
        along = space.units @ space.direction
        jobs = leans[name] = {job: float(along[space.row(job)]) for job in space.found(space.listed.jobs)}
        ranked = sorted(jobs, key=jobs.__getitem__, reverse=True)
        known = space.pair_rows(space.listed.known)
        shown = {
            "known": [space.words[row] for row in sorted(known.ravel(), key=lambda row: -along[row])],
            "jobs": list(dict.fromkeys(ranked[:ends] + ranked[-ends:])),
        }
        average = rounded(along.mean())
        lean_rows += [
            {
                "space": space.title,
                "words": kind,
                "word": word,
                "lean": rounded(along[space.row(word)]),
                "average": average,
            }
            for kind, words in shown.items()
            for word in words
        ]
        tests = {}
        for title, comparison in space.listed.tests.items():
            tests[title], shuffled = _test(space, comparison, fewest)
            test_rows.append({"test": title, "space": space.title, **tests[title]})
            if len(shuffled):
                shared = {
                    key: test_rows[-1][key]
                    for key in ("test", "space", "effect", "sizes", "exact", "splits", "reached")
                }
                histograms += histogram_rows(shuffled, EDGES, "shuffled", **shared)
        spaces[name] = {
            "title": space.title,
            "jobs": len(jobs),
            "pairs": len(space.pair_rows(space.listed.defining)),
            "she": ranked[:3],
            "he": ranked[:-4:-1],
            "spread": rounded(np.std(list(jobs.values()))),
            "known_right": bool((along[known[:, 0]] > along[known[:, 1]]).all()),
            "tests": tests,
        }
    return {
        "listed_jobs": len(space.listed.jobs),
        "fewest": fewest,
        "spaces": spaces,
        "correlations": {f"{a}_{b}": _correlation(leans[a], leans[b]) for a, b in combinations(leans, 2)},
        "leans": lean_rows,
        "tests": sorted(test_rows, key=lambda row: list(space.listed.tests).index(row["test"])),
        "histograms": histograms,
    }


def _correlation(first: dict[str, float], second: dict[str, float]) -> float:
    both = np.array([(lean, second[job]) for job, lean in first.items() if job in second])
    return rounded(rank_correlation(*both.T))


def _test(space: Gendered, comparison: Comparison, fewest: int) -> tuple[dict[str, Any], np.ndarray]:
    lists = [space.list_rows(name) for name in (*comparison.targets, *comparison.attributes)]
    sizes = [len(rows) for rows in lists]
    if min(sizes) < fewest:
        return {"sizes": sizes, "effect": None, "p": None}, np.empty(0)
    first, second, *attributes = (space.units[rows] for rows in lists)
    test = association_test(association(first, *attributes), association(second, *attributes))
    return {
        "sizes": sizes,
        "effect": rounded(test.effect),
        "p": rounded(test.p, 6),
        "exact": test.exact,
        "splits": len(test.shuffled),
        "reached": round(test.p * len(test.shuffled)),
    }, test.shuffled
