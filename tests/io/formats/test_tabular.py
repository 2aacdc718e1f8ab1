import json

import numpy as np
import pandas as pd
import pytest

from flatwords.errors import FlatwordsError
from flatwords.io.formats import cells
from flatwords.io.read import read_vectors
from support import vector_files as files
from support.vector_files import MATRIX, WORDS, assert_holds, read, save

GROUPS = ["a", "b", "a", "", "b"]
ROW_NAMES = [f"row {row}" for row in range(1, 6)]
WIDE = pd.DataFrame(MATRIX, index=WORDS)
NAMED = WIDE.add_prefix("dim_").rename_axis("Word").reset_index()
WHOLE = pd.DataFrame({"text": WORDS, "n_tokens": range(5), "embedding": MATRIX.tolist()})
TABLES = {
    "words as the index": WIDE.to_csv(),
    "no header": WIDE.to_csv(header=False),
    "row numbers first": NAMED.to_csv(),
    "row numbers and no header": NAMED.to_csv(header=False),
    "word last": NAMED[[*NAMED.columns[1:], "Word"]].to_csv(index=False),
    "other numbers": NAMED.assign(price=1.5, year_2020=7).to_csv(index=False),
    "ids that add nothing": NAMED.assign(id=range(5)).to_csv(index=False),
    "semicolons and decimal commas": NAMED.to_csv(index=False, sep=";", decimal=","),
    "tabs": NAMED.to_csv(index=False, sep="\t"),
    "all quoted": NAMED.to_csv(index=False, quoting=1),
    "R's row names": WIDE.add_prefix("V").to_csv(index_label=False),
    "a title and empty rows": "My vectors,,,,\n,,,,\n" + NAMED.to_csv(index=False) + ",,,,\n\n",
    "trailing separators": NAMED.to_csv(index=False, lineterminator="\n").replace("\n", ",\r\n"),
    "UTF-16": NAMED.to_csv(index=False, sep="\t").encode("utf-16"),
    "lists": WHOLE.to_csv(),
    "lists between tabs": WHOLE.to_csv(sep="\t"),
    "arrays over several lines": WHOLE.assign(
        embedding=["[" + files.numbers(row, "\n ") + "]" for row in MATRIX]
    ).to_csv(),
    "a tab, then spaces": "".join(
        f"{w}\t{files.numbers(row)}\n" for w, row in zip(WORDS, MATRIX, strict=True)
    ),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_as_people_save_it(tmp_path, form):
    vectors = read(tmp_path, "v.csv", TABLES[form])
    assert_holds(vectors)
    assert (vectors.labels, vectors.groups, vectors.rows) == (None, None, 5)


def test_a_large_table_streams_as_utf8(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "SPREADSHEET_BYTES", 10)
    assert_holds(read(tmp_path, "v.csv", b"\xef\xbb\xbf" + files.wide_csv()))
    with pytest.raises(FlatwordsError, match="not in UTF-8"):
        read(tmp_path, "v.csv", files.wide_csv().replace("é".encode(), b"\xe9"))


SAVERS = {
    "v.csv": lambda table, path: table.to_csv(path, index=False),
    "v.tsv": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "v.xlsx": lambda table, path: table.to_excel(path, index=False),
    "v.parquet": lambda table, path: table.to_parquet(path),
}


@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize("name", SAVERS)
def test_products_have_ids_repeating_labels_and_groups(tmp_path, name, lists):
    titles = ['Red shoe, 9"', "Hat\nwith a brim", 'Red shoe, 9"', "long " * 200 + "end", "nan"]
    table = pd.DataFrame({"product_id": [7, 8, 9, 10, 11], "title": titles, "label": GROUPS, "price": 9.99})
    table = (
        table.assign(vector=MATRIX.tolist()) if lists else table.join(pd.DataFrame(MATRIX).add_prefix("e"))
    )
    SAVERS[name](table, tmp_path / name)
    vectors = read_vectors(tmp_path / name, keep=lambda word: word != "11")
    assert_holds(vectors, ["7", "8", "9", "10"], MATRIX[:4])
    assert vectors.labels == [titles[0], "Hat with a brim", *titles[2:4]]
    assert vectors.groups == GROUPS[:4]


def test_a_word_may_repeat_where_there_is_an_id(tmp_path):
    vectors = read(tmp_path, "v.csv", "id,word,x,y\nriver,bank,1.5,2\nmoney,bank,3,4.5\n")
    assert (vectors.words, vectors.labels) == (["river", "money"], ["bank", "bank"])


def test_a_lone_quotation_mark_in_a_tsv_is_a_word(tmp_path):
    vectors = read(tmp_path, "v.tsv", '"\t0.5\t1\nthe\t1.5\t2\n6"\t2.5\t3\n"a\tb"\t3.5\t4\n')
    assert vectors.words == ['"', "the", '6"', "a\tb"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,a,b\ncat,0.5\ndog,1.5,2\nemu,1.5,2\n", 'line 2: the row for "cat" is too short'),
        ("word,a,b\ncat,1.5,2\n\nhi, there,1.5,2\nemu,1.5,2\n", 'line 4: the row for "hi" is too long'),
        ("word,a,b\ncat,1.5,2\ndog,n/a,2\nemu,1.5,2\n", 'line 3: .* has "n/a"'),
        ('text,v\na,"[0.1 0.2 0.3 ... 0.4]"\n', r'line 2: .* has "\.\.\."'),
        ('text,a,b\nx,"[1, 2]","[3, 4]"\n', r"several columns of vectors \(a, b\)"),
        ("word,group\ncat,animal\n", "holds no vectors"),
    ],
)
def test_a_faulty_table_gets_its_cause_named(tmp_path, content, cause):
    with pytest.raises(FlatwordsError, match=cause):
        read(tmp_path, "v.csv", content)


@pytest.mark.parametrize(("row", "cause"), [([1.0], "too short"), (None, "too short"), ([1.0, None], "NaN")])
def test_a_faulty_parquet_row_is_named(tmp_path, row, cause):
    with pytest.raises(FlatwordsError, match=f"row 2: .*{cause}"):
        read(tmp_path, "v.parquet", files.parquet_of(word=["a", "b", "c"], v=[[1.0, 2.0], row, [3.0, 4.0]]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.npy", files.npy()),
        ("v.npy", files.npy(np.asfortranarray(MATRIX.astype(">f8")))),
        ("v.csv", WIDE.to_csv(index=False)),
        (
            "v.tsv",
            WIDE.to_csv(index=False, header=False, sep="\t", lineterminator="\n").replace("\n", "\t\n"),
        ),
        ("v.txt", WIDE.to_csv(index=False, header=False, sep=" ", float_format="%.18e")),
        ("v.parquet", files.parquet_of(v=list(MATRIX))),
    ],
    ids=range(6),
)
def test_bare_numbers_go_by_row_or_by_a_label_file(tmp_path, name, content):
    assert_holds(read(tmp_path, name, content), ROW_NAMES)
    assert_holds(read(tmp_path, name, content, "\n".join(WORDS)))
    for labels in (WORDS[:-1], [*WORDS, "more"]):
        with pytest.raises(
            FlatwordsError, match=f"out of step.* {len(labels)} labels .* 5 rows, so from line"
        ):
            read(tmp_path, name, content, "\n".join(labels), first=1)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("l.txt", "\ufeff" + " \r\n".join(WORDS) + "\r\n\r\n"),
        ("l.txt", "\n\n".join(WORDS)),
        ("l.txt", "\n".join(["label", *WORDS])),
        ("l.txt", "\n".join(f"{word}\t12" for word in WORDS)),
        ("l.tsv", "\n".join(["Wd\tN", *(f"{word}\t12" for word in WORDS)])),
        ("l.tsv", "\n".join(["count;word", *(f"12;{word}" for word in WORDS)])),
        ("l.csv", pd.Series(WORDS, name="word").to_csv()),
        ("l.csv", pd.Series(WORDS).to_csv()),
        ("l.json", json.dumps(WORDS)),
        ("l.json", json.dumps({word: WORDS.index(word) for word in sorted(WORDS)})),
        ("l.npy", files.npy(np.array(WORDS))),
    ],
    ids=range(11),
)
def test_labels_as_people_save_them(tmp_path, name, labels):
    assert_holds(read(tmp_path, "v.npy", files.npy(), labels, name))


def test_a_blank_label_keeps_the_rest_in_step(tmp_path):
    vectors = read(tmp_path, "v.npy", files.npy(), "\n".join(["", *WORDS[1:]]) + "\n")
    assert_holds(vectors, WORDS[1:], MATRIX[1:])
    assert vectors.skipped == {"no word": 1}


def test_the_projectors_pair_is_found_by_its_usual_names(tmp_path):
    save(
        tmp_path, "metadata.tsv", pd.DataFrame({"word": WORDS, "group": GROUPS}).to_csv(sep="\t", index=False)
    )
    vectors = read(tmp_path, "tensors.tsv", WIDE.to_csv(index=False, header=False, sep="\t"))
    assert_holds(vectors)
    assert vectors.groups == GROUPS


def test_a_file_with_words_takes_no_labels(tmp_path):
    with pytest.raises(FlatwordsError, match="names its own rows"):
        read(tmp_path, "v.txt", files.glove(), "\n".join(WORDS))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(files.npy()[:-4], "cut off"), (files.npy(np.ones((2, 3, 4))), r"shape \(2, 3, 4\)")],
)
def test_a_faulty_array_gets_its_cause_named(tmp_path, content, cause):
    with pytest.raises(FlatwordsError, match=cause):
        read(tmp_path, "v.npy", content)
