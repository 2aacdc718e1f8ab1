"""Build a report on a million rows of 384 numbers, and print its time, peak memory and sizes.

python tests/benchmarks/million.py --data DIR [--rows N] [--keep FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

from timing import flatwords_command, python, show

HERE = Path(__file__).resolve().parent


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds WikiText-2")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is not deleted")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        rows, report = folder / "windows", folder / "report"
        python(
            HERE / "large_rows.py", "--data", arguments.data, "--output", rows, "--windows", arguments.rows
        )
        show("new", flatwords_command("new", report, "--vectors", f"{rows}.npy", "--labels", f"{rows}.csv"))
        show("build", flatwords_command("build", report))
        show("An unchanged rebuild", flatwords_command("build", report))
        for part in ("content/results", "output"):
            sizes = [path.stat().st_size / 1e6 for path in (report / part).rglob("*") if path.is_file()]
            print(f"{part}: {sum(sizes):,.0f} MB in {len(sizes):,} files, the largest {max(sizes):.0f} MB")


if __name__ == "__main__":
    main()
