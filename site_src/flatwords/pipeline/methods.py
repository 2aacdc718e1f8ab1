"""The version number of each method. Raising one makes its saved results out of date."""

import json
from functools import cache
from pathlib import Path

VERSIONS_FILE = Path(__file__).with_name("methods.json")


@cache
def _recorded() -> dict[str, int]:
    return {name: entry["version"] for name, entry in json.loads(VERSIONS_FILE.read_bytes()).items()}


def method_versions(*names: str) -> dict[str, int]:
    return {name: _recorded().get(name, 1) for name in names}
