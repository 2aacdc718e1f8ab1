"""Telling an author which of their pages' messages are still in English."""

from collections.abc import Iterator

from flatwords.config.report import Report
from flatwords.files import files_under, private_folder, toml_text, write_whole
from flatwords.languages import MESSAGES, english, load_language, message_files

MOST_LISTED = 12


def on_language(report: Report) -> Iterator[str]:
    """List the missing messages, and write them all with their English texts into a file to copy from."""
    tag, folder = report.settings.language, report.file(MESSAGES)
    used = message_files(tag, report.content)
    own = used[-1] if used else folder / f"{tag}.toml"
    for path in files_under(folder):
        if path not in used:
            yield f'{path} is not used. The report\'s language is "{tag}", so its messages go in {own}.'
    if not (missing := load_language(tag, report.content).missing):
        return
    listing = private_folder(report.content.parent) / "untranslated.toml"
    write_whole(listing, "".join(f"{_key(key)} = {toml_text(english()[key])}\n" for key in missing))
    more = f", and {len(missing) - MOST_LISTED} more" if len(missing) > MOST_LISTED else ""
    yield f'Shown in English, for want of a message in "{tag}": {", ".join(missing[:MOST_LISTED])}{more}.'
    yield f"Copy them from {listing} into {own}, and translate them there."


def _key(key: str) -> str:
    return ".".join(toml_text(part) if " " in part else part for part in key.split("."))
