/*
 * A search box with suggestions, for the macro `search` in figures/map-parts.html.
 *
 *   Flatwords.map.bindSearch(element, { points: () => ({ words, labels, unsuggested }), choose(word) {} });
 *
 * Two more options are for the explorer. `expression(typed)` may return {text, run}, which is offered first.
 * With `takesOnBlur`, leaving the box chooses what it holds, even a word that the points lack.
 */
(function (map) {
  const { element, message } = Flatwords;
  const MOST_SUGGESTIONS = 7;
  const MOST_SPELLINGS = 4;
  const folded = new WeakMap();

  /** Ignores case and accents, so that "naive" finds "Naïve". */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .trim();

  function foldedTexts(points) {
    const texts = points.labels ?? points.words;
    if (!folded.has(texts)) folded.set(texts, texts.map(fold));
    return folded.get(texts);
  }

  /** The [row, folded text] pairs that may be offered to a reader who typed something else. See offensive.py. */
  function suggestible(points) {
    const withheld = new Set(points.unsuggested);
    return [...foldedTexts(points).entries()].filter(([row]) => !withheld.has(row));
  }

  /** The row that is meant: the same spelling if there is one, else the same but for case and accents, else -1. */
  function find(points, typed) {
    const exact = (points.labels ?? points.words).indexOf(typed.trim().normalize());
    return exact >= 0 ? exact : foldedTexts(points).indexOf(fold(typed));
  }

  /** The rows that begin with the typed text, and then those that contain it. */
  function completions(points, typed) {
    const query = fold(typed);
    const [begin, contain] = [[], []];
    for (const [row, text] of suggestible(points)) {
      const at = text.indexOf(query);
      if (at >= 0) (at ? contain : begin).push(row);
    }
    return [...begin, ...contain];
  }

  /** The optimal string alignment distance: letters to add, drop, change or swap. */
  function editDistance(one, other) {
    let [older, last] = [[], Array.from({ length: other.length + 1 }, (_, index) => index)];
    for (let i = 1; i <= one.length; i++) {
      const line = [i];
      for (let j = 1; j <= other.length; j++) {
        line[j] = Math.min(last[j] + 1, line[j - 1] + 1, last[j - 1] + (one[i - 1] === other[j - 1] ? 0 : 1));
        if (i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1]) {
          line[j] = Math.min(line[j], older[j - 2] + 1);
        }
      }
      [older, last] = [last, line];
    }
    return last[other.length];
  }

  /** Likely corrections of a typo. They keep its first letter: a change there usually makes an unrelated word. */
  function nearSpellings(points, typed) {
    const query = fold(typed).slice(0, 40);
    const allowed = query.length < 5 ? 1 : query.length < 9 ? 2 : 3;
    return suggestible(points)
      .filter(([, text]) => text[0] === query[0] && Math.abs(text.length - query.length) <= allowed)
      .map(([row, text]) => ({ row, distance: editDistance(query, text) }))
      .filter(({ distance }) => distance <= allowed)
      .sort((one, other) => one.distance - other.distance)
      .slice(0, MOST_SPELLINGS)
      .map(({ row }) => row);
  }

  let boxes = 0;

  function bindSearch(root, { points, choose, expression, takesOnBlur = false }) {
    const [input, popup, note, list] = ["input", ".map-popup", ".map-search-note", "ul"].map((part) =>
      root.querySelector(part),
    );
    list.id = `map-suggestions-${++boxes}`;
    input.setAttribute("aria-controls", list.id);
    let options = [];
    let active = -1;

    function activate(index) {
      active = index;
      [...list.children].forEach((option, place) => option.setAttribute("aria-selected", place === index));
      if (index < 0) input.removeAttribute("aria-activedescendant");
      else input.setAttribute("aria-activedescendant", list.children[index].id);
    }

    function show(found, text = "") {
      options = found;
      note.textContent = text;
      list.replaceChildren(
        ...options.map((option, index) => {
          const item = element("li", { id: `${list.id}-${index}`, role: "option", dir: "auto" }, option.text);
          item.addEventListener("click", () => take(option));
          return item;
        }),
      );
      list.hidden = !options.length;
      popup.classList.toggle("is-open", Boolean(options.length || text));
      input.setAttribute("aria-expanded", options.length > 0);
      activate(-1);
    }

    const optionFor = (row) => ({
      row,
      text: map.labels.shorten(map.scene.labelOf(points(), row), 120),
      run: () => choose(points().words[row]),
    });

    /** The option that the typed text stands for, if any. All others are guesses. */
    function meant() {
      const row = find(points(), input.value);
      return row >= 0 ? optionFor(row) : expression?.(input.value);
    }

    /** `submitted` is true once the reader has pressed Enter on text that stands for nothing. */
    function update(submitted) {
      if (!input.value.trim() || !points()) return show([]);
      const exact = meant();
      const others = completions(points(), input.value).filter((row) => row !== exact?.row);
      const guesses = others.slice(0, MOST_SUGGESTIONS - Boolean(exact)).map(optionFor);
      if (exact) {
        show([exact, ...guesses]);
        return activate(0);
      }
      const typed = map.labels.shorten(input.value.trim());
      if (guesses.length) return show(guesses, submitted ? message("search.contained", { typed }) : "");
      const near = nearSpellings(points(), input.value).map(optionFor);
      show(near, message(near.length ? "search.near" : "search.absent", { typed }));
    }

    function take({ run }) {
      input.value = "";
      show([]);
      // On a phone the keyboard would go on hiding the map.
      if (matchMedia("(pointer: coarse)").matches) input.blur();
      run();
    }

    input.addEventListener("input", () => update());
    input.addEventListener("focus", () => update());
    input.addEventListener("blur", () => {
      const typed = input.value.trim();
      if (takesOnBlur && typed && points()) take(meant() ?? { run: () => choose(typed) });
      else show([]);
    });
    popup.addEventListener("mousedown", (event) => event.preventDefault());
    input.addEventListener("keydown", (event) => {
      const count = options.length;
      if (event.isComposing) return;
      if (event.key === "ArrowDown" && count) activate((active + 1) % count);
      else if (event.key === "ArrowUp" && count) activate((Math.max(active, 0) + count - 1) % count);
      else if (event.key === "Enter" && active >= 0) take(options[active]);
      else if (event.key === "Enter") update(true);
      else if (event.key === "Escape") {
        if (takesOnBlur) input.value = "";
        show([]);
      } else return;
      event.preventDefault();
    });
  }

  map.bindSearch = bindSearch;
  map.search = { find, nearSpellings };
})((Flatwords.map ??= {}));
