"""The headings that give a column its role."""

import re
import unicodedata
from collections.abc import Sequence

WORD = (
    *("word", "term", "token", "vocabulary", "vocab", "lemma", "wort", "wörter", "begriff", "mot", "palabra"),
    *("parola", "parole", "palavra", "woord", "ord", "słowo", "слово", "слова", "単語", "词语", "单词"),
    *("단어", "كلمة", "शब्द"),
)
TEXT = (
    *("text", "sentence", "document", "content", "description", "question", "answer", "abstract", "comment"),
    *("review", "response", "body", "message", "paragraph", "passage", "chunk"),
)
LABEL = ("label", "title", "name", "phrase", "keyword", "item", "product")
GROUP = (
    *("group", "category", "categories", "topic", "theme", "cluster", "class", "type", "kind", "label"),
    *("tag", "gruppe", "kategorie", "thema", "groupe", "catégorie", "grupo", "categoría", "categoria"),
    *("gruppo", "groep", "grupp", "grupa", "группа", "категория", "グループ", "分類", "类别", "그룹"),
    *("مجموعة", "समूह"),
)
ID = ("id", "uid", "uuid", "sku", "key", "identifier")
VECTOR = ("embedding", "vector", "emb")
ROW_NUMBER = ("", "index", "unnamed: 0", "__index_level_0__")
COUNT = ("count", "frequency", "freq", "rank")
TOTAL = ("total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "итого", "合計", "合计")
LISTED = (*WORD, "phrase", "keyword", "item", "name", "text", "sentence")
"""What heads the words of a word list, in order of preference."""
KNOWN = frozenset((*WORD, *TEXT, *LABEL, *GROUP, *ID, *VECTOR))

MAX_COLUMNS = 2000


def plain(heading: str) -> str:
    """Drop what people add to a heading: capitals, a closing colon, a remark in brackets, a plural."""
    name = re.sub(r"\W*\(.*|[:*]$", "", unicodedata.normalize("NFC", heading[:60]).strip().lower())
    return name[:-1] if name.endswith("s") and name[:-1] in KNOWN else name


def last_word(heading: str) -> str:
    """Return the word that says what a longer heading is about: "text" for review_text."""
    return plain(re.split("[_ ]", plain(heading))[-1])


def find_column(cells: Sequence[str], names: Sequence[str]) -> int | None:
    """Return the column that is headed by the earliest of the names."""
    headings = list(map(plain, cells[:MAX_COLUMNS]))
    return next((headings.index(name) for name in names if name in headings), None)


def count_known(cells: Sequence[str]) -> int:
    """Count the cells of a row that are headings with a role."""
    return sum(plain(cell) in KNOWN for cell in cells[:MAX_COLUMNS])
