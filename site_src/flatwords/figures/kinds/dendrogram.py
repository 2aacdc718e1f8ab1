"""A tree of merges with a cut that the reader moves, over the clusters that the cut leaves."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, model_validator

from flatwords.figures import theme
from flatwords.figures.drawing import Drawing, FigureOptions
from flatwords.figures.markup import render

WIDTH, HEIGHT = 600, 200
TOP, FLOOR = 20, 182
"""Where the last merge and the words stand in the picture."""


class Options(FigureOptions):
    """The options of a `dendrogram` figure, as docs/figures.md gives them."""

    words: list[str] = Field(min_length=2, max_length=500)
    groups: list[str]
    merges: list[tuple[int, int, float]]
    """Two nodes and a height, lowest first. The words are the first nodes, and each merge makes the next."""
    most: int = Field(30, ge=2)
    start: int = Field(2, ge=1)

    @model_validator(mode="after")
    def _is_one_tree(self) -> Self:
        count = len(self.words)
        if len(self.groups) != count or len(set(self.groups)) > len(theme.PALETTE):
            raise ValueError(
                f"give a group for each of the {count} words, and at most {len(theme.PALETTE)} different groups"
            )
        joined = sorted(node for merge in self.merges for node in merge[:2])
        heights = [height for *_, height in self.merges]
        in_order = all(max(merge[:2]) < node for node, merge in enumerate(self.merges, count))
        if (
            joined != list(range(2 * count - 2))
            or not in_order
            or heights != sorted(heights)
            or heights[-1] <= 0
        ):
            raise ValueError(
                f"the merges must join all {count} words into one tree, from the lowest to the highest"
            )
        if self.start > min(self.most, count):
            raise ValueError(
                f"start is {self.start}, but the cut leaves at most {min(self.most, count)} clusters"
            )
        return self


@dataclass(frozen=True)
class Branch:
    """A word, or a cluster of words, in the tree."""

    rows: list[int]
    """Its words, from left to right."""
    y: float
    cuts: range
    """The numbers of clusters at which it is one of them."""


def draw(options: Options, results: Any) -> Drawing:
    """Draw the tree and the clusters of every cut. The script only shows those of the chosen one."""
    count = len(options.words)
    most = min(options.most, count)
    branches = _branches(options)
    slot = WIDTH / count
    left = {row: place * slot for place, row in enumerate(branches[-1].rows)}
    colours = dict(zip(dict.fromkeys(options.groups), theme.PALETTE, strict=False))

    stems = [left[row] + slot / 2 for row in range(count)]
    path = []
    for node, (first, second, _) in enumerate(options.merges, count):
        stems.append((stems[first] + stems[second]) / 2)
        path.append(
            f"M{stems[first]:.1f} {branches[first].y}V{branches[node].y}H{stems[second]:.1f}V{branches[second].y}"
        )

    clusters = []
    for branch in sorted(branches, key=lambda branch: left[branch.rows[0]]):
        if branch.cuts.start <= most:
            groups = [options.groups[row] for row in branch.rows]
            main = max(groups, key=groups.count)
            clusters.append(
                {
                    "cuts": branch.cuts,
                    "x": round(left[branch.rows[0]], 1),
                    "width": round(slot * len(groups), 1),
                    "y": branch.y,
                    "group": main,
                    "mixed": groups.count(main) * 2 <= len(groups),
                    "words": [(options.words[row], options.groups[row]) for row in branch.rows],
                }
            )
    # A cut runs midway between the last merge that it keeps and the first that it undoes.
    levels = [0.0, *(branch.y for branch in reversed(branches))]
    cuts = [round((levels[cut] + levels[cut + 1]) / 2, 2) for cut in range(most)]
    html = render(
        "dendrogram.html",
        size=(WIDTH, HEIGHT),
        floor=FLOOR,
        theme=theme,
        path="".join(path),
        leaves=[(round(x, 1), round(slot, 1), options.groups[row]) for row, x in left.items()],
        colours=colours,
        clusters=clusters,
        cuts=cuts,
        start=options.start,
    )
    data = {"cuts": cuts, "colours": list(colours.items())}
    return Drawing(html, "dendrogram", data, ["captioned.js", "dendrogram.js"], ["dendrogram.css"])


def _branches(options: Options) -> list[Branch]:
    """A branch for every node. Undoing the last k - 1 merges leaves k clusters."""
    count = len(options.words)
    rows = [[row] for row in range(count)]
    heights = [0.0] * count
    first_cut = {}
    for step, (first, second, height) in enumerate(options.merges):
        rows.append(rows[first] + rows[second])
        heights.append(height)
        first_cut[first] = first_cut[second] = count - step
    return [
        Branch(
            rows[node],
            round(FLOOR - (FLOOR - TOP) * height / heights[-1], 2),
            range(first_cut.get(node, 1), min(count, 2 * count - 1 - node) + 1),
        )
        for node, height in enumerate(heights)
    ]
