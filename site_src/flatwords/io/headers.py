"""What people call the columns of their tables. Each list is in order of preference."""

import re
import unicodedata
from collections.abc import Sequence

MAX_COLUMNS = 2000

WORD_HEADERS = (
    *("word", "term", "token", "phrase", "vocabulary", "vocab", "keyword", "lemma", "item", "name"),
    *("text", "sentence", "wort", "wörter", "begriff", "mot", "palabra", "parola", "parole", "palavra"),
    *("woord", "ord", "słowo", "слово", "слова", "単語", "词语", "单词", "단어", "كلمة", "शब्द"),
)
GROUP_HEADERS = (
    *(
        "group",
        "category",
        "categories",
        "topic",
        "theme",
        "cluster",
        "class",
        "type",
        "kind",
        "label",
        "tag",
    ),
    *("gruppe", "kategorie", "thema", "groupe", "catégorie", "grupo", "categoría", "categoria", "gruppo"),
    *("groep", "grupp", "grupa", "группа", "категория", "グループ", "分類", "类别", "그룹", "مجموعة", "समूह"),
)


def find_column(cells: Sequence[str], names: Sequence[str]) -> int | None:
    """Return the column that is headed by the most preferred of the names, in the singular or the plural."""
    headings = [
        re.sub(r"\W*\(.*|[:*]$", "", unicodedata.normalize("NFC", cell[:60]).lower())
        for cell in cells[:MAX_COLUMNS]
    ]
    columns = {heading: column for column, heading in reversed(list(enumerate(headings)))}
    return next((columns[form] for name in names for form in (name, name + "s") if form in columns), None)
