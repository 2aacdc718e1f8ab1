"""Correcting the page on two models in a report that 0.1 started, which took every difference for a change."""

from flatwords.config.report import Report
from flatwords.files import keep_original, read_text, write_whole
from flatwords.site.inputs import chapter_files

OLD_CAVEAT = (
    "Some difference is normal: even one method, trained twice on the same text, "
    "gives somewhat different lists."
)
# These go into the author's chapter, which 0.1 wrote in English only, so they are not in the catalogue.
CORRECTIONS = {
    OLD_CAVEAT: "**A difference need not mean a change.** Two models trained in the same way, on two random halves "
    "of the same text, can disagree on most neighbours. We have not measured that noise here, so this page shows "
    "only that the models differ.",
    "# What changed between the two models?": "# Where do the models differ?",
    "## These changed the most": "## These differ the most",
    "Marked neighbours are in both lists.": "Marked neighbours are in both lists. Noise alone would put some here, "
    "so none of them need have changed.",
    "from the most changed to the least.": "from those that differ most to those that differ least.",
    "that changed most, and": "that differ most, and",
    "which both models share.": "which both models share. The rest may differ by noise alone.",
}


def correct_old_chapters(report: Report) -> None:
    """Replace 0.1's sentences in a chapter that still has its caveat. The author's own stay, and so does a copy."""
    for path in chapter_files(report):
        if OLD_CAVEAT.encode() not in path.read_bytes():
            continue
        text, kept = read_text(path), keep_original(report.content.parent, path)
        for old, new in CORRECTIONS.items():
            text = text.replace(old, new)
        write_whole(path, text)
        print(
            f"{path} now warns that two models can differ by noise alone. The original is {kept}.", flush=True
        )
