"""How large a site will be, reckoned before anything is computed."""

PAGES_LIMIT_BYTES = 1_000_000_000
"""GitHub Pages publishes no larger site."""

FIXED_BYTES = 2_000_000
BYTES_PER_ROW = 290
BYTES_PER_ROW_AND_MAP = 135
COPIES_OF_TEXT = 2.9
"""In the page's pieces, the search index, the rows' spreadsheet and, compressed, the points' download."""


def site_bytes(rows: int, maps: int, text_bytes: int) -> int:
    """Estimate the size of a site with `maps` maps of the same rows, for more than 20,000 rows.

    `text_bytes` counts their labels, texts, links and `show` cells in UTF-8. For whole texts that are much longer
    than their labels the estimate is high, as the spreadsheet has only the labels.
    """
    return round(
        FIXED_BYTES + rows * (BYTES_PER_ROW + maps * BYTES_PER_ROW_AND_MAP) + COPIES_OF_TEXT * text_bytes
    )
