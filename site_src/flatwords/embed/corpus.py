"""Reading and tokenising a corpus. Training and experiments share this, so they see the same tokens."""

import hashlib
import re
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import batched
from pathlib import Path

from flatwords.errors import FlatwordsError
from flatwords.io.documents import read_documents
from flatwords.io.encoding import decode_text
from flatwords.io.signatures import DOCUMENT_SUFFIXES

MAX_PARAGRAPH = 10_000
"""gensim silently ignores the rest of a longer paragraph, so a longer one is cut into several."""
MAX_WORD_LENGTH = 50

# Tags such as <unk>, and the possessive that tokenised corpora set apart from its word.
MARKERS = re.compile(r"</?[a-z]+>| 's\b")
HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED_WORD = re.compile(f"[{HAN}]|[\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+")


@dataclass(frozen=True)
class Corpus:
    """A tokenised text, with the name and fingerprint that a pinned model records."""

    name: str
    fingerprint: str
    """SHA-256 of the unpacked documents, joined in the order in which they are read."""
    paragraphs: list[list[str]]
    """Lower-cased words without punctuation, numbers or markers. No context window crosses a paragraph."""

    @property
    def tokens(self) -> int:
        """The number of running words."""
        return sum(map(len, self.paragraphs))


def read_corpus(path: Path, name: str | None = None) -> Corpus:
    """Read a text file, or the text files in a folder or an archive, in the order of their names."""
    if not path.exists():
        raise FlatwordsError(f"{path} does not exist. Give a text file, a folder or an archive of them.")
    if path.suffix.lower() in {*DOCUMENT_SUFFIXES, ".epub", ".xlsx"}:
        raise FlatwordsError(f"{path} is not plain text. Save it as a .txt file, and train on that.")
    checksum = hashlib.sha256()
    paragraphs: list[list[str]] = []
    for document, content in read_documents(path):
        checksum.update(content)
        paragraphs += tokenise(decode_text(content, document)[0])
    if not paragraphs:
        raise FlatwordsError(
            f"{path} holds no words to train on. In a folder or an archive, name the texts with .txt."
        )
    return Corpus(name or path.resolve().name, checksum.hexdigest(), paragraphs)


def tokenise(text: str) -> Iterator[list[str]]:
    """Yield the words of each line that has any."""
    for line in text.split("\n"):
        line = unicodedata.normalize("NFC", line.lower()).replace("’", "'").replace("\u00ad", "")
        line = MARKERS.sub(" ", line).replace("n 't", "n't")
        # Chinese and Japanese have no spaces unless a segmenter has put them in. Failing that,
        # a character or a run of kana stands for a word.
        if line.count(" ") * 10 < len(line) and not line.isascii():
            line = UNSPACED_WORD.sub(r" \g<0> ", line)
        found = (match[0] for match in _word_pattern().finditer(line))
        # Interned, a token costs one pointer however often it occurs.
        words = (sys.intern(word) for word in found if word[0].isalpha() and len(word) <= MAX_WORD_LENGTH)
        yield from map(list, batched(words, MAX_PARAGRAPH, strict=False))


@cache
def _word_pattern() -> re.Pattern[str]:
    # Python's \w leaves out combining marks and joiners, without which Hindi or Persian words fall apart.
    marks = "".join(filter(lambda char: unicodedata.category(char)[0] == "M", map(chr, range(0x20000))))
    run = rf"[^\W_]+(?:(?![\0-\u02ff])[{marks}\u200c\u200d]+[^\W_]*)*"
    return re.compile(rf"{run}(?:'{run})*")
