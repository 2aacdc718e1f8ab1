"""The site uses no CSS or JavaScript that Safari on iOS 15.0 lacks, and none that older Firefox ignores."""

import re

import pytest

from flatwords.site.assets import Assets
from support.reports import ROOT

# Each pattern has an example, which shows that it can match.
JAVASCRIPT = {
    r"\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|isWellFormed|toWellFormed)\(": "rows.at(-1)",
    r"\b(Object\.hasOwn|(Object|Map)\.groupBy|Array\.fromAsync|Promise\.(withResolvers|try))\b": "Map.groupBy(",
    r"\b(structuredClone|reportError|requestIdleCallback|URL\.(canParse|parse))\b": "reportError(error)",
    r"\b(OffscreenCanvas|(Dec|C)ompressionStream|BroadcastChannel|AbortSignal\.(timeout|any))\b": "OffscreenCanvas",
    r"\.(roundRect|showModal|showPopover|checkVisibility|requestSubmit|throwIfAborted|startViewTransition)\(": (
        "context.roundRect("
    ),
    r"\.(isSubsetOf|isSupersetOf|isDisjointFrom|symmetricDifference)\(": "a.isSubsetOf(b)",
    r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|reduce|forEach|take|toArray)\(": "a.keys().map(",
    r"\(\?<[=!]": "/(?<=a)b/",
    r"\bstatic\s*\{": "static {",
    r"\.inert\b": "panel.inert = true",
}
OWN_JAVASCRIPT = JAVASCRIPT | {
    r"\baria[A-Z]\w+\s*(=[^=]|:)": "button.ariaLabel = name",
    r":has\(|:focus-visible": 'closest(":has(p)")',
}
CSS = {
    r"@(container|layer|property|scope|starting-style)\b": "@container (min-width: 9em) {",
    r"@media[^{]*[<>]": "@media (width < 40em) {",
    r"\bcontainer(-type|-name)?\s*:": "container-type: inline-size;",
    r":has\(|:user-(in)?valid": "p:has(b) {",
    r"\d(cq(w|h|i|b|min|max)|[dsl]v(h|w|min|max)|r?lh)\b": "height: 100dvh;",
    r"\b(color-mix|light-dark|oklch|oklab|round)\(": "color: color-mix(in srgb, red, blue);",
    # Alone it only loses the outline's style, but in a list it voids the other selectors too.
    r",[^{};]*:focus-visible|:focus-visible[^{};]*,": "a:hover, a:focus-visible {",
    r"\bsubgrid\b|\boverflow(-[xy])?\s*:\s*clip": "overflow: clip;",
    r"(?m)(^|[{;])\s*&": "p { &:hover {} }",
}
PREFIXED = (
    "user-select",
    "backdrop-filter",
    "appearance",
    "mask",
    "mask-image",
    "hyphens",
    "text-size-adjust",
)


def sources(pattern):
    """Yield each file's name and its text, with comments blanked out."""
    for path in sorted((ROOT / "templates").glob(pattern)):
        text = path.read_text(encoding="utf-8")
        comments = r"(?s:/\*.*?\*/)|(?m:(?:^|\s)// .*$)"
        yield path.relative_to(ROOT), re.sub(comments, lambda found: "\n" * found[0].count("\n"), text)


def uses(patterns, files):
    return [
        f"{name}:{len(text[: found.end()].splitlines())}: {found[0]}"
        for name, text in files
        for pattern in patterns
        for found in re.finditer(pattern, text)
    ]


@pytest.mark.parametrize(("pattern", "example"), [*OWN_JAVASCRIPT.items(), *CSS.items()])
def test_each_pattern_finds_its_example(pattern, example):
    assert uses([pattern], [("example", example)])


def test_our_scripts():
    assert not (found := uses(OWN_JAVASCRIPT, sources("js/**/*.js"))), "\n".join(found)


def test_the_bundled_libraries():
    assets = Assets()
    vega = assets.files[assets.vega].decode()
    for polyfilled in re.findall(r"(?m)^([\w.]+) \?\?= ", vega):
        vega = vega.replace(polyfilled, "")
    assert not (found := uses(JAVASCRIPT, [("Vega", vega)])), "\n".join(found)


def without_guarded(css):
    """Blank out the uses that have a fallback for browsers that lack them."""
    guarded = [r"@supports[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}"]
    if "@supports not (container-type" in css:
        guarded.append(r"@container|\bcontainer(?=[-:])")
    css = re.sub("|".join(guarded), lambda found: "\n" * found[0].count("\n"), css)
    # A browser drops a declaration that it cannot read, so one that repeats the property before it is safe.
    return re.sub(r"((?<![\w-])([\w-]+):[^;{}]+;\s*)\2:[^;{}]+", r"\1", css)


def test_only_a_use_with_a_fallback_is_excused():
    css = "a { top: 1vh; top: 1dvh; }\n@supports (top: 1svh) { b { top: 1svh; } }\ni { top: 1lvh; }\n@container {}"
    assert sorted(uses(CSS, [("css", without_guarded(css))])) == ["css:3: 1lvh", "css:4: @container"]


def test_our_styles():
    styles = [(name, without_guarded(text)) for name, text in sources("css/*.css")]
    assert not (found := uses(CSS, styles)), "\n".join(found)


def test_properties_that_safari_knows_only_by_prefix_have_it():
    assert [
        f"{name}: {prop}"
        for name, text in sources("css/*.css")
        for rule in re.findall(r"\{[^{}]*\}", text)
        for prop in PREFIXED
        if re.search(rf"[{{;\s]{prop}\s*:", rule) and f"-webkit-{prop}" not in rule
    ] == []
