"""`flatwords build --serve`: rebuild on each save, and keep going after a mistake."""

import sys
import traceback
from dataclasses import replace
from pathlib import Path

from watchfiles import Change, watch

from flatwords.building import Request
from flatwords.cli.preview import Preview, previewing
from flatwords.cli.summary import build_and_summarise
from flatwords.config.report import load_report
from flatwords.errors import FlatwordsError, explain

WAKE_MS = 100


def serve(request: Request) -> None:
    """Build, show the site on this computer, and rebuild on each save until Ctrl+C."""
    content = (request.folder / "content").resolve()
    if not content.is_dir():
        load_report(request.folder)  # There is nothing to watch, and this says why.

    def is_authors(_: Change, path: str) -> bool:
        parts = Path(path).relative_to(content).parts
        return bool(parts) and parts[0] != "results" and not any(part.startswith(".") for part in parts)

    saves = watch(content, watch_filter=is_authors, rust_timeout=WAKE_MS, yield_on_timeout=True)
    next(saves)  # Watching starts here, so that a save during the first build is not missed.
    with previewing() as preview:
        request = _rebuild(request, preview)
        print(f"Showing the site at {preview.address} on this computer only. Ctrl+C stops.", flush=True)
        try:
            for _ in filter(None, saves):
                request = _rebuild(request, preview)
        except KeyboardInterrupt:
            print("\nStopped.")


def _rebuild(request: Request, preview: Preview) -> Request:
    """Build, show the outcome, and return what to ask for next time."""
    later = request
    try:
        load_report(request.folder)
        # Once is what was asked for. On every save, these would throw away hours of results.
        later = replace(request, fresh=False, prune=False)
        build_and_summarise(request, preview.address)
        preview.show(request.output)
    except (FlatwordsError, OSError) as error:
        _complain(explain(error), preview)
    except Exception:  # A bug in Flatwords keeps its traceback, but the next save may well avoid it.
        _complain(traceback.format_exc(), preview)
    return later


def _complain(message: str, preview: Preview) -> None:
    preview.problem = message
    print(f"Error: {message}\nSave again once it is mended.", file=sys.stderr, flush=True)
