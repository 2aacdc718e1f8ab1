"""Files that are often saved under the name of a vector file, and what to do about each."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.terminal import pasteable

IMPOSTORS = [
    (
        rb"(?i)\s*<(!doctype html|html[^>\n]*>(?! +-?\d)|\?xml )",
        "is a web page (HTML), not vectors: a download saved the page that was meant to lead to them. "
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
        rb'(?s)[\s\[]*\{\s*".*?[^\\]"\s*:\s*\[',  # A label file may be JSON too, but maps to no lists.
        "is JSON that holds lists. Save vectors as CSV or Parquet, with a column of labels and one of lists.",
    ),
    (rb"(?s).{257}ustar(\x0000|  \x00)", "is a tar archive. Unpack it and name the vector file inside."),
    (
        rb"\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!\x1a|\x1f\x8b|PK\x03\x04",
        "is packed twice, or in a way other than gz, bz2 or zip. Unpack it first.",
    ),
]


def refuse_impostor(path: Path, start: bytes) -> None:
    """Raise if the first bytes of a file show that it is something other than vectors."""
    start = start.removeprefix(BOM_UTF8)
    if not start.strip():
        raise FlatwordsError(f"{path} is empty. Download or export it again.")
    for pattern, explanation in IMPOSTORS:
        if re.match(pattern, start):
            raise FlatwordsError(f"{path}, line 1: this {explanation.format(path=pasteable(str(path)))}")
