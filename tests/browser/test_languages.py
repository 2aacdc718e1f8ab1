"""A report in a made-up language, written from right to left and with decimal commas.

Its messages and its author's words have no Latin letter, so any that a reader meets has bypassed the catalogue.
"""

import json
import re
import string
from xml.etree import ElementTree

import pytest

from flatwords.catalogues import PLACEHOLDER
from flatwords.figures.kinds import KINDS
from flatwords.languages import english
from flatwords.reducers.registry import REDUCERS
from support.browser import FILES_HAVE_RUN, all_ready, ready, sideways_scroll
from support.reports import clustered, computed
from support.starter import write_table

LANGUAGE = "ar-DZ"
_LETTERS = str.maketrans(string.ascii_letters, "ابتثجحخدذرزسشصضطظعغفقكلمنه" * 2)
# Names from report.toml are shown as they are typed, so that a reader can repeat the work.
SETTING_NAMES = {"seed", "points", "tilt", "main", "line", "rows", "csv"} | {
    name for reducer in REDUCERS.values() for name in reducer.settings
}
FILES = re.compile(r"[\w./-]+\.(json|csv)\b")


def pseudo(text):
    """Replace the letters, but not those of placeholders."""
    return re.sub(
        rf"{PLACEHOLDER.pattern}|[a-zA-Z]", lambda m: m[0] if m[1] else m[0].translate(_LETTERS), text
    )


def toml(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{json.dumps(key)} = {toml(item)}' for key, item in value.items())} }}"
    return (
        f"[{', '.join(map(toml, value))}]"
        if isinstance(value, list)
        else json.dumps(value, ensure_ascii=False)
    )


def catalogue():
    for key, entry in english().items():
        text = pseudo(entry) if isinstance(entry, str) else {form: pseudo(one) for form, one in entry.items()}
        yield f"{'.'.join(map(json.dumps, key.split('.')))} = {toml(text)}\n"


A, B, C = map(pseudo, ("alpha", "beta", "gamma"))
WORDS = [
    f"{subject} {pseudo(letter + subject)}" for letter in string.ascii_lowercase[:20] for subject in (A, B, C)
]
ROWS = [
    {A: name, C: step, "_": name == A} | ({B: value} if value else {})
    for name, value in [(A, 0.645), (B, 12345.5), (C, None)]
    for step in (0.5, 1.5, 2.5, 3.5, 4.5)
]
FIGURES = {
    "map": {"maps": "main", "word": "row 1", "controls": ["reducer", "dims", "seed"]},
    "map-grid": {"maps": "main", "panels": "reducer"},
    "explorer": {"maps": "main"},
    "topics": {"maps": "main", "map": "#map"},
    "chart": {"data": ROWS, "mark": "bar", "x": {"column": B, "format": "percent"}, "y": A, "controls": [C]},
    "table": {
        "data": ROWS,
        "columns": [A, {"column": B, "best": "high", "bar": True}, "_"],
        "controls": [{"column": C, "type": "select"}],
    },
    "dendrogram": {"words": [A, B, C], "groups": [A, A, B], "merges": [[0, 1, 0.5], [2, 3, 1.0]]},
    "cosine-dial": {"pairs": [{"first": A, "second": B, "cosine": 0.645}]},
    "context-window": {"sentence": f"{A} {B} {C}", "word": B, "swaps": [C]},
    "turning-line": {"views": "{{ experiments.line.views }}", "angle": 0},
    "downloads": {},
}
SETTINGS = f"""\
language = "{LANGUAGE}"
author = "{A}"
repository = "https://example.org/"
spaces.one = {{ source = "../rows.csv", title = "{B}", columns = {{ text = "text", group = "group", show = ["{C}"] }} }}
words.all.all = true
experiments.line.method = "turning-line"

[maps.main]
spaces = "one"
words = "all"
reducers = ["pca", "random"]
dims = [2, 3]
seeds = [0, 1]
topics = true
publish_vectors = true
"""

# Gathers all that is shown or read out, as it changes.
WATCH = """() => {
  const ATTRIBUTES = ["aria-label", "aria-valuetext", "aria-roledescription", "title", "placeholder", "alt",
    "data-tip", "data-title", "label"];
  window.seen = new Set([document.title, document.querySelector("meta[name=description]")?.content ?? ""]);
  const gather = (node) => {
    if ((node.closest ? node : node.parentElement)?.closest("script, style, textarea")) return;
    if (node.nodeType === Node.TEXT_NODE) return seen.add(node.data);
    // Vega describes its marks in English, in pictures that screen readers skip.
    const named = node.getAttribute && !node.closest("svg, .live") ? ATTRIBUTES : [];
    named.forEach((name) => seen.add(node.getAttribute(name) ?? ""));
    node.childNodes.forEach(gather);
  };
  gather(document.body);
  new MutationObserver((changes) => changes.forEach(({ type, target, addedNodes }) =>
    type === "childList" ? addedNodes.forEach(gather) : gather(target),
  )).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ATTRIBUTES });
  const fillText = CanvasRenderingContext2D.prototype.fillText;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    seen.add(text);
    fillText.call(this, text, ...rest);
  };
  window.pictures = [];
  const createObjectURL = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    if (blob.type.includes("svg")) pictures.push(blob.text());
    return createObjectURL(blob);
  };
  HTMLAnchorElement.prototype.click = () => {};
}"""
# Uses each kind of control once, and then those that have appeared. Every box is given a word and a slip of it.
WORK = """async (figure, words) => {
  const pause = async () => {
    do await new Promise(requestAnimationFrame);
    while (!FILES_HAVE_RUN);
  };
  const fire = (control, ...types) =>
    types.forEach((type) => control.dispatchEvent(new Event(type, { bubbles: true })));
  const press = (control, key) => control.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const used = (window.used ??= new Set());
  const before = used.size;
  const STATE = / (aria-(pressed|expanded|valuetext|activedescendant)|data-example|style|open)=".*?"/g;
  const name = (control) => control.cloneNode().outerHTML.replace(STATE, "")
    + (control.closest("li, td, .explorer-words") ? "" : control.textContent)
    + control.parentElement.cloneNode().outerHTML + (control.closest(".popup") ? figure.id : "");
  const next = () => [...figure.querySelectorAll("button, summary, select, input, textarea, [tabindex]")].find(
    (control) => control.offsetParent && !control.disabled && !control.readOnly && !used.has(name(control))
      && !control.matches("[data-download]:not([data-download=svg]), .popup:not(.offered) *"));
  let typed = 0;
  for (let control; (control = next()) && used.size < before + 100; await pause()) {
    used.add(name(control));
    if (control.matches("button, summary, [type=checkbox]")) control.click();
    else if (control.matches("select")) {
      for (const option of [...control.options].reverse()) {
        control.value = option.value;
        fire(control, "change");
        await pause();
      }
    } else if (control.matches("[type=range]")) {
      control.value = control.max;
      fire(control, "input");
    } else if (control.matches("input, textarea")) {
      const word = words[typed++ % words.length];
      for (const text of [word + "ققق", control.matches("input") ? word : [...words, "ققق"].join(" ")]) {
        control.focus();
        control.value = text;
        fire(control, "input", "change");
        await pause();
        press(control, "Enter");
      }
    } else ["ArrowRight", "Enter", "b", "0"].forEach((key) => press(control, key));
  }
  return used.size - before;
}""".replace("FILES_HAVE_RUN", FILES_HAVE_RUN)


@pytest.fixture(scope="module")
def site(tmp_path_factory, serve):
    folder = tmp_path_factory.mktemp("pseudo")
    vectors, groups = clustered(len(WORDS), clusters=3, noise=0.1)
    leading = [
        (word if row != 1 else "", (A, B, C)[groups[row]], f"{row // 4},{row % 4}")
        for row, word in enumerate(WORDS)
    ]
    write_table(folder / "rows.csv", ["text", "group", C], leading, vectors)

    def fence(kind, options):
        table = options | {"kind": kind, "id": kind, "alt": A}
        return "```figure\n" + "".join(f"{key} = {toml(value)}\n" for key, value in table.items()) + "```\n"

    prose = (
        f"{A} {{{{ 0.645 | percent }}}} {{{{ [1234.5, 2, 3] }}}}\n\n::: fold\n{B}\n:::\n\n```contents\n```\n"
    )
    files = {
        "report.toml": SETTINGS,
        f"messages/{LANGUAGE}.toml": "".join(catalogue()),
        "chapters/00-index.md": f"# {A}\n\n{prose}",
        "chapters/10-figures.md": f"# {B}\n\n" + "\n".join(fence(*figure) for figure in FIGURES.items()),
    }
    for name, text in files.items():
        (folder / "content" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "content" / name).write_text(text, encoding="utf-8")
    computed(folder)
    return serve(folder / "output")


def bypassed(texts):
    """Return the texts that have a Latin word, or a decimal point."""

    def is_english(text):
        text = FILES.sub("", text)
        return set(re.findall(r"[A-Za-z][A-Za-z_]*", text)) - SETTING_NAMES or re.search(
            r"\d\.(\d\d?|\d{4,})\b", text
        )

    return sorted(filter(is_english, texts))


def test_the_check_finds_english_words_and_numbers():
    assert bypassed([f"{A} 0,65", "1.234", f"{A} of", f"{A} 0.65", "3-D"]) == ["3-D", f"{A} 0.65", f"{A} of"]


@pytest.mark.parametrize("name", ["index", "figure-sources", "404"])
def test_no_page_has_text_from_outside_the_catalogue(name, site, open_page):
    page = open_page(f"{site}{name}.html")
    page.problems.clear()  # The page for a wrong address looks for the front page by trial.
    page.evaluate(WATCH)
    assert bypassed(page.evaluate("[...seen]")) == []
    assert sideways_scroll(page) == 0


def test_no_figure_has_text_from_outside_the_catalogue_however_it_is_used(site, open_page):
    assert FIGURES.keys() == KINDS.keys()
    page = open_page(f"{site}figures.html", reduced_motion="reduce")
    page.evaluate(WATCH)
    worked = {kind: ready(page, kind).evaluate(WORK, WORDS[::5]) for kind in FIGURES}
    pictures = page.evaluate("Promise.all(pictures)")
    seen = page.evaluate("[...seen]") + [
        text for svg in pictures for text in ElementTree.fromstring(svg).itertext()
    ]
    assert not (found := bypassed(seen)), "\n".join(found)
    print(worked)
    assert worked["explorer"] > 20 and len(pictures) >= 6
    assert any(pseudo("PCA of your list") in text for text in seen)


def test_the_page_runs_right_to_left_but_no_picture_is_mirrored(site, open_page):
    def drawn(page):
        """Where each label of each picture stands, from its picture's left edge."""
        return page.evaluate("""() => [...document.querySelectorAll(".figure svg text")].flatMap((text) => {
            const box = text.getBoundingClientRect();
            return box.width ? [box.left - text.closest("svg").getBoundingClientRect().left] : [];
        })""")

    page = open_page(f"{site}figures.html", reduced_motion="reduce")
    all_ready(page)
    page.locator(".masthead summary").click()
    width = page.viewport_size["width"]
    wordmark, menu = (page.locator(part).bounding_box() for part in (".wordmark", ".site-menu"))
    assert wordmark["x"] > width / 2 and 0 <= menu["x"] < width / 2
    assert sideways_scroll(page) == 0
    first, *_, last = (cell.bounding_box()["x"] for cell in page.locator("#table thead th").all())
    assert first > last
    right_to_left = drawn(page)
    page.evaluate("document.dir = 'ltr'")
    assert len(right_to_left) > 30
    assert drawn(page) == pytest.approx(right_to_left, abs=1)
