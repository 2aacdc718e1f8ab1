import numpy as np
import pytest

from content.experiments.helpers.contextual import ContextualModel, find_word
from flatwords.errors import FlatwordsError
from flatwords.io.sources import find_files, resolve_source
from flatwords.neighbours import unit_rows


def test_a_word_is_found_whole_and_not_as_the_start_of_another():
    tokens = ["[CLS]", "bat", "##ty", "fruit", "##bat", "bat"]
    assert find_word(["bat"], tokens) == [5]
    assert find_word(["bat", "##ty"], tokens) == [1, 2]
    assert find_word(["fruit"], tokens) == []


@pytest.mark.hub
def test_minilm_reads_the_named_word_in_its_sentence(tmp_path, unavailable):
    files = find_files(resolve_source("minilm", tmp_path), None) or unavailable("MiniLM is not in the cache")
    model = ContextualModel(*files)
    loan = "The bank refused my loan."
    asked = [
        ("bank", loan),
        ("bank", "Bank fees on loans rose."),
        ("bank", "We fished from the muddy river bank."),
    ]
    vectors = unit_rows(np.array([model.vector(*one) for one in [*asked, ("refused", loan)]]))
    _, same_sense, other_sense, next_word = vectors @ vectors[0]
    assert 0.99 > same_sense > other_sense > next_word
    with pytest.raises(FlatwordsError, match='finds no "river"'):
        model.vector("river", loan)
