"""What a chapter can say about maps, as in `maps.everyday.word2vec.tsne.kept_10`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from statistics import fmean
from typing import Any

from flatwords.errors import FlatwordsError, suggestion
from flatwords.figures.map.facets import without_seed
from flatwords.figures.map.points import labels_of
from flatwords.pipeline.view import Results
from flatwords.records import Map, Points, split_neighbours
from flatwords.site.topic_facts import share_facts, topic_facts


@dataclass(frozen=True)
class Ranking:
    """Which reducers lead on a score."""

    leaders: list[str]
    """The best reducer, with every other that it fails to beat by more than the spread between seeds."""
    titles: list[str]
    value: float
    tie: bool


class Maps:
    """Some maps, narrowed by naming a space or a reducer. Unless told otherwise, those of fewest dimensions."""

    def __init__(self, maps: Sequence[Map], results: Results) -> None:
        self._all_dims, self._results = maps, results
        fewest = min(one.layout["dims"] for one in maps)
        self._maps = [one for one in maps if one.layout["dims"] == fewest]

    def __getitem__(self, name: str) -> Any:
        """Return a score as the mean over the seeds, or the maps of a named space or reducer."""
        points = self._maps[0].points
        if name in points["chance"]:
            values = self._by_seed(name)
            return fmean(values) if values else None
        named = {
            str(value).replace("_", "-"): {facet: value}
            for one in self._all_dims
            for facet, value in one.facets.items()
            if isinstance(value, str)
        }
        if found := named.get(str(name).replace("_", "-")):
            return self.where(**found)
        attributes = [name for name in dir(self) if not name.startswith("_")]
        if name in attributes:  # Jinja's filters look an `attribute` up as an item.
            return getattr(self, name)
        known = [*named, *points["chance"], *attributes]
        raise FlatwordsError(f'These maps have no "{name}". {suggestion(str(name), known)}')

    def where(self, **facets: Any) -> "Maps":
        """Keep the maps whose facets have these values, each given alone or as a list."""
        wanted = {
            facet: value if isinstance(value, list | tuple) else [value] for facet, value in facets.items()
        }
        kept = [
            one for one in self._all_dims if all(one.facets.get(facet) in wanted[facet] for facet in wanted)
        ]
        if not kept:
            raise FlatwordsError(f"None of these maps has {facets}.")
        return Maps(kept, self._results)

    def each(self, facet: str) -> list["Maps"]:
        """Split the maps by the values of a facet."""
        values = dict.fromkeys(one.facets[facet] for one in self._all_dims if facet in one.facets)
        return [self.where(**{facet: value}) for value in values]

    @property
    def points(self) -> Points:
        """The plotted rows, as they are in the full space."""
        return self._only("set of words", ("space",))[0].points

    @property
    def count(self) -> int:
        """The number of plotted rows."""
        return len(self.points["words"])

    @property
    def chance(self) -> Mapping[str, Any]:
        """Each score of a map whose points are placed at random."""
        return self.points["chance"]

    @property
    def full(self) -> Mapping[str, Any]:
        """Each score of the full space itself."""
        return self.points["full"]

    @property
    def space_title(self) -> str:
        """The space's title."""
        return self._only("space", ("space",))[0].space_title

    @property
    def title(self) -> str:
        """The reducer's title."""
        return self._only("reducer", ("reducer",))[0].layout["title"]

    @property
    def facets(self) -> Mapping[str, Any]:
        """The first seed's space, reducer, dimensions, seed and swept settings."""
        return self._runs()[0].facets

    @property
    def layout(self) -> Mapping[str, Any]:
        """The first seed's layout."""
        return self._runs()[0].layout

    @property
    def params(self) -> Mapping[str, Any]:
        """The reducer's settings, defaults included."""
        return self.layout["params"]

    @property
    def runs(self) -> int:
        """The number of seeds over which a score is the mean."""
        return len(self._runs())

    @property
    def failure(self) -> str | None:
        """Why the first seed gave no map, or None if it gave one."""
        return self.layout["failure"]

    @property
    def topics(self) -> dict[str, Any] | None:
        """The topics, with what the first seed's map does to them. None unless report.toml asks for topics."""
        run = self._runs()[0]
        return run.topics and topic_facts(run, run.topics)

    def shares(self, result: Mapping[str, Any]) -> list[dict[str, Any]]:
        """For each column in a result of the `topic-shares` experiment, its findings and the rows of its chart."""
        run = self._only("space", ("space",))[0]
        records = result[str(run.facets["space"])]
        return [share_facts(run, record) for record in records] if run.topics else []

    def spread(self, score: str) -> float:
        """The best seed's score less the worst's."""
        values = self._by_seed(score) or [0.0]
        return max(values) - min(values)

    def beats(self, other: "Maps", score: str = "kept") -> bool:
        """Whether this map leads the other by more than the spread between the seeds of either."""
        if self[score] is None or other[score] is None:
            return False
        lead = _direction(score) * (self[score] - other[score])
        return lead > max(self.spread(score), other.spread(score))

    def winner(self, score: str = "kept") -> Ranking:
        """Rank the reducers by a score, with ties as `beats` defines them."""
        scored = [one for one in self.each("reducer") if one[score] is not None]
        if not scored:
            raise FlatwordsError(f"No map has a {score} score, so none can win.")
        scored.sort(key=lambda one: -_direction(score) * one[score])
        leaders = [one for one in scored if not scored[0].beats(one, score)]
        names = [str(one.facets["reducer"]) for one in leaders]
        return Ranking(names, [one.title for one in leaders], scored[0][score], len(leaders) > 1)

    def word(self, word: str) -> dict[str, Any]:
        """One word's neighbours on the first seed's map."""
        run = self._runs()[0]
        names = run.points["words"]
        if word not in names or run.layout["failure"]:
            raise FlatwordsError(
                f'"{word}" is not on this map. {run.layout["failure"] or suggestion(word, names)}'
            )
        return _word_facts(run, names.index(word))

    def words(self) -> list[dict[str, Any]]:
        """Every word's neighbours on the first seed's map."""
        run = self._runs()[0]
        return [_word_facts(run, row) for row in range(len(run.layout["kept"]))]

    def least_kept(self, count: int) -> list[dict[str, Any]]:
        """The neighbours of the words that keep fewest on the first seed's map, worst first."""
        return self._extremes(nsmallest, count)

    def most_kept(self, count: int) -> list[dict[str, Any]]:
        """The neighbours of the words that keep most on the first seed's map, best first."""
        return self._extremes(nlargest, count)

    def rows(self) -> list[dict[str, Any]]:
        """A row per map with its seeds pooled: its facets as titles, its settings, and each mean score."""
        return [
            pooled._row_start() | {score: pooled[score] for score in pooled.chance}
            for pooled in self._pooled()
        ]

    def score_rows(self, titles: Mapping[str, str]) -> list[dict[str, Any]]:
        """A row per map and named score, with the lowest and highest seed, chance, and the full space's own."""
        return [
            pooled._row_start()
            | {"score": title, "value": fmean(values), "low": min(values), "high": max(values)}
            | {"chance": pooled.chance[score], "full": pooled.full[score]}
            for score, title in titles.items()
            for pooled in self._pooled()
            if (values := pooled._by_seed(score))
        ]

    def grid_rows(self) -> list[dict[str, Any]]:
        """A row for every setting that was tried."""
        return [
            pooled._row_start()
            | {"kept_10": None, "failure": None, "chosen": tried["params"].items() <= pooled.params.items()}
            | tried
            for pooled in self._pooled()
            for tried in pooled.layout.get("grid", [])
        ]

    def shepard_rows(self) -> list[dict[str, Any]]:
        """A row per map and sampled pair of words: its distance in the full space, and on the map."""
        return [
            pooled._titles() | {"full": full, "map": drawn}
            for pooled in self._pooled()
            for full, drawn in pooled.layout.get("shepard", [])
        ]

    def _extremes(self, pick: Callable[..., list[int]], count: int) -> list[dict[str, Any]]:
        run = self._runs()[0]
        kept = run.layout["kept"]
        return [_word_facts(run, row) for row in pick(count, range(len(kept)), key=kept.__getitem__)]

    def _pooled(self) -> list["Maps"]:
        runs: dict[tuple[Any, ...], list[Map]] = {}
        for one in self._all_dims:
            runs.setdefault(without_seed(one), []).append(one)
        return [Maps(seeds, self._results) for seeds in runs.values()]

    def _titles(self) -> dict[str, Any]:
        return {
            facet: self._results.facet_title(facet, value)
            if facet == "dims" or isinstance(value, str)
            else value
            for facet, value in self.facets.items()
            if facet != "seed"
        }

    def _row_start(self) -> dict[str, Any]:
        return self._titles() | {"params": self.params, "failure": self.failure, "seeds": len(self._maps)}

    def _runs(self) -> list[Map]:
        return self._only("map", {facet for one in self._maps for facet in one.facets} - {"seed"})

    def _only(self, what: str, facets: Iterable[str]) -> list[Map]:
        for facet in sorted(facets):
            if len(values := dict.fromkeys(str(one.facets.get(facet)) for one in self._maps)) > 1:
                raise FlatwordsError(f"This is more than one {what}. Say which {facet}: {', '.join(values)}.")
        return self._maps

    def _by_seed(self, score: str) -> list[float]:
        if score not in (known := self._maps[0].points["chance"]):
            raise FlatwordsError(f'There is no score "{score}". {suggestion(score, known)}')
        return [value for run in self._runs() if (value := run.layout["scores"].get(score)) is not None]


def _direction(score: str) -> int:
    """Return 1 where a higher score is better, and -1 where a lower one is."""
    return -1 if score.startswith("davies_bouldin") else 1


def _word_facts(run: Map, row: int) -> dict[str, Any]:
    points = run.points
    shown = labels_of(points)
    lists = split_neighbours(points, run.layout, row) | {
        "true": points["neighbours"][row],
        "near": run.layout["nearest"][row],
    }
    return {
        "word": points["words"][row],
        "label": shown[row],
        "group": points["groups"][row] if points["groups"] else "",
        "cosines": points["closeness"][row],
        "score": run.layout["kept"][row],
        **{name: [shown[other] for other in rows] for name, rows in lists.items()},
    }
