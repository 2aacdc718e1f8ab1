"""Showing the latest whole site to this computer's browser, and telling its pages when to reload."""

import mimetypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import unquote, urlsplit

from flatwords.files import digest, files_under, json_text, read_text
from flatwords.resources import resource
from flatwords.site.publish import published_files

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8000, 8010)
ANY_FREE_PORT = 0
STATE_PATH = "/.flatwords/state"
NO_SITE_YET = (
    b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Flatwords</title><body></body></html>'
)

# Python's own table: the Windows registry often has the wrong type for scripts.
_TYPES = mimetypes.MimeTypes()


class Preview(ThreadingTCPServer):
    """A server for the last site that built, and for the error of any build since."""

    daemon_threads = True
    # On Windows this option would let two servers take one port.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64
    site: tuple[dict[str, bytes], str] = {}, ""
    """Its files and its version. They are in memory, so that no request can reach another file, or hold one open."""
    problem = ""

    @property
    def port(self) -> int:
        """The port that was free."""
        return self.server_address[1]

    @property
    def address(self) -> str:
        """The home page's URL."""
        return f"http://{LOOPBACK}:{self.port}/"

    def show(self, output: Path) -> None:
        """Serve the site in a folder from now on."""
        files = {path.relative_to(output).as_posix(): path.read_bytes() for path in files_under(output)}
        self.site, self.problem = (files, digest(published_files(output))), ""


@contextmanager
def previewing() -> Iterator[Preview]:
    """Run a preview server in a thread."""
    with _on_a_free_port() as preview:
        threading.Thread(target=preview.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield preview
        finally:
            preview.shutdown()


def _on_a_free_port() -> Preview:
    for port in USUAL_PORTS:
        with suppress(OSError):
            return Preview((LOOPBACK, port), _Handler)
    return Preview((LOOPBACK, ANY_FREE_PORT), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        # A web page elsewhere can point a name of its own at this computer, and would then read the draft.
        if self.headers.get("Host", "").lower().partition(":")[0] not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.address} instead")
            return
        (files, version), status = self.server.site, HTTPStatus.OK
        name = unquote(urlsplit(self.path).path).removeprefix("/") or "index.html"
        if f"/{name}" == STATE_PATH:
            state = json_text({"version": version, "problem": self.server.problem})
            name, content = "state.json", state.encode(errors="replace")
        elif name in files:
            content = files[name]
        else:
            status = HTTPStatus.NOT_FOUND if files else HTTPStatus.OK
            name, content = "404.html", files.get("404.html", NO_SITE_YET)
        if name.endswith(".html"):
            code = read_text(resource("templates/serve/reload.js"))
            script = f'<script data-state="{STATE_PATH}" data-version="{version}">{code}</script>'
            content = content.replace(b"</body>", script.encode() + b"</body>", 1)
        self.send_response(status)
        self.send_header("Content-Type", _TYPES.guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        with suppress(ConnectionError):  # A page that reloads drops whatever it was fetching.
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the build's messages."""
