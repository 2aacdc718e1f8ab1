"""What a file is, by its first bytes or its name, and what to do about the kinds that cannot be read."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.tables.workbook import WORKBOOK_SUFFIXES
from flatwords.io.unpack import content_ending
from flatwords.terminal import pasteable

NPY, PARQUET = b"\x93NUMPY", b"PAR1\x15"
TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".npz", *WORKBOOK_SUFFIXES}
DOCUMENT_SUFFIXES = {".xls", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pages", ".rtf", ".pdf"}

UNREADABLE = [
    (
        rb"(?i)\s*<(!doctype html|html[^>\n]*>(?! +-?\d)|\?xml )",
        "is a web page (HTML): a download saved the page that was meant to lead to the file. "
        "Open the address in a browser and use its download link.",
    ),
    (
        rb"version https://git-lfs",
        'is a Git LFS pointer, not the file itself. Run "git lfs pull" in its repository.',
    ),
    (
        rb"\x80[\x02-\x05]|c(copy_reg|gensim[\w.]+)\n",
        "is a pickle, such as gensim's save() writes. Opening a pickle can run any code, so Flatwords never "
        "does. If you trust it, export it with:\n"
        '  python -c "import sys, gensim; m = gensim.utils.SaveLoad.load(sys.argv[1]); '
        "getattr(m, 'wv', m).save_word2vec_format('vectors.txt')\" {path}",
    ),
    (
        rb"(?s)I[BHLNRvwx][A-Za-z0-9]{2}..\x00\x00",
        "is a FAISS index, which may hold its vectors only in compressed form. Export them with:\n"
        '  python -c "import sys, faiss, numpy; i = faiss.read_index(sys.argv[1]); '
        "numpy.save('vectors.npy', i.reconstruct_n(0, i.ntotal))\" {path}",
    ),
    (rb"(?s).{257}ustar(\x0000|  \x00)", "is a tar archive. Unpack it and name the vector file inside."),
    (
        rb"\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!\x1a|\x1f\x8b|PK\x03\x04",
        "is packed twice, or in a way other than gz, bz2 or zip. Unpack it first.",
    ),
]


def table_by_name(path: Path) -> bool:
    """Tell whether a file's ending says that it is a table."""
    return content_ending(path) in TABLE_SUFFIXES


def check_file(path: Path) -> None:
    """Refuse a file that is absent, or is a word processor's."""
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        raise FlatwordsError(f"{path}: {path.suffix} files cannot be read. Save it as .txt, .csv or .xlsx.")
    if not path.exists():
        raise FlatwordsError(f"{path} cannot be read: there is no such file. Check the name.")


def refuse_by_signature(path: Path, start: bytes) -> None:
    """Raise if the first bytes of a file show that it is of a kind that cannot be read."""
    start = start.removeprefix(BOM_UTF8)
    if not start.strip():
        raise FlatwordsError(f"{path} is empty. Download or export it again.")
    for pattern, explanation in UNREADABLE:
        if re.match(pattern, start):
            raise FlatwordsError(f"{path}, line 1: this {explanation.format(path=pasteable(str(path)))}")
