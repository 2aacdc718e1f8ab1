"""The words that two spaces share, ranked by how much their neighbours differ."""

from typing import Annotated, Any

from pydantic import Field

from flatwords.analysis.changes import neighbour_changes
from flatwords.errors import FlatwordsError
from flatwords.metrics.describe import rounded
from flatwords.pipeline.context import ExperimentContext
from flatwords.pipeline.experiments._labels import distinct_labels
from flatwords.records import FEWEST_WORDS


def run(lab: ExperimentContext, *, listed: Annotated[int, Field(ge=1)] = 500) -> dict[str, Any]:
    """Reads two spaces and one word set. The `listed` most changed words come with both lists of neighbours."""
    spaces = lab.declared.spaces
    if len(spaces) != 2 or len(lab.declared.words) != 1:
        raise FlatwordsError('Name two "spaces" to compare, and one set of "words".')
    first, second = (lab.select(space, lab.declared.words[0]) for space in spaces)
    row_in_second = {word: row for row, word in enumerate(second.words)}
    rows = [row for row, word in enumerate(first.words) if word in row_in_second]
    words = [first.words[row] for row in rows]
    result: dict[str, Any] = {
        "titles": [lab.title(space) for space in spaces],
        "count": len(words),
        "rows": [],
    }
    if len(words) < FEWEST_WORDS:
        return result

    changes = neighbour_changes(first.matrix[rows], second.matrix[[row_in_second[word] for word in words]])
    names = distinct_labels(words, first.labels and [first.labels[row] for row in rows])
    k = changes.first.shape[1]
    return result | {
        "k": k,
        "agreement": rounded(changes.shared.mean() / k),
        "chance": rounded(k / (len(words) - 1), 6),
        "ranking": [[words[row], int(changes.shared[row])] for row in changes.ranking],
        "rows": [
            {
                "label": names[row],
                "shared": int(changes.shared[row]),
                "first": [names[other] for other in changes.first[row]],
                "second": [names[other] for other in changes.second[row]],
                "both": [names[other] for other in changes.first[row] if other in changes.second[row]],
            }
            for row in changes.ranking[:listed]
        ],
    }
