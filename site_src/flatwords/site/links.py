"""Checking that every link within the site leads somewhere."""

import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote, urlsplit

from flatwords.errors import suggestion
from flatwords.site.compose import Composed


def linked_path(address: str) -> str | None:
    """Return the site's file that an address names: "" for the page itself, and None for another site."""
    if re.match(r"[a-z][a-z0-9+.-]*:|//", address, re.IGNORECASE):
        return None
    return unquote(urlsplit(address).path).removeprefix("./")


def broken_links(pages: Sequence[Composed], files: Collection[str]) -> Iterator[str]:
    """Yield a problem, with its file and line, for each link to a file or an anchor that the site lacks."""
    anchors = {f"{page.chapter.name}.html": page.anchors for page in pages}
    for page in pages:
        for address, place in page.links:
            if (path := linked_path(address)) is None:
                continue
            parts = urlsplit(address)
            path = path or f"{page.chapter.name}.html"
            # A link to a figure may carry the figure's state after its id.
            anchor = unquote(re.split(r"[?&.=]", parts.fragment)[0])
            if path not in files and path not in anchors:
                yield f'{place}: the site has no "{path}" to link to. {suggestion(path, {*files, *anchors})}'
            elif anchor and anchor not in (known := anchors.get(path, [])):
                yield f'{place}: {path} has no anchor "{anchor}". {suggestion(anchor, known)}'
