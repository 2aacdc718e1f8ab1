from types import SimpleNamespace

import numpy as np

from flatwords.io.simlex import analogy_questions
from flatwords.pipeline.experiments import rounding
from support.made_up_lab import made_up_lab


def test_fewer_bits_agree_less_and_the_published_row_is_the_explorers():
    words = sorted({word for question in analogy_questions()["family"] for word in question})
    selection = SimpleNamespace(words=words, matrix=np.random.default_rng(0).normal(size=(len(words), 30)))
    lab = made_up_lab({"one": None}, declared={"words": ["all"]}, select=lambda *_: selection)
    result = rounding.run(lab, bits=[1])
    coarse, fine = result["rows"]
    assert fine["questions"] == len(analogy_questions()["family"])
    assert fine["analogies"] > 0.95 > 0.6 > coarse["analogies"]
    assert result["published"]["one"].items() >= fine.items()
