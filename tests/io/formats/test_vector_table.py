import gzip
import io
import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from flatwords.errors import FlatwordsError
from flatwords.io.tables import reader
from support import vector_files as files
from support.vector_files import MATRIX, WORDS, assert_holds, read, read_vectors, save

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
    "in a code fence": f"```\n{NAMED.to_csv(index=False)}```",
    "above a total": pd.concat([WIDE, WIDE.sum().to_frame("Total").T]).to_csv(),
    "lists": WHOLE.to_csv(),
    "lists between tabs": WHOLE.to_csv(sep="\t"),
    "arrays over several lines": WHOLE.assign(
        embedding=["[" + files.numbers(row, "\n ") + "]" for row in MATRIX]
    ).to_csv(),
    "R's write.table": WIDE.add_prefix("V").to_csv(index_label=False, sep=" ", quoting=2),
    "words as columns": WIDE.T.to_csv(),
    "words as columns, with no index": WIDE.T.to_csv(index=False),
    "lists beside a score": WHOLE.assign(score=0.5).to_csv(),
    "lists beside token ids and a layout": WHOLE.rename(columns={"embedding": "ada"})
    .assign(tokens=[[101, 7, 9, 8, 102]] * 5, umap_1=0.5, umap_2=1.5)
    .to_csv(),
    "a tab, then spaces": "".join(
        f"{w}\t{files.numbers(row)}\n" for w, row in zip(WORDS, MATRIX, strict=True)
    ),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_as_people_save_it(tmp_path, form):
    vectors = read(tmp_path, "v.csv", TABLES[form])
    assert_holds(vectors)
    assert (vectors.labels, vectors.groups, vectors.rows) == (None, None, 5)


PRINTED = {
    "NumPy 2's scalars": lambda row: str(list(row)),
    "an array": lambda row: repr(row),
    "an array of one row": lambda row: str(row[None]),
    "a tuple": lambda row: str(tuple(row.tolist())),
    "PyTorch": lambda row: f"tensor({row.tolist()}, device='cuda:0', grad_fn=<SelectBackward0>)",
    "PyTorch's scalars": lambda row: (
        "[" + ", ".join(f"tensor({x}, device='cuda:0')" for x in row.tolist()) + "]"
    ),
    "TensorFlow": lambda row: f"tf.Tensor([{files.numbers(row)}], shape=(4,), dtype=float32)",
    "PostgreSQL": lambda row: "{" + files.numbers(row, ",") + "}",
    "R": lambda row: f"c({files.numbers(row, ', ')})",
}


@pytest.mark.parametrize("heading", ["embedding", "ada_002"])
@pytest.mark.parametrize("form", PRINTED)
def test_the_embedding_however_it_was_printed(tmp_path, form, heading):
    table = pd.DataFrame(
        {"text": WORDS, "n_tokens": range(5), "score": 0.5, heading: map(PRINTED[form], MATRIX)}
    )
    vectors = read(tmp_path, "v.csv", table.to_csv(index=False))
    assert vectors.words == WORDS
    np.testing.assert_allclose(vectors.matrix, MATRIX, rtol=1e-6)


def test_a_large_table_is_read_in_chunks_whatever_its_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "CHUNK_CHARACTERS", 100)
    assert_holds(read(tmp_path, "v.csv", b"\xef\xbb\xbf" + files.wide_csv()))
    words = ["кошка", "собака", "дерево", "река", "стол"]
    assert_holds(read(tmp_path, "v.csv", files.wide_csv(words).decode().encode("cp1251")), words)


def test_an_overlong_line_is_refused_without_being_held(tmp_path):
    path = save(tmp_path, "v.csv.gz", gzip.compress(b"word,a,b\n" + b"1," * 20_000_000, 1))
    tracemalloc.start()
    with pytest.raises(FlatwordsError, match="line 2: the line is over 2 MB"):
        read_vectors(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6


SAVERS = {
    "v.csv": lambda table, path: table.to_csv(path, index=False),
    "v.tsv": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "v.xlsx": lambda table, path: table.to_excel(path, index=False),
    "v.parquet": lambda table, path: table.to_parquet(path),
    "v.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True, double_precision=15),
    "lines.json": lambda table, path: table.to_json(path, orient="records", lines=True, double_precision=15),
    "records.json": lambda table, path: table.to_json(path, orient="records", double_precision=15),
    "columns.json": lambda table, path: table.to_json(path, double_precision=15),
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
    vectors = read_vectors(tmp_path / name, keep=lambda word: word != "row 5")
    assert_holds(vectors, ROW_NAMES[:4], MATRIX[:4])
    assert vectors.labels == [titles[0], "Hat with a brim", *titles[2:4]]
    assert vectors.groups == GROUPS[:4]


def test_a_word_may_repeat_where_there_is_an_id(tmp_path):
    vectors = read(tmp_path, "v.csv", "id,word,x,y\nriver,bank,1.5,2\nmoney,bank,3,4.5\n")
    assert (vectors.words, vectors.labels) == (ROW_NAMES[:2], ["bank", "bank"])


def test_a_lone_quotation_mark_in_a_tsv_is_a_word(tmp_path):
    vectors = read(tmp_path, "v.tsv", '"\t0.5\t1\nthe\t1.5\t2\n6"\t2.5\t3\n"a\tb"\t3.5\t4\n')
    assert vectors.words == ['"', "the", '6"', "a\tb"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,a,b\ncat,0.5\ndog,1.5,2\nemu,1.5,2\n", 'line 2: the row for "cat" is too short'),
        ("word,a,b\ncat,1.5,2\n\nhi, there,1.5,2\nemu,1.5,2\n", "line 4: the row is too long"),
        ("word,a,b\ncat,1.5,2\ndog,n/a,2\nemu,1.5,2\n", 'line 3: .* has "n/a"'),
        ('text,v\na,"[0.1 0.2 0.3 ... 0.4]"\n', "line 2: .* was cut short.*tolist"),
        ('text,a,b\nx,"[1, 2]","[3, 4]"\n', "(?s)vector=a .*vector=b "),
        ("word,group\ncat,animal\n", "holds no vectors"),
    ],
)
def test_a_faulty_table_gets_its_cause_named(tmp_path, content, cause):
    with pytest.raises(FlatwordsError, match=cause):
        read(tmp_path, "v.csv", content)


@pytest.mark.parametrize("rows_after", [0, 3, 400_000])
def test_a_quotation_mark_that_is_never_closed_is_named_with_its_row(tmp_path, rows_after):
    content = "word,a,b\n" + "cat,1.5,2\n" * 70 + '"dog,1.5,2\n' + "emu,1.5,2.25\n" * rows_after
    with pytest.raises(FlatwordsError, match=" 72: a cell opens with a quotation mark that is never closed"):
        read(tmp_path, "v.csv", content)


@pytest.mark.parametrize(("row", "cause"), [([1.0], "too short"), ([1.0, None], "NaN")])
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
        ("l.csv", pd.Series(WORDS).to_csv(index=False)),
        ("l.npy", files.npy(np.array(WORDS))),
        ("l.npy", files.npy(np.array([word.encode() for word in WORDS]))),
        ("l.txt", "\n".join(str(word.encode()) for word in WORDS)),
        ("l.txt", "\n".join(WORDS).encode("utf-16")),
        ("l.parquet", files.parquet_of(name=WORDS)),
    ],
    ids=range(16),
)
def test_labels_as_people_save_them(tmp_path, name, labels):
    assert_holds(read(tmp_path, "v.npy", files.npy(), labels, name))


def test_a_blank_label_keeps_the_rest_in_step(tmp_path):
    vectors = read(tmp_path, "v.npy", files.npy(), "\n".join(["", *WORDS[1:]]) + "\n")
    assert_holds(vectors, ROW_NAMES)
    assert vectors.labels == ["row 1", *WORDS[1:]]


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


@pytest.mark.parametrize("name", ["l.txt", "l.csv", "l.tsv"])
@pytest.mark.parametrize("every", [1, 2])
def test_one_label_a_line_keeps_its_punctuation(tmp_path, name, every):
    labels = [f"Red shoe, size {size}" if size % every == 0 else f"Hat; no. {size}" for size in range(5)]
    assert_holds(read(tmp_path, "v.npy", files.npy(), "\n".join(labels), name), labels)


@pytest.mark.parametrize("name", SAVERS)
def test_every_row_is_kept_however_often_its_text_repeats_and_empty_ones_are_counted(tmp_path, name):
    texts = ["Too expensive", "...", "Too expensive", "", "Fine"]
    table = pd.DataFrame({"text": [*texts, "None yet"], "embedding": [*MATRIX.tolist(), None]})
    SAVERS[name](table, tmp_path / name)
    vectors = read_vectors(tmp_path / name)
    assert_holds(vectors, ROW_NAMES)
    assert vectors.labels == [*texts[:3], "row 4", "Fine"]
    assert (vectors.rows, vectors.skipped, vectors.collection) == (6, {"no vector": 1}, True)


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "labels"),
    [
        ("v.npz", npz(names=WORDS, vectors=MATRIX), None),
        ("v.npz", npz(X=MATRIX, words=np.array([word.encode() for word in WORDS]), dims=4), None),
        ("v.npz", npz(arr_0=MATRIX), "\n".join(WORDS)),
        ("v.json", json.dumps(dict(zip(WORDS, MATRIX.tolist(), strict=True))), None),
        ("tensors.bytes", MATRIX.tobytes(), "\n".join(WORDS)),
        ("tensors.bytes", MATRIX.tobytes(), "Wd\tN\n" + "".join(f"{word}\t12\n" for word in WORDS)),
        ("v.txt", files.word2vec_text().decode().encode("utf-16"), None),
        ("v.txt", files.glove().decode().encode("utf-16"), None),
        ("v.txt", WIDE.add_prefix("V").to_csv(index_label=False, sep=" ", quoting=2), None),
        ("v.txt", WIDE.to_csv(header=False, sep=" ", quoting=2), None),
        ("v.txt", NAMED.to_csv(index=False), None),
    ],
    ids=range(11),
)
def test_other_ways_to_save_names_and_vectors(tmp_path, name, content, labels):
    assert_holds(read(tmp_path, name, content, labels))


@pytest.mark.parametrize("name", ["v.txt", "v.csv"])
@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("header", ["", "d0,d1,d2,d3", "d0 d1 d2 d3", "Saved on Monday"])
@pytest.mark.parametrize("form", ["%.18e", "%d"])
def test_savetxt_gives_the_right_size(tmp_path, name, delimiter, header, form):
    matrix = MATRIX if form != "%d" else (MATRIX * 50).round()
    np.savetxt(tmp_path / name, matrix, form, delimiter, header=header)
    assert_holds(read_vectors(tmp_path / name), ROW_NAMES, matrix)


def test_packed_bits_are_refused_with_the_line_that_unpacks_them_and_quantised_numbers_are_read(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(60, 128))
    packed = np.packbits(matrix > 0, axis=1)
    for name, content in [
        ("v.npy", files.npy(packed)),
        ("v.npy", files.npy((packed - 128).astype(np.int8))),
        ("v.parquet", files.parquet_of(embedding=packed.tolist())),
        ("v.csv", files.list_csv([f"text {row}" for row in range(60)], packed)),
    ]:
        with pytest.raises(FlatwordsError, match=r"packed eight to a byte.*unpackbits"):
            read(tmp_path, name, content)
    lowest, highest = matrix.min(axis=0), matrix.max(axis=0)
    quantised = ((matrix - lowest) / (highest - lowest) * 255 - 128).astype(np.int8)
    assert (read(tmp_path, "v.npy", files.npy(quantised)).matrix == quantised).all()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.index", b"IxF2\x04\0\0\0\x05" + bytes(7) + MATRIX.tobytes(), "(?s)FAISS index.*reconstruct_n"),
        ("v.npz", npz(names=np.array(WORDS, object), vectors=MATRIX), r"pickle.*numpy.array\(names, str\)"),
        ("v.bytes", MATRIX.tobytes(), "needs a label file"),
        (
            "v.jsonl",
            '{"word": "a", "vector": [1, 2]}\n{"word": "b", \n',
            "line 2: this is not one JSON object",
        ),
    ],
    ids=range(4),
)
def test_what_cannot_be_read_gets_its_way_out(tmp_path, name, content, cause):
    with pytest.raises(FlatwordsError, match=cause):
        read(tmp_path, name, content)


TEXTS = st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(' ,;"\n|\t'), max_size=20)
SIZES = st.floats(2**-10, 2**6, width=32)


@pytest.mark.parametrize("name", [name for name in SAVERS if name != "v.xlsx"])
@given(
    texts=st.lists(TEXTS.map("a{}z".format), min_size=5, max_size=5),
    matrix=arrays(np.float32, (5, 4), elements=SIZES | SIZES.map(lambda number: -number)),
    lists=st.booleans(),
)
def test_what_pandas_writes_comes_back(tmp_path_factory, name, texts, matrix, lists):
    table = pd.DataFrame({"id": range(5), "text": texts, "group": list("aabbb")})
    numbers = pd.DataFrame(matrix.astype(float)).add_prefix("d")
    table = table.assign(embedding=matrix.tolist()) if lists else table.join(numbers)
    SAVERS[name](table, path := tmp_path_factory.getbasetemp() / name)
    vectors = read_vectors(path)
    assert_holds(vectors, ROW_NAMES, matrix)
    assert (vectors.labels, vectors.groups) == ([" ".join(text.split()) for text in texts], list("aabbb"))


def test_a_last_row_for_the_word_total_is_data(tmp_path):
    words = [*WORDS[:-1], "total"]
    assert read(tmp_path, "v.csv", WIDE.set_axis(words).to_csv()).words == words


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("```\na\nb\nc\nd\ne\n```\n", "a b c d e"),
        ("a\nb\nc\nd\n```\n", "a b c d ```"),
        ("a\nb\n0\nnan\n1.5\n", "a b 0 nan 1.5"),
    ],
)
def test_labels_that_look_like_a_fence_or_like_numbers_under_a_header(tmp_path, text, labels):
    np.save(tmp_path / "v.npy", MATRIX)
    save(tmp_path, "v.labels.txt", text)
    assert read_vectors(tmp_path / "v.npy").words == labels.split()


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_very_short_table_from_r(tmp_path, count):
    rows = ['"cat" 0.1 0.2\n', '"dog" 0.3 0.4\n', '"emu" 0.5 0.6\n'][:count]
    vectors = read(tmp_path, "v.txt", '"V1" "V2"\n' + "".join(rows))
    assert_holds(vectors, ["cat", "dog", "emu"][:count], [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]][:count])


def test_a_total_is_found_however_many_chunks_stand_above_it(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "CHUNK_CHARACTERS", 100)
    assert_holds(read(tmp_path, "v.csv", TABLES["above a total"]))


def test_a_cover_sheet_is_passed_over(tmp_path):
    with pd.ExcelWriter(tmp_path / "v.xlsx") as book:
        pd.DataFrame(["Exported on Monday"]).to_excel(book, sheet_name="Notes")
        NAMED.to_excel(book, sheet_name="Data", index=False)
    assert read_vectors(tmp_path / "v.xlsx").words == WORDS


def test_a_number_beside_the_vectors_of_a_json_object_is_named(tmp_path):
    content = json.dumps({**dict(zip(WORDS, MATRIX.tolist(), strict=True)), "dims": 4})
    with pytest.raises(FlatwordsError, match='row 6: the row for "dims" is too short'):
        read(tmp_path, "v.json", content)


@pytest.mark.parametrize(("name", "labels"), [("v.xls", None), ("v.npy", "a")])
def test_an_old_workbook_is_told_how_to_be_saved(tmp_path, name, labels):
    with pytest.raises(FlatwordsError, match=r"\.xls files cannot be read. Save it as"):
        read(tmp_path, name, files.npy(), labels, "labels.xls")
