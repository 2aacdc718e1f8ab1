from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from flatwords.metrics import ranks

DISTANCES = st.lists(st.sampled_from([0.0, 1e-30, 0.5, 1.0, 2.0, 1e30]), min_size=1, max_size=40)


def test_rank_bounds_worked_on_paper():
    table = np.array([[5, 1, 5, 9], [4, 3, 2, 1]], dtype=np.float32)
    smaller, no_larger = ranks.rank_bounds(table, np.array([[0, 3], [0, 2]]))
    assert (smaller.tolist(), no_larger.tolist()) == ([[1, 3], [3, 1]], [[3, 4], [4, 2]])
    assert table[0].tolist() == [5, 1, 5, 9]


@given(DISTANCES, st.integers(1, 50))
def test_a_tie_keeps_one_rank_wherever_a_part_ends(distances, part_size):
    tags = np.arange(len(distances), dtype=np.int32) - 20
    with patch.object(ranks, "PART_SIZE", part_size):
        found = np.hstack([np.array(part) for part in ranks.tags_and_ranks(np.array(distances), tags)])
    expected = 2 * rankdata(distances) - len(distances) - 1
    assert sorted(found.T.tolist()) == np.column_stack([tags, expected]).tolist()
