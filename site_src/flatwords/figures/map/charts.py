"""The map's compiled charts. They are the same in every report, and caching them spares a build Altair's import."""

import json
from functools import cache
from importlib.metadata import version
from typing import Any

from flatwords.cache import cached
from flatwords.files import content_digest, files_under, json_text
from flatwords.resources import PACKAGE


@cache
def map_charts() -> dict[str, Any]:
    """Return the Vega spec of the `dots`, and for a `download` both the Vega-Lite `spec` and its Vega `chart`."""

    def compile_charts() -> bytes:
        from flatwords.figures.map.spec import PANEL_SIZE, dots_spec, download_spec
        from flatwords.figures.vega import compiled

        spec = download_spec()
        download = {"spec": spec, "chart": compiled(spec), "size": PANEL_SIZE}
        return json_text({"dots": compiled(dots_spec()), "download": download}).encode()

    code = [content_digest(path) for path in files_under(PACKAGE / "figures")]
    return json.loads(cached([code, version("altair"), version("vl-convert-python")], compile_charts))
