"""How large a site will be, reckoned before anything is computed."""

from flatwords.io.selection import Selection

PAGES_LIMIT_BYTES = 1_000_000_000
"""GitHub Pages publishes no larger site."""

FIXED_BYTES = 2_000_000
BYTES_PER_ROW = 190
BYTES_PER_ROW_AND_MAP = 80
COPIES_OF_TEXT = 1.7
"""In the rows' spreadsheet and, compressed, in the page's pieces, the search index and the points' download."""


def site_bytes(rows: Selection, maps: int) -> int:
    """Estimate the size of a site with so many maps of some rows.

    The figures are fitted to sites of 40,000 to a million texts, and are within 5% of each. For texts that are much
    longer than their labels the estimate is high, as the spreadsheet has only the labels.
    """
    details = rows.details
    shown = [rows.short_labels or rows.words, details.get("texts", []), details.get("links", [])]
    text_bytes = sum(len("".join(cells).encode()) for cells in (*shown, *details.get("columns", {}).values()))
    per_row = BYTES_PER_ROW + maps * BYTES_PER_ROW_AND_MAP
    return round(FIXED_BYTES + len(rows.words) * per_row + COPIES_OF_TEXT * text_bytes)


def size_warning(estimate: int) -> str | None:
    """Say so if a site of this many bytes could not be published on GitHub Pages."""
    if estimate <= PAGES_LIMIT_BYTES:
        return None
    return (
        f"The site will take about {estimate / 1e9:.1f} GB, and GitHub Pages publishes at most "
        f"{PAGES_LIMIT_BYTES / 1e9:g} GB. It will open from your disk, and on other hosts. For a smaller one, stop "
        'with Ctrl+C, and in report.toml plot fewer rows ("top"), name fewer "reducers", or show fewer columns.'
    )
