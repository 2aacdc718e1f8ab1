from flatwords.offensive import is_offensive, unsuggested_rows
from support.reports import ROOT


def test_words_and_short_phrases_are_matched_whole_and_in_any_case():
    labels = ["grape", "Rape", "therapist", "date_rape", "Essex", "A court heard the rape case.", "darn"]
    assert unsuggested_rows(labels) == [1, 3]
    assert unsuggested_rows(labels, {"darn"}) == [1, 3, 6]


def test_a_report_with_no_list_of_its_own_is_as_careful_as_ours():
    assert all(map(is_offensive, (ROOT / "content/words/blocked.txt").read_text(encoding="utf-8").split()))


def test_identity_terms_are_not_listed():
    assert unsuggested_rows(["gay", "lesbian", "queer", "jew", "muslim", "black", "disabled"]) == []
