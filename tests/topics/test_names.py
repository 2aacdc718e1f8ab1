import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.topics.names import name_by_phrases, name_by_words
from flatwords.topics.phrases import token_runs
from flatwords.topics.renames import apply_renames


def named(*groups, blocked=frozenset()):
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    level = [{"name": "", "phrases": [], "parent": None} for _ in groups]
    texts = [text for group in groups for text in group]
    name_by_phrases([level], [labels], texts, np.ones(len(texts)), np.eye(len(groups))[labels], blocked)
    return level


RATES = ["What is the exchange rate?", "Is the exchange rate fair?", "The exchange rate is bad"]
PINS = ["What is my PIN?", "The PIN is blocked", "Is the PIN secret?"]


def test_a_function_word_can_name_a_topic_only_as_an_acronym():
    def first_name(*texts):
        return named(list(texts), RATES + PINS)[0]["name"]

    assert first_name("Is the US Open on?", "What is the US Open?") == "US Open"
    assert first_name("Let us open it", "Can you let us open that?") == "open"
    assert "US" not in named(["LET US OPEN IT", "CAN US OPEN"], [text.upper() for text in PINS])[0]["name"]


def test_function_words_name_only_a_vocabularys_topic_that_is_made_of_them():
    words = ["the", "river", "lake", "pond", "but", "and", "also", "then", "so", "hence"]
    level = [{"name": "", "phrases": [], "parent": None} for _ in range(2)]
    name_by_words([level], [[np.arange(4), np.arange(4, 10)]], words, frozenset())
    assert [topic["name"] for topic in level] == ["river, lake, pond", "but, and, also"]


def test_names_are_whole_phrases_in_their_usual_spelling():
    assert [topic["name"] for topic in named(RATES, PINS)] == ["exchange rate", "PIN"]


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        (
            ["我的信用卡丢了", "信用卡在哪里", "申请信用卡"],
            ["今天汇率", "汇率太差", "查汇率"],
            ["信用卡", "汇率"],
        ),
        (["मेरा कार्ड कहाँ", "कार्ड खो गया"], ["बिजली नहीं", "महंगी बिजली"], ["कार्ड", "बिजली"]),
        (["где моя карта", "карта и я"], ["курс и я", "где курс"], ["карта", "курс"]),
        (
            ["Die Miete ist hoch", "Die Miete ist da"],
            ["Der Zug war voll", "Der Zug war weg"],
            ["Miete", "Zug"],
        ),
    ],
)
def test_names_in_other_scripts_and_languages(one, other, names):
    assert [topic["name"] for topic in named(one, other)] == names


def test_blocked_words_reach_no_phrase_even_in_compounds():
    rude = ["darn-awful queue", "Darn-awful, the queue", "DARN queue", "darn's", "darn's darn queue"]
    assert named(rude, PINS, blocked={"Darn"})[0]["phrases"] == ["queue"]
    assert named(["信用卡丢", "办信用卡"], PINS, blocked={"信用"})[0]["name"] != "信用卡"
    assert "exchange rate" not in named(RATES, PINS, blocked={"exchange rate"})[0]["phrases"]


def test_addresses_tags_and_numbers_are_no_part_of_phrases():
    text = "Mail jo@example.org or see https://example.org/a <b>top-up</b> 25 times, 3D"
    assert token_runs([text]) == [[["Mail"], ["or", "see"], ["top-up"], ["times"], ["3D"]]]


def test_topics_with_the_same_texts_get_no_names():
    assert [topic["name"] for topic in named(RATES, RATES)] == ["", ""]


@given(st.lists(st.lists(st.text("ab cé卡्-'1", max_size=12), min_size=2, max_size=5), min_size=2, max_size=4))
def test_names_are_distinct_and_come_from_their_own_texts(groups):
    level = named(*groups)
    names = [topic["name"] for topic in level if topic["name"]]
    assert len(set(names)) == len(names)
    for topic, group in zip(level, groups, strict=True):
        assert all(word in " ".join(group) for phrase in topic["phrases"] for word in phrase.split())


def topics_of(*phrase_lists):
    return {"levels": [[{"name": ", ".join(phrases[:2]), "phrases": phrases} for phrases in phrase_lists]]}


def test_a_rename_follows_its_topic_when_the_wording_shifts():
    topics = topics_of(["delivery", "date", "arrive"], ["refund", "merchant"])
    renamed = apply_renames(topics, {"arrive, delivery": "Post", "refund, merchant": "Refunds"})
    assert renamed.names == [["Post", "Refunds"]]
    assert (renamed.followed, renamed.unfit) == ({"arrive, delivery": "delivery, date"}, {})


def test_a_rename_is_reported_when_its_topic_has_split_been_absorbed_or_gone():
    topics = topics_of(
        ["fee", "cash", "charged"], ["fee", "transfer", "charged"], ["phone", "passcode", "app"]
    )
    renamed = apply_renames(topics, {"fee, charged": "Fees", "passcode, app": "Login", "cheque": "Cheques"})
    assert renamed.names == [["fee, cash", "fee, transfer", "phone, passcode"]]
    assert renamed.unfit == {
        "fee, charged": ["fee, transfer", "fee, cash"],
        "passcode, app": ["phone, passcode"],
        "cheque": [],
    }
