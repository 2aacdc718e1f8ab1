"""`python -m flatwords.install_gensim` compiles gensim for a Python that it has no wheel for.

pip cannot do so by itself: gensim's source archive holds C files from a Cython that predates Python 3.12, and lacks
what it takes to generate them all again. Its wheels hold the same files from a newer Cython. Once gensim has a wheel
for Python 3.14, delete this module, `require_gensim` and the marker on gensim in pyproject.toml.
"""

import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

VERSION = "4.4.0"
LAST_PYTHON_WITH_A_WHEEL = "3.13"


def pip(*arguments: str | Path) -> None:
    """Run this Python's pip, and leave with its status if it fails."""
    if status := subprocess.call([sys.executable, "-m", "pip", "--quiet", *arguments]):
        sys.exit(status)


def install(folder: Path) -> None:
    """Download the archive and a wheel into `folder`, and install the one with the other's C files."""
    download = ("download", f"gensim=={VERSION}", "--no-deps", "--dest", folder)
    pip(*download, "--no-binary", "gensim")
    pip(*download, "--only-binary", ":all:", "--python-version", LAST_PYTHON_WITH_A_WHEEL)
    source = folder / f"gensim-{VERSION}"
    shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder)
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(source, [name for name in wheel.namelist() if name.endswith((".c", ".cpp"))])
    pip("install", source)


if __name__ == "__main__" and not find_spec("gensim"):
    print("Compiling gensim, which takes about a minute.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        install(Path(scratch))
