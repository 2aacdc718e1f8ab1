"""Serving a site as a static host would, and watching a page of it."""

import gzip
import mimetypes
import threading
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from axe_playwright_python.sync_playwright import Axe

SUB_PATH = "/some/project/"
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 900}
BYTES_TRANSFERRED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
FILES_HAVE_RUN = "[...document.querySelectorAll('script[src]:not([defer])')].every((one) => 'payload' in one)"
"""True once every file requested by `load`, in core/loading.js, has run. Labels load without `data-loading`."""

_compressed = cache(lambda content: gzip.compress(content, 6))


@contextmanager
def serving(folder):
    """Yield the address of a folder, served compressed under a sub-path on loopback, with its 404 page."""
    folder = Path(folder).resolve()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            file = (folder / path.replace("//", "/").removeprefix(SUB_PATH)).resolve()
            found = file.is_relative_to(folder) and file.is_file()
            file = file if found else folder / "404.html"
            body = _compressed(file.read_bytes() if file.is_file() else b"")
            self.send_response(200 if found else 404)
            self.send_header("Content-Type", mimetypes.guess_type(file)[0] or "application/octet-stream")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def handle(self):
            with suppress(ConnectionError):  # A browser that leaves a page drops its connections.
                super().handle()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def watch(page):
    """Return a list that gathers the page's errors, its dialogs and its requests to other hosts."""
    problems = []

    def check_host(request):
        address = urlsplit(request.url)
        if address.scheme not in ("file", "data", "blob") and address.hostname != "127.0.0.1":
            problems.append(f"Request to another host: {request.url}")

    def check_message(message):
        if message.type == "error":
            problems.append(f"{message.text} ({message.location['url']})")

    page.on("request", check_host)
    page.on("console", check_message)
    page.on("pageerror", lambda error: problems.append(error.stack or str(error)))
    page.on("dialog", lambda dialog: (problems.append(f"Dialog: {dialog.message}"), dialog.dismiss()))
    return problems


def ready(page, figure_id):
    """Scroll to a figure, wait until it has mounted, and return its locator."""
    figure = page.locator(f'figure[id="{figure_id}"]')
    figure.evaluate("figure => figure.scrollIntoView()")
    figure.and_(page.locator("[data-ready]")).wait_for()
    return figure


def open_folds(page):
    page.locator("details.fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")


def all_ready(page):
    open_folds(page)
    ids = page.locator("figure.figure").evaluate_all("figures => figures.map(figure => figure.id)")
    return [ready(page, figure_id) for figure_id in ids]


def copied_link(figure):
    figure.get_by_role("button", name="Copy link").click()
    figure.get_by_text("Link copied").wait_for()
    return figure.page.evaluate("navigator.clipboard.readText()")


def download(figure, item):
    """Return the bytes that the menu gives for "png", "svg", "csv" or "spec"."""
    figure.locator(".toolbar summary").click()
    with figure.page.expect_download() as started:
        figure.locator(f"[data-download={item}]").click()
    return Path(started.value.path()).read_bytes()


def serious_violations(page, only=None):
    """Return what axe-core finds serious or critical, by all its rules or by those named."""
    options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in Axe().run(page, options=options).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


def sideways_scroll(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
