"""What one cell of a table holds: text, a number, or a list of numbers."""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal

from flatwords.io.tables import headings

Kind = Literal["empty", "text", "integer", "decimal", "list"]
NUMERIC = ("integer", "decimal")

NUMBER = re.compile(r"(?i)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.ASCII)
# What libraries print around numbers: np.float32(0.1), tensor(0.1, device='cpu'), c(0.1, 0.2).
WRAPPER = re.compile(r"[A-Za-z_][\w.]*\(|, ?[a-z_]+=[^)]*")
LIST_MARKS = str.maketrans("[](){},;\r\n−", " " * 10 + "-")
PRINTED_BYTES = re.compile(r"b'.*'|b\".*\"")
PERSONAL = re.compile(r"[^@\s]+@[^@\s]+\.\w+|https?://\S+|\+?[\d ()-]{9,}|(?=.*\d)[\da-fA-F-]{12,}")
"""An e-mail or web address, a telephone number, a hash or a UUID."""
PERSONAL_HEADING = re.compile(
    r"(?i)mail|phone|address|password|user|customer|author|(first|last|full|sur).?name"
)


def text_of(cell: Any) -> str:
    """Return a cell as a person would type it: "" if it is missing, and 7 where a library stores 7.0."""
    if isinstance(cell, str):
        return cell.strip(" \t\r\n")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell)


def texts_of(cells: Iterable[Any]) -> list[str]:
    """Return a column as text. One that Python printed from bytes, as b'so', reads as the words themselves."""
    texts = list(map(text_of, cells))
    if all(PRINTED_BYTES.fullmatch(text) for text in texts if text):
        with suppress(ValueError, SyntaxError):
            return [text and text_of(ast.literal_eval(text)) for text in texts]
    return texts


def one_line(text: str) -> str:
    """Return a text as a label shows it, with single spaces for its line breaks and tabs."""
    return re.sub(r"[ \t\r\n]+", " ", text)


def plain_number(text: str) -> str:
    """Undo a typeset minus and a decimal comma. Of a point and a comma together, the first groups digits."""
    text = text.replace("−", "-").replace("\u00a0", "").replace("\u202f", "")
    if text.rfind(",") > text.rfind("."):
        return text.replace(".", "").replace(",", ".")
    return text.replace(",", "")


def list_numbers(text: str) -> str:
    """Return the numbers of a printed list with only spaces between them."""
    if "[" in text and "]" in text:
        text = text[text.index("[") : text.rindex("]")]
    return (WRAPPER.sub("", text) if "(" in text else text).replace(", ", " ").translate(LIST_MARKS)


def numbers_in(cell: Any) -> list[Any]:
    """Return the numbers of a list, still as text if it was read so."""
    import numpy as np  # Every rebuild reads word lists, and must not wait for NumPy.

    return list_numbers(cell).split() if isinstance(cell, str) else np.array(cell, object).ravel().tolist()


def kind_of(cell: Any) -> Kind:
    """Tell what a cell holds, whether it was read as text or has a type of its own."""
    if isinstance(cell, list) or getattr(cell, "shape", False):
        return "list" if len(cell) and kind_of(cell[0]) != "text" else "empty"
    text = text_of(cell)
    if not text:
        return "empty"
    if len(text) < 40 and NUMBER.fullmatch(number := plain_number(text)):
        return "integer" if float(number).is_integer() else "decimal"
    parts = list_numbers(text).split(None, 3)[:3]
    listed = len(parts) > 1 and all(NUMBER.fullmatch(part) or part == "..." for part in parts)
    return "list" if listed and parts[0] != "..." and (text[0] in "[({" or "." in text) else "text"


def number_of(cell: Any) -> float:
    """Return the one number that a cell holds, or else NaN."""
    return float(plain_number(text_of(cell))) if kind_of(cell) in NUMERIC else math.nan


def column_kind(cells: Iterable[Any]) -> Kind:
    """Go by the majority, so that "007" stays a word and a stray "n/a" does not hide a column of numbers."""
    kinds = Counter(kind for kind in map(kind_of, cells) if kind != "empty")
    if kinds["decimal"]:
        kinds["decimal"] += kinds.pop("integer", 0)
    return max(+kinds, key=lambda kind: (kinds[kind], kind == "text"), default="empty")


def is_personal(heading: str, texts: Sequence[str]) -> bool:
    """Tell whether a column holds people's details or identifiers, which get a role only if the author says so."""
    if PERSONAL_HEADING.search(heading) and headings.last_word(heading) not in headings.TEXT + headings.GROUP:
        return True
    filled = [text for text in texts[:200] if text]
    return sum(bool(PERSONAL.fullmatch(text[:200])) for text in filled) * 2 > len(filled)
