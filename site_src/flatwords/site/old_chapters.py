"""Correcting chapters that were written for 0.1, which took every difference for a change and printed comments."""

import re

from flatwords.files import keep_original, read_text, write_whole
from flatwords.pipeline.view import Results
from flatwords.site.inputs import chapter_files

# The space tells it from a heading's {#id}. Code, in which it is meant to show, is matched first and left alone.
JINJA_COMMENT = re.compile(r"(?s)```.*?```|`[^`\n]*`|\{#(\s.*?)#\}")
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


def correct_old_chapters(results: Results) -> None:
    """In the build that converts a report's results, correct its chapters. Each original is kept."""
    if not results.converted:
        return
    for path in chapter_files(results.report):
        text = original = read_text(path)
        for old, new in CORRECTIONS.items() if OLD_CAVEAT in original else ():
            text = text.replace(old, new)
        changes = ["warns that two models can differ by noise alone"] * (text != original)
        hidden = JINJA_COMMENT.sub(lambda found: f"<!--{found[1]}-->" if found[1] else found[0], text)
        changes += ["hides its {# comments #}"] * (hidden != text)
        if changes:
            kept = keep_original(results.report.content.parent, path)
            write_whole(path, hidden)
            print(f"{path} now {' and '.join(changes)}. The original is {kept}.", flush=True)
