import numpy as np
import pytest

from content.experiments import senses
from flatwords.errors import FlatwordsError
from flatwords.resources import resource
from support.contexts import made_up_context

HEADER = "word,sense,kind,sentence\n"


class ToyModel:
    """Reads "sense topic number". The word's vector follows the sense, and any other word's follows the topic."""

    def __init__(self, *files):
        self.random = np.random.default_rng(0)

    def vector(self, word, sentence):
        if sentence == word:
            return np.array([3.0, 1, 0, 0])
        sense, topic, _ = sentence.split()
        return np.eye(4)[int(sense if word == "bank" else topic)] + 0.02 * self.random.normal(size=4)


def test_tricky_sentences_tell_a_sense_from_a_topic(tmp_path, monkeypatch):
    rows = [f"bank,s{sense},plain,{sense} {sense} {number}\n" for sense in (0, 1) for number in range(6)]
    file = tmp_path / "uses.csv"
    file.write_text(HEADER + "".join(rows) + "bank,s0,tricky,0 1 0\nbank,s1,tricky,1 0 0\n")
    monkeypatch.setattr(senses, "ContextualModel", ToyModel)
    declared = {"sources": ["toy"], "files": [file.name]}
    found = senses.run(made_up_context({}, declared=declared, source_files=lambda _: [], file=lambda _: file))
    assert [(row["kind"], row["vector"], row["right"]) for row in found["tally"]] == [
        ("plain", "own", 12),
        ("plain", "bystander", 12),
        ("tricky", "own", 2),
        ("tricky", "bystander", 0),
    ]
    assert found["words"]["bank"]["alone"]["shares"] == pytest.approx([0.75, 0.25], abs=0.02)
    assert found["words"]["bank"]["shuffled"] < 0.6
    assert len(found["maps"][0]["points"]["words"]) == 13


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,sentence\n", "uses.csv:1: the first line"),
        (HEADER + "\nbank,money,plain,Well, the bank shut.\n", "uses.csv:3: .* double quotes"),
        (HEADER + "bank,money,plain,The bank shut.\n" * 3, '"bank" needs exactly two senses'),
    ],
)
def test_a_faulty_list_of_sentences_is_explained(text, message):
    with pytest.raises(FlatwordsError, match=message):
        senses.read_uses(text, "uses.csv")


def test_the_reports_senses_are_balanced_so_that_chance_is_a_half():
    for uses in senses.read_uses(resource("content/texts/senses.csv").read_text("utf-8"), "senses.csv"):
        assert uses.senses[uses.plain].mean() == uses.senses[~uses.plain].mean() == 0.5
        assert len(set(uses.sentences)) == len(uses.sentences)
