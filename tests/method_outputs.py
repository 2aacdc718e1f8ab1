"""What each built-in method computes from small fixed inputs, recorded beside its version.

A saved result is recomputed only when its method's version rises, so no output may change unless that does.
test_method_outputs.py holds the code to the record. After raising a version in pipeline/methods.json, run

    python tests/method_outputs.py

which records the new outputs, and refuses any that changed under an unchanged version.
"""

import json
import sys
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr

import flatwords
from flatwords.config.report import load_report
from flatwords.io.simlex import analogy_questions, simlex_pairs
from flatwords.neighbours import make_index
from flatwords.pipeline.experiments.topic_shares import topic_shares
from flatwords.pipeline.methods import method_versions, recorded_versions
from flatwords.pipeline.run import run_jobs
from flatwords.pipeline.status import load_results, pending_jobs
from flatwords.reducers.flatten import choose_setting
from flatwords.reducers.registry import REDUCERS
from flatwords.topics.find import find_topics

RECORD = Path(__file__).parent / "cases" / "method_outputs.json"


@dataclass(frozen=True)
class Case:
    output: Callable
    """Takes the results of a report that has `tables`, and returns what JSON can hold."""
    tables: str = ""
    rests_on: tuple[str, ...] = ()
    """Methods whose new versions recompute this one's results too."""
    tolerance: float = 0.002
    """Enough for another processor to round the third decimal the other way."""


def clusters(rows, seed=0):
    """Four overlapping clusters in eight dimensions. NumPy never changes RandomState's numbers."""
    random = np.random.RandomState(seed)
    return (random.normal(size=(4, 8))[np.arange(rows) % 4] + random.normal(size=(rows, 8))).round(3)


def apart(rows):
    """Four clusters that no processor's rounding could merge."""
    return clusters(rows) + 9 * np.eye(8)[np.arange(rows) % 4]


def write_report(folder, tables):
    questions = [word for question in analogy_questions()["family"][:40] for word in question]
    rated = [word for pair in simlex_pairs()[:70] for word in pair[:2]]
    words = list(
        dict.fromkeys([*(f"w{letter}" for letter in "abcdefghijklmnopqrstuvwx"), *questions, *rated])
    )
    listed, places = words[23::-1], np.random.RandomState(0).randint(0, 9, (24, 2))
    spaces = {"one": clusters(len(words)), "two": clusters(len(words), 1)}
    spaces["repeats"] = spaces["one"][np.arange(len(words)) % 6]
    spaces["apart"] = apart(len(words))
    files = {
        **{
            f"{name}.txt": [
                f"{word} {' '.join(map(str, row))}" for word, row in zip(words, table, strict=True)
            ]
            for name, table in spaces.items()
        },
        "listed.csv": ["word,group", *(f"{word},g{row % 4}" for row, word in enumerate([*listed, "absent"]))],
        "layout.csv": ["word,x,y", *(f"{word},{x},{y}" for word, (x, y) in zip(words, places, strict=False))],
        "blocked.txt": [words[25]],
        "experiments/handed.py": [HANDED],
        "report.toml": [
            'blocked_words = "blocked.txt"',
            *(f'spaces.{name}.source = "{name}.txt"' for name in spaces),
            'words = { listed.file = "listed.csv", top.top = 30, many.top = 60 }',
            *tables,
        ],
    }
    (folder / "content" / "experiments").mkdir(parents=True)
    for name, lines in files.items():
        (folder / "content" / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


HANDED = """
import flatwords.experiments as public


def helpers(matrix):
    units = public.unit_rows(matrix[:12])
    (true, distances), shown = public.nearest_rows(units, 3), public.map_neighbours(units[:, :2], 3)
    groups = public.group_numbers("abacbbacaabc")
    found = [true, distances, shown, public.shared_counts(true, shown), public.group_mates(true, groups)]
    found += [public.pair_cosines(units, public.random_pairs(12, 5)), public.share_kept(true, shown, 2)]
    found += [public.make_index(matrix[:12], "euclidean").vectors[0], public.headline_count(9)]
    return [public.rounded(one) for one in found]


def run(context):
    whole, listed = context.vectors("one"), context.word_list("listed")
    picks = [context.select("one", words) for words in ("listed", "top")]
    return {
        "vectors": [list(whole.words[:30]), whole.matrix[:30, :2].tolist(), whole.matrix.shape],
        "select": [[list(one.words), one.groups and list(one.groups), one.matrix[:, 0].tolist()] for one in picks],
        "word_list": [listed.words, listed.groups],
        "helpers": helpers(whole.matrix),
        "blocked": sorted(context.blocked),
        "maps": [[one.facets, one.points["words"], len(one.layout["coords"])] for one in context.maps("plain")],
    }
"""
PLAIN = 'maps.plain = { spaces = "one", words = "listed", reducers = "pca", publish_vectors = true }'
OTHER_ROWS = """
maps.centred = { spaces = "one", words = "top", reducers = "pca", centre = true }
maps.euclidean = { spaces = "one", words = "top", reducers = "pca", metric = "euclidean" }
"""
OWN = 'maps.own = { spaces = ["one", "repeats"], words = "listed", reducers = "pca", coords = "layout.csv" }'
TAUGHT = 'maps.taught = { spaces = "one", words = "listed", reducers = "drlim", settings.drlim.steps = 10 }'
TOPICS = 'maps.named = { spaces = "apart", words = "many", reducers = "pca", topics = true }'
TUNED = 'maps.tuned = { spaces = "one", words = "many", reducers = "lle", positive = ["wa", "wb"] }'


def only(record, *keys):
    return {key: record.get(key) for key in keys}


def own_maps(results):
    return [one for one in results.maps("own") if one.facets["reducer"] != "pca"]


def points_output(results):
    studies = [results.maps(name)[0].points for name in ("plain", "centred", "euclidean")]
    return [
        only(points, "words", "groups", "dims", "metric", "neighbours", "closeness", "picked")
        for points in studies
    ]


def scores_output(results):
    # Reasons are read as they are saved, in codes, since rewording a message changes no result.
    saved = {one.facets["space"]: results.saved[one.points].value() for one in results.plan.studies["own"]}
    return [
        only(saved[one.facets["space"]], "neighbours", "kmeans", "to_centre", "chance", "full", "unscored")
        | only(one.layout, "scores", "kept", "nearest", "ties", "false_closeness", "sampled")
        | {"shepard": one.layout["shepard"][:10]}
        for one in own_maps(results)
    ]


def tuning_output(results):
    """A real choice, and the rule on made-up scores whose leads and spreads lie on both sides of its limits."""
    tables = np.random.RandomState(0).uniform(size=(60, 4, 5)) * 0.04 + np.arange(4)[:, None] * 0.02
    layout = results.maps("tuned")[0].layout
    return {
        "chosen": layout["params"],
        "signs": np.sign(np.diag((layout["coords"] - np.mean(layout["coords"], axis=0))[:2])).tolist(),
        "rule": [choose_setting(lambda *cell, table=table: table[cell], 4, 5, 0.02) for table in tables],
    }


def topics_output(results):
    """The topics of some words, and those of texts on the same vectors."""
    subjects = ("late card", "cold soup", "rude driver", "lost key")
    texts = [f"The {subjects[row % 4]} on day {row}" for row in range(60)]
    return [results.maps("named")[0].topics, find_topics(make_index(apart(60)), texts)]


def vectors_output(results):
    published = results.vectors("plain", "one")
    return published | {"parts": [list(b64decode(part)[:24]) for part in published["parts"]]}


def coordinates(reducer):
    """The first rows of maps by each metric and in each number of dimensions, in units of the map's own size."""
    # Long training magnifies rounding, so DrLIM stops early. Its default is held by the digest of defaults.
    settings = {"steps": 10} if reducer == "drlim" else {}
    maps = [
        flatwords.project(clusters(40), reducer, dims, metric=metric, **settings)
        for dims, metric in ((2, "cosine"), (3, "euclidean"))
    ]
    return [(coords[:12] / np.abs(coords).max()).round(4).tolist() for coords in maps]


def map_qualities(reducer):
    """For reducers that draw another picture on another processor: measures of the maps of six seeds.

    Each is given in standard deviations between seeds. None uses the scores, which have a version of their own.
    """
    vectors = clusters(120)
    true = np.argsort(cdist(vectors, vectors, "cosine"))[:, 1:11]
    runs = []
    for seed in range(6):
        coords = flatwords.project(vectors, reducer, seed=seed)
        away = cdist(coords, coords)
        shown = np.argsort(away)[:, 1:11]
        kept = [(true[:, :k, None] == shown[:, None, :k]).sum() / k / len(true) for k in (3, 10)]
        correlation = spearmanr(pdist(vectors, "cosine"), pdist(coords)).statistic
        runs.append([*kept, correlation, np.sort(away)[:, 10].mean() / away.mean()])
    measures = (np.mean(runs, axis=0) / SEED_DEVIATIONS[reducer]).round(1)
    return dict(zip(("kept_3", "kept_10", "correlation", "spacing"), measures, strict=True))


SEED_DEVIATIONS = {
    "tsne": (0.018, 0.007, 0.025, 0.008),
    "umap": (0.02, 0.007, 0.025, 0.022),
    "faithful": (0.018, 0.013, 0.015, 0.011),
}


def experiment_case(name, table, tables="", rests_on=()):
    return Case(
        lambda results: results.experiment(name),
        f"{tables}\nexperiments.{name} = {{ {table} }}",
        ("context", *rests_on),
    )


def shares_output():
    topics = {"levels": [[{}] * 3], "finest": [row // 100 for row in range(300)]}
    points = {"groups": None, "details": {"columns": {"Year": [str(1900 + row // 3) for row in range(300)]}}}
    (found,) = topic_shares(points, topics)
    return [found["spans"], {name: np.array(table).tolist() for name, table in found["levels"][0].items()}]


def reducer_case(name):
    if name == "drlim":
        return Case(
            lambda results: [coordinates(name), results.maps("taught")[0].layout["coords"]],
            TAUGHT,
            tolerance=0.01,
        )
    if name in SEED_DEVIATIONS:
        # Another processor in effect draws other seeds. Two means of six differ by 0.6 deviations, so this is 5 sigma.
        return Case(lambda _: map_qualities(name), tolerance=3)
    return Case(lambda _: coordinates(name), tolerance=0.01)


CASES = {
    "points": Case(points_output, PLAIN + OTHER_ROWS),
    "scores": Case(scores_output, OWN, ("points", "own-map")),
    "own-map": Case(lambda results: own_maps(results)[0].layout["coords"], OWN, ("points",)),
    "vectors": Case(vectors_output, PLAIN, ("points",)),
    "tuning": Case(tuning_output, TUNED, ("reducer.lle",)),
    "topics": Case(topics_output, TOPICS, ("points",), tolerance=0.05),
    "placements": Case(
        lambda results: results.maps("named")[0].placements, TOPICS, ("topics", "reducer.pca")
    ),
    **{f"reducer.{name}": reducer_case(name) for name in REDUCERS},
    "context": Case(
        lambda results: results.experiment("handed"),
        PLAIN + '\nexperiments.handed = { spaces = "one", words = ["listed", "top"], maps = "plain" }',
    ),
    "experiment.changes": experiment_case(
        "changes", 'spaces = ["one", "two"], words = "top", settings.listed = 4'
    ),
    "experiment.cluster-members": experiment_case(
        "cluster-members", 'maps = "plain"', PLAIN, ("points", "scores")
    ),
    "experiment.rounding": experiment_case(
        "rounding", 'spaces = "one", words = "many", settings.bits = [2, 4]'
    ),
    # Another SciPy may draw other shuffles, which moves the range of chance by a few rows.
    "experiment.topic-shares": Case(lambda _: shares_output(), tolerance=3),
    "experiment.turning-line": experiment_case("turning-line", "settings.points = 4"),
    "experiment.word-numbers": experiment_case(
        "word-numbers", 'spaces = "one", settings = { words = ["wa", "wb"], pairs = [["wc", "wd"]] }'
    ),
    "experiment.word-tree": experiment_case(
        "word-tree", 'spaces = "one", words = "listed", settings.most = 6'
    ),
}


def compute(names):
    """Return the present versions and output of each of the named methods."""
    tables = dict.fromkeys(line for name in names for line in CASES[name].tables.splitlines())
    with TemporaryDirectory() as folder:
        write_report(Path(folder), tables)
        results = load_results(load_report(Path(folder)), None, remember=False)
        run_jobs(results, pending_jobs(results))
        outputs = {name: json.loads(json.dumps(CASES[name].output(results))) for name in names}
    return {
        name: {"versions": method_versions(name, *CASES[name].rests_on), "output": outputs[name]}
        for name in names
    }


def differences(old, new, tolerance, where="output"):
    """Yield each place where two JSON values differ by more than the tolerance."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from differences(old[key], new[key], tolerance, f"{where}[{key!r}]")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, tolerance, f"{where}[{place}]")
    elif not (abs(old - new) <= tolerance if {type(old), type(new)} <= {int, float} else old == new):
        yield f"{where} was {old!s:.80} and is {new!s:.80}"


def unannounced_changes(recorded, present):
    """Describe each output that has changed while its versions have not."""
    return [
        f'{change}. Saved results would go stale: undo the change, or raise "{name}" in pipeline/methods.json.'
        for name, now in present.items()
        if name in recorded and recorded[name]["versions"] == now["versions"]
        if (change := next(differences(recorded[name]["output"], now["output"], CASES[name].tolerance), None))
    ]


def read_record():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def record(names):
    """Record the outputs whose versions are new. The others keep theirs, so that small changes cannot add up."""
    recorded, present = read_record(), compute(names)
    if changes := unannounced_changes(recorded, present):
        sys.exit("\n".join(changes))
    new = {
        name: now
        for name, now in present.items()
        if recorded.get(name, {}).get("versions") != now["versions"]
    }
    entries = {name: entry for name, entry in sorted((recorded | new).items()) if name in recorded_versions()}
    lines = (
        f"{json.dumps(name)}: {json.dumps(entry, separators=(',', ':'))}" for name, entry in entries.items()
    )
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"Recorded: {', '.join(new) or 'nothing new'}.")


if __name__ == "__main__":
    record(list(CASES))
