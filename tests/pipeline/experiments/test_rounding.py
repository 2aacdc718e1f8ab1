from types import SimpleNamespace

import numpy as np

from flatwords.io.simlex import analogy_questions
from flatwords.pipeline.experiments import rounding
from support.contexts import made_up_context


def test_fewer_bits_agree_less_and_the_published_row_is_the_explorers():
    words = sorted({word for question in analogy_questions()["family"] for word in question})
    selection = SimpleNamespace(words=words, matrix=np.random.default_rng(0).normal(size=(len(words), 30)))
    context = made_up_context({"one": None}, declared={"words": ["all"]}, select=lambda *_: selection)
    result = rounding.run(context, bits=[1])
    coarse, fine = result["rows"]
    assert fine["questions"] == len(analogy_questions()["family"])
    assert fine["analogies"] > 0.95 > 0.6 > coarse["analogies"]
    assert result["published"]["one"].items() >= fine.items()

    centred = rounding.run(context, bits=[1], centre=["one"])["rows"][0]
    selection.matrix += 5
    assert rounding.run(context, bits=[1], centre=["one"])["rows"][0]["analogies"] == centred["analogies"]
    assert rounding.run(context, bits=[1])["rows"][0]["analogies"] != centred["analogies"]
