"""One figure as one HTML file, which holds its data, scripts and styles and asks for nothing."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape, unescape
from pathlib import Path
from urllib.parse import urljoin

from markupsafe import Markup

from flatwords.config.report import Settings
from flatwords.errors import FlatwordsError
from flatwords.figures import theme
from flatwords.figures.map.verdict import Finding
from flatwords.figures.markup import environment
from flatwords.files import write_whole
from flatwords.site.assets import Assets, licences
from flatwords.site.chapter import Figure
from flatwords.site.links import linked_path
from flatwords.site.render import page_assets

MARK = '<meta name="flatwords" content="single-figure">'
"""Tells a file that may be replaced from anyone else's, the pages of a site included."""
MARK_WITHIN_BYTES = 2000
LARGEST_ATTACHMENT_BYTES = 18_000_000
"""Most mail services take 25 MB, and encoding adds a third."""

# Our own renderers wrote these tags, and escaped every "<" and '"' in the text around them.
_LINK = re.compile(r'(<a\b[^>]*?) href="([^"]*)"')
_IMAGE = re.compile(r'<img src="([^"]*)"')


@dataclass(frozen=True)
class SavedFile:
    """A file that was written. Its text says where it is and how large."""

    path: Path
    size: int
    """In bytes."""
    replaced: bool

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        size = f"{self.size / 1e6:.1f} MB" if self.size >= 1e6 else f"{self.size / 1e3:.0f} kB"
        replaced = ", in place of an earlier export" if self.replaced else ""
        too_large = " That is too large for most mail." if self.size > LARGEST_ATTACHMENT_BYTES else ""
        return f"Wrote {self.path} ({size}){replaced}.{too_large}"


def single_file(
    figure: Figure,
    title: str,
    site: Settings,
    page: str = "",
    images: Mapping[str, Path] | None = None,
    findings: Sequence[Finding] = (),
) -> str:
    """Return a page that shows only `figure`, with the answers of any `findings` beside its title.

    `page` is the figure's page in its site, and `images` has that site's pictures by their addresses.
    """
    address = urljoin(site.url.rstrip("/") + "/", page) if site.url else ""
    drawing = replace(figure.drawing, html=_relinked(figure.drawing.html, address))
    caption = _with_images(_relinked(figure.caption, address), images or {})
    assets = Assets()
    needs = page_assets([figure], assets)
    carried = dict(drawing.files)
    if assets.uses_vega(drawing.scripts):
        carried[assets.vega] = assets.files[assets.vega].decode()
    return (
        environment("pages")
        .get_template("figure.html")
        .render(
            figure=replace(figure, drawing=drawing, caption=caption, sources_anchor=""),
            title=title,
            findings=findings,
            site=site,
            address=address and f"{address}#{figure.id}",
            mark=MARK,
            colours=theme.COLOURS,
            icon=_data_url(assets.icon, assets.files[assets.icon]),
            licences=licences(),
            carried={path: _script_text(code) for path, code in carried.items()},
            codes=[_script_text(assets.files[path].decode()) for path in needs["scripts"]],
            **needs,
        )
    )


def save_single_file(path: Path, page: str) -> SavedFile:
    """Write a page from `single_file`. Only another such page is ever replaced."""
    if path.is_dir():
        raise FlatwordsError(f"{path} is a folder. Give a file's name, such as {path / 'map.html'}.")
    if path.suffix.lower() not in (".html", ".htm"):
        raise FlatwordsError(f"{path}: the file is a web page, so end its name in .html.")
    if replaced := path.exists():
        with path.open("rb") as file:
            if MARK.encode() not in file.read(MARK_WITHIN_BYTES):
                raise FlatwordsError(
                    f"{path} is not a figure that Flatwords exported, so it was left alone. "
                    "Choose another name, or delete it first."
                )
    content = page.encode()
    write_whole(path.resolve(), content)
    return SavedFile(path, len(content), replaced)


def _script_text(code: str) -> Markup:
    """Keep a row's text from ending its script. JavaScript reads the escape as the same "<"."""
    return Markup(re.sub(r"<(?=/script|!--)", r"\\x3C", code, flags=re.IGNORECASE))


def _relinked(html: str, address: str) -> str:
    """Point links within the site at its public address, or make them plain text if it has none."""

    def relink(link: re.Match[str]) -> str:
        target = unescape(link[2])
        if linked_path(target) is None:
            return link[0]
        return f'{link[1]} href="{escape(urljoin(address, target))}"' if address else link[1]

    return _LINK.sub(relink, html)


def _with_images(html: str, images: Mapping[str, Path]) -> str:
    """Put the site's pictures into the page. One from another host leaves only its description."""

    def include(image: re.Match[str]) -> str:
        path = images.get(linked_path(unescape(image[1])) or "")
        return f'<img src="{_data_url(path.name, path.read_bytes())}"' if path else "<img"

    return _IMAGE.sub(include, html)


def _data_url(name: str, content: bytes) -> str:
    return f"data:{mimetypes.guess_type(name)[0] or ''};base64,{b64encode(content).decode()}"
