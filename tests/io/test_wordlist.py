import csv
import subprocess
import sys
import unicodedata
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flatwords.errors import FlatwordsError
from flatwords.io.wordlist import read_word_list
from flatwords.resources import resource

WORDS = ("cat", "dog", "ice cream", "café")
GROUPS = ("pets", "pets", "food", "food")
TABLE = "word,group\ncat,pets\ndog,pets\nice cream,food\ncafé,food\n"
BODY = TABLE.partition("\n")[2]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def write_and_read(content, name="words.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_word_list(folder / name)

    return write_and_read


GROUPED = {
    "clean": TABLE,
    **{f"separator {separator!r}": TABLE.replace(",", separator) for separator in "\t;|，"},
    "declared separator": "sep=~\n" + TABLE.replace(",", "~"),
    "colons": BODY.replace(",", ": "),
    "dashes": BODY.replace(",", " - "),
    "aligned": TABLE.replace(",", "     "),
    "spaces under a header": TABLE.replace(",", " "),
    "no header": BODY,
    "title": "Our words, spring term\n\n" + TABLE,
    "padded title": "Words,\n,\n" + TABLE,
    "title with a comma above semicolons": "Words, all of them\n" + TABLE.replace(",", ";"),
    "title and no header": "Year 4 words\n\n" + BODY,
    "empty rows and stray spaces": TABLE.replace("\n", " \n,\n\n\u200b").replace(",", " ,\u00a0"),
    "quoted": '"word","group"\n"cat","pets"\n"dog", "pets"\n"ice\ncream","food"\n"café" ,"food"'.replace(
        "ice\n", "ice "
    ),
    "line break in a cell": TABLE.replace("ice cream", '"ice\ncream"'),
    "other headings": "Term:;Category (optional)\n" + BODY.replace(",", ";"),
    "German headings": "Wort;Gruppe\n" + BODY.replace(",", ";"),
    "only one known heading": "Word,Sort of thing\n" + BODY,
    "group first": "group,word\npets,cat\npets,dog\nfood,ice cream\nfood,café",
    "group first and no header": "pets,cat\npets,dog\nfood,ice cream\nfood,café",
    "index from pandas": ",word,group\n0,cat,pets\n1,dog,pets\n2,ice cream,food\n3,café,food",
    "index and no header": "1,cat,pets\n2,dog,pets\n3,ice cream,food\n4,café,food",
    "header repeated": TABLE.replace("ice", "word,group\nice"),
    "group spelt two ways": TABLE.replace("dog,pets", "dog,Pets."),
    "Markdown table": "```\n| word | group |\n|---|---|\n" + BODY.replace(",", " | ") + "```\n",
    "headings": "pets:\ncat\ndog\n\nfood:\nice cream\ncafé",
    "Markdown headings": "## pets\n- cat\n- dog\n\n## food\n- ice cream\n- café",
    "a line a group": "pets: cat, dog\nfood: ice cream, café\n",
    "a cell a group": 'group,words\npets,"cat, dog"\nfood,"ice cream, café"',
    "details above the header": "Name,Ms Lee\nClass:,4B\n\n" + TABLE,
    "longer headings": "english_word,word class\n" + BODY,
    "unknown headings": "Sana,Ryhmä\n" + BODY,
    "bare colons": TABLE.replace(",", ":"),
    "CRLF": TABLE.replace("\n", "\r\n"),
    "CR": TABLE.replace("\n", "\r"),
    **{encoding: TABLE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
}
PLAIN = {
    "clean": "cat\ndog\nice cream\ncafé",
    "double spaced": "\n cat\n\ndog\t\n\nice  cream\n\ncafé\n\n",
    "one line": "cat, dog, ice cream, café\n",
    "trailing commas": '"cat",\n"dog",\n"ice cream",\n"café"',
    "wrapped": "cat, dog, ice cream,\ncafé",
    "bullets": "• cat\n• dog\n• ice cream\n• café",
    "numbered": "1. cat\n2. dog\n3) ice cream\n4. café",
    "comment": "# Words for Monday\ncat\ndog\nice cream\ncafé",
    "title": "Spelling list\n\ncat\ndog\nice cream\ncafé",
    "title not set apart": "Words for Monday\ncat\ndog\nice cream\ncafé",
    "title of two lines": "Oak School\nSpring term\n\ncat\ndog\nice cream\ncafé",
    "Python": "['cat', 'dog',\n 'ice cream', 'café']",
    "JSON": '["cat", "dog", "ice cream", "caf\\u00e9"]',
    "counts": "cat\t120\ndog\t98\nice cream\t7\ncafé\t3",
    "counts under a header": "word,count\ncat,2\ndog,2\nice cream,1\ncafé,1",
    "no groups filled in": "word,group\ncat,\ndog,\nice cream,\ncafé,",
}


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize("form", GROUPED)
def test_each_form_of_a_grouped_list_reads_as_the_clean_one(read, form, name):
    found = read(GROUPED[form], name)
    assert (found.words, found.groups) == (WORDS, GROUPS)


@pytest.mark.parametrize("form", PLAIN)
def test_each_form_of_a_plain_list_reads_as_the_clean_one(read, form):
    found = read(PLAIN[form])
    assert (found.words, found.groups) == (WORDS, None)


@pytest.mark.parametrize(
    "words",
    [
        ["word", "title", "group", "cat"],
        ["title", "word", "cat"],
        ["null", "nan", "true", "007", "NA", "1e5", "1.50"],
        ["1", "2", "3"],
        ["<img src=x onerror=alert(1)>", "{{7*7}}", "=1+1", "#tag", "constructor"],
        ['"', "cat", "dog", '"open', "don't"],
        ["cat", ",", "dog", ";", "1,000", "Washington, D.C.", "bird", "fish", "cow"],
        ["New York", "Paris", "Rome", "Oslo"],
        ["United States of America", "France", "Spain", "Italy"],
        ["polar bear", "brown bear", "black bear"],
        ["猫", "кошка", "बिल्ली", "قطة", "😀", "cafe\u0301", "−3", "ÉÀ×"],
        ["Apple", "apple"],
    ],
)
def test_one_word_a_line_loses_nothing(read, words):
    assert read("\n".join(words)).words == tuple(words)


def test_spaces_separate_the_words_of_a_single_line(read):
    assert read("cat dog bird").words == ("cat", "dog", "bird")


def test_a_lone_column_has_a_heading_only_in_a_table_and_says_so(read):
    found = read("Word\ncat\ndog\n", "words.csv")
    assert found.words == ("cat", "dog")
    assert "Line 1" in found.notes[0]
    assert read("Animals\n\nword\ncat\ndog\n", "words.csv").words == ("cat", "dog")
    assert read("cat\nword\ndog\n", "words.csv").words == ("cat", "word", "dog")


def test_a_first_entry_that_looks_like_a_header_is_kept(read):
    assert read("word,noun\ncat,noun\nrun,verb\n", "w.csv").words == ("word", "cat", "run")
    assert read("cat,type\nname,type\nrun,verb\n", "w.csv").words == ("cat", "name", "run")


@pytest.mark.parametrize(
    "text",
    [
        "Pets,Food\ncat,ice cream\ndog,café\n,rice\n",
        "Pets,cat,dog\nFood,ice cream,café,rice\n",
        "Pets\ncat\ndog\n\nFood\nice cream\ncafé\nrice\n",
        "Pets:,Food:\ncat,ice cream\ndog,café\n,rice\n",
        "word,topic\ncat,Pets\ndog,\n\nice cream,Food\ncafé,\nrice,\n",
        "Pets,cat\n,dog\nFood,ice cream\n,café\n,rice\n",
        "cat Pets\ndog Pets\nice cream Food\ncafé Food\nrice Food\n",
    ],
)
def test_a_column_a_row_or_a_block_for_each_group(read, text):
    found = read(text, "w.csv")
    assert found.words == (*WORDS, "rice")
    assert found.groups == ("Pets", "Pets", "Food", "Food", "Food")


@pytest.mark.parametrize(
    "rows",
    [
        [["Our words"], ["Pets", "Food"], ["Cat", "Rice"], ["Dog", "Soup"]],
        [["Our words"], ["Pets"], ["Cat"], ["Dog"], ["Food"], ["Rice"], ["Soup"]],
    ],
)
def test_bold_type_tells_groups_from_capitalised_words(tmp_path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for row in book.active:
        for cell in row:
            cell.font = openpyxl.styles.Font(bold=cell.value in ("Our words", "Pets", "Food"))
    book.save(tmp_path / "words.xlsx")
    found = read_word_list(tmp_path / "words.xlsx")
    assert (found.words, found.groups) == (("Cat", "Dog", "Rice", "Soup"), ("Pets", "Pets", "Food", "Food"))


def test_columns_whose_headings_look_like_their_words_get_a_note(read):
    found = read("Pets,Food,Sky\nCat,Rice,Sun\nDog,Soup,Moon\n", "w.csv")
    assert (len(found.words), found.groups) == (9, None)
    assert "end each name with a colon" in found.notes[0]
    assert read("Pets:,Food:,Sky:\nCat,Rice,Sun\n", "w.csv").groups == ("Pets", "Food", "Sky")


def test_few_words_need_have_a_group(read):
    assert read("cat,pets\ndog,pets\na\nb\nc\nd\ne\n").groups == ("pets", "pets", "", "", "", "", "")


def test_numbers_can_be_words_and_groups(read):
    assert read("007,odd\n42,even\n8,even\n9,odd\n").words == ("007", "42", "8", "9")
    assert read("cat,0\ndog,0\nrice,1\nsoup,1\n").groups == ("0", "0", "1", "1")


def test_repeats_are_reported_and_the_first_counts(read):
    found = read("word,group\ncafé,a\ndog,\ncafe\u0301,b\n,c\n")
    assert (found.words, found.groups, found.repeated) == (("café", "dog"), ("a", ""), ("café",))
    assert found.notes == ("No word stands on line 5.",)


def test_a_workbook_with_a_title_merged_groups_and_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("second")
    for row in [[], [None, "Our words"], [None, "Group", "Word"], [None, "odd", True], [None, None, 7]]:
        sheet.append(row)
    sheet.append([None, None, "null"])
    sheet["C5"].number_format = "000"
    sheet["Z900000"].number_format = "0.0"
    sheet.merge_cells("B2:C2")
    sheet.merge_cells("B4:B5")
    book.save(tmp_path / "words.xlsx")
    found = read_word_list(tmp_path / "words.xlsx")
    assert (found.words, found.groups) == (("true", "007", "null"), ("odd", "odd", ""))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("\n \n", "w.txt", "holds no words"),
        ("word,group\n", "w.csv", "holds no words"),
        (b"\x89PNG\0\0\0", "w.txt", "Save it as UTF-8"),
        ("cat" + " -0.25" * 50, "w.txt", "holds vectors"),
        ("cat", "w.xlsx", "not an Excel workbook"),
        ("cat", "w.docx", "Save it as .txt"),
        ("<!DOCTYPE html><p>Sign in", "w.csv", "web page"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, content, name, cause):
    with pytest.raises(FlatwordsError, match=f"{name}.*{cause}"):
        read(content, name)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("猫 狗 苹果 香蕉 北京 学校 老师 电脑", "gbk"), ("кошка собака дом река стол окно лес небо", "cp1251")],
)
def test_a_list_in_excels_code_page_is_read_and_its_encoding_named(read, words, encoding):
    found = read("\r\n".join(words.split()).encode(encoding), "words.csv")
    assert found.words == tuple(words.split())
    assert words.split()[0] in found.notes[0] and "--encoding" in found.notes[0]


def test_the_author_can_name_the_encoding_and_the_columns(tmp_path):
    (path := tmp_path / "w.csv").write_bytes(
        "English,Český,Sort\ncat,kočka,a\ndog,pes,a\ncow,kráva,b".encode("iso8859-2")
    )
    with pytest.raises(FlatwordsError, match=r"(?s)word=English +cat.*word=.*kočka"):
        read_word_list(path, encoding="iso8859-2")
    found = read_word_list(path, [("word", "český"), ("group", "3")], "iso8859-2")
    assert (found.words, found.groups) == (("kočka", "pes", "kráva"), ("a", "a", "b"))


@pytest.mark.parametrize("header", ["", "who,what\n"])
def test_addresses_are_neither_words_nor_groups(read, header):
    found = read(
        header + "".join(f"p{at % 2}@example.org,{word}\n" for at, word in enumerate(WORDS)), "w.csv"
    )
    assert header or (found.words, found.groups) == (WORDS, None)
    assert "@" not in str((found.words, found.groups))


def test_the_limit(read, monkeypatch):
    monkeypatch.setattr("flatwords.io.wordlist.MAX_WORDS", 2000)
    words = "\n".join(f"w{number}" for number in range(2000))
    assert len(read(words).words) == 2000
    with pytest.raises(FlatwordsError, match=r"2,001 words.*at most 2,000"):
        read(words + "\nmore")


CELLS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)


@given(
    words=st.lists(CELLS, min_size=1, max_size=12, unique_by=lambda word: unicodedata.normalize("NFC", word)),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_spreadsheet_writes_comes_back(tmp_path_factory, words, separator, encoding):
    path = tmp_path_factory.getbasetemp() / "round.csv"
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows([("word", "group"), *((word, "g") for word in words)])
    assert read_word_list(path).words == tuple(words)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*',;\t\n\n\n" :#-[]1|\u200b', "word", "group", "Big cat", "dog"]), max_size=14)
)
def test_any_text_gives_words_or_a_message(read, pieces):
    with suppress(FlatwordsError):
        found = read("".join(pieces), "fuzz.csv")
        assert all(found.words)
        assert found.groups is None or len(found.groups) == len(found.words)


def test_a_text_list_loads_no_heavy_library():
    script = (
        "import sys, pathlib; from flatwords.io.wordlist import read_word_list; "
        "import flatwords.io.pinned, flatwords.cli.train; read_word_list(pathlib.Path(sys.argv[1])); "
        "print({'numpy', 'pandas', 'openpyxl', 'gensim'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, resource("content/words/everyday.csv")]
    assert subprocess.check_output(command, text=True, cwd=resource("site_src")).strip() == "set()"
