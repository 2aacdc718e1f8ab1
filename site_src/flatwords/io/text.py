"""Text as editors and spreadsheets save it."""

from charset_normalizer import from_bytes

from flatwords.errors import FlatwordsError

# What Excel and Notepad write, in order of preference.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(content: bytes, name: str) -> str:
    """Return a file's text, with LF line ends and no byte-order mark."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    # The library ranks by likeness to prose, which a list of words or numbers has none of.
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise FlatwordsError(f"{name} is not text in an encoding that Flatwords reads. Save it as UTF-8.")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
