from dataclasses import replace

import pandas as pd
import pytest

from flatwords.errors import FlatwordsError
from flatwords.io.catalogue import Source
from flatwords.io.copies import by_row_numbers, list_copy
from flatwords.io.read import open_rows, read_source
from flatwords.io.selection import select_words
from flatwords.io.settled_roles import describe_roles
from flatwords.io.wordlist import WordList, read_word_list
from support.vector_files import save

TEXTS = [f"Room {number} was, I think, rather nice" for number in range(8)]
SURVEY = pd.DataFrame({"What you liked": TEXTS, "Year": 2024, "Team": ["Sales", "Design"] * 4})
CSV = SURVEY.to_csv(index=False)


def texts_at(path, encoding=None):
    return Source(path.name, path.name, path.name, path=path, model="any/model", encoding=encoding), [path]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        "Our survey,,\n,,\n" + CSV,
        "# Exported on Monday\n# By Ana\n" + CSV,
        "What you liked, Year, Team\n" + "".join(f'"{a}", {b}, {c}\n' for a, b, c in SURVEY.to_numpy()),
    ],
)
def test_a_survey_under_headings_of_its_own(tmp_path, content):
    found = read_source(*texts_at(save(tmp_path, "t.csv", content)))
    assert (found.to_embed, found.groups) == (TEXTS, list(SURVEY["Team"]))


@pytest.mark.parametrize("form", ["{}", "```text\n{}\n```\n"])
def test_one_text_a_line(tmp_path, form):
    assert read_source(*texts_at(save(tmp_path, "t.txt", form.format("\n".join(TEXTS))))).to_embed == TEXTS


def test_lines_that_spaced_commas_cut_evenly_get_a_question(tmp_path):
    typed = "Opinion, Reach me at\n" + "".join(f"Room {at} was nice, {at}@example.org\n" for at in range(8))
    source, files = texts_at(save(tmp_path, "t.csv", typed))
    with pytest.raises(FlatwordsError, match=r'--column text=1 for "Room 7 was nice".*\.txt'):
        read_source(source, files)
    for name in ("1", "Opinion"):
        found = read_source(replace(source, columns=(("text", name),)), files)
        assert found.to_embed == [f"Room {at} was nice" for at in range(8)]


@pytest.mark.parametrize("form, texts", [('"{}"', TEXTS), ("{}", [*TEXTS[:4], "Fine", "Fine, thanks"])])
def test_quoted_or_uneven_commas_are_punctuation(tmp_path, form, texts):
    path = save(tmp_path, "t.csv", "\n".join(map(form.format, texts)))
    assert read_source(*texts_at(path)).to_embed == texts


def test_groups_that_differ_only_in_spelling_are_pointed_out(tmp_path):
    with open_rows(*texts_at(save(tmp_path, "t.csv", CSV.replace("Sales", "SALES.", 1)))) as rows:
        assert 'separate groups: "SALES." and "Sales".' in describe_roles(rows)[-1]


def test_a_folders_encoding_is_named_and_the_authors_is_kept_for_builds(tmp_path):
    save(tmp_path, "a.txt", "Plain words")
    save(tmp_path, "b.txt", "Kočka a kráva běží přes řeku".encode("iso8859-2"))
    with open_rows(*texts_at(tmp_path, "iso8859-2")) as rows:
        assert (rows.to_embed[1], rows.encoding) == ("Kočka a kráva běží přes řeku", "iso8859-2")
        assert [note.partition(",")[0] for note in rows.notes] == ["b.txt: Read as iso8859-2"]


def test_a_lists_copy_notices_rows_that_have_moved_and_holds_none_of_their_text(tmp_path):
    chosen = WordList(("row 2", "row 5"), ("a", "b"))
    found = select_words(*texts_at(save(tmp_path, "t.txt", "\n".join(TEXTS))), chosen)
    copy = list_copy(by_row_numbers(chosen, found))
    listed = read_word_list(save(tmp_path, "words.csv", copy))
    assert (listed.words, listed.groups, listed.notes) == (("row 2", "row 5"), ("a", "b"), ())
    assert b"Room" not in copy

    def picked(texts):
        return select_words(*texts_at(save(tmp_path, "t.txt", "\n".join(texts))), listed).labels

    assert picked([TEXTS[0], "Reworded", *TEXTS[2:], "Added"]) == ["Reworded", TEXTS[4]]
    with pytest.raises(FlatwordsError, match="calls row 2 is now row 1"):
        picked(TEXTS[1:])


def test_an_odd_remark_beside_the_answers_is_no_header(tmp_path):
    content = "".join(f'"{text}",{"see me" * (row == 4)}\n' for row, text in enumerate(["Answer?", *TEXTS]))
    source, files = texts_at(save(tmp_path, "t.csv", content))
    assert read_source(replace(source, columns=(("text", "1"),)), files).to_embed == TEXTS
