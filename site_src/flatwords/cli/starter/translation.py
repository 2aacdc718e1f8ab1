"""The starter in another language: its templates with each English passage swapped for its translation."""

import re
from collections.abc import Mapping

from flatwords.languages import current_language, language_files
from flatwords.messages import with_noun
from flatwords.resources import resource


def passages(noun: str) -> dict[str, str]:
    """Return the current language's translations by their English text. It may have none."""
    found: dict[str, str] = {}
    for path in language_files(current_language().tag, resource("templates/starter"), ".po"):
        from babel.messages.pofile import read_po

        with path.open("rb") as file:
            found |= {str(one.id): with_noun(str(one.string), noun) for one in read_po(file) if one.id}
    return found


def translated(template: str, translations: Mapping[str, str]) -> str:
    """Swap passages in one pass. Where one passage starts another, the longer wins."""
    longest_first = "|".join(map(re.escape, sorted(translations, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: translations[found[0]], template) if translations else template
