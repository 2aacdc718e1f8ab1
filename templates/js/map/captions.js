/* The text around a figure's maps: scores, verdict, legend, tour and table. It follows figures/map.html. */
(function (map) {
  const { element, message, messageParts } = Flatwords;
  const TABLE_PAGE = 200;
  /** Where names come in pieces, each line may need several. */
  const FETCHED_TABLE_PAGE = 20;
  const LONGEST_QUOTE = 60;

  const button = (...given) => map.lists.button(...given);

  const quoted = (text) => message("map.quoted", { text: map.labels.shorten(text, LONGEST_QUOTE) });

  /** How many of one row's neighbours the map keeps, as in "keeps 7 of 10". */
  function rowScore({ points, layout }, row) {
    return message("map.score.brief", { kept: layout.kept[row], count: map.neighbours.count(points) });
  }

  /** The sentence that gives a map's score, as parts. `emphasise` wraps the headline number. */
  function scoreParts(summary, subject, noun, emphasise = String) {
    if (!summary) return [message("map.score.none")];
    const values = { ...summary, subject, noun, kept: emphasise(summary.kept) };
    return messageParts(summary.runs > 1 ? "map.score.one_run" : "map.score.only_run", values);
  }

  function showVerdict(root, subject, noun, summary) {
    const score = root.querySelector(".map-score");
    const parts = scoreParts(summary, subject, noun, (kept) => element("b", {}, kept));
    // A screen reader repeats whatever is written here, changed or not.
    if (parts.map((part) => part.textContent ?? part).join("") !== score.textContent) score.replaceChildren(...parts);
    root.querySelector(".map-settings").textContent = summary?.settings ?? "";
    const findings = (summary?.findings ?? []).map(map.lists.finding);
    root.querySelector(".map-verdict dl").replaceChildren(...findings);
  }

  function panelScore(shown, row, anchored) {
    if (!shown.layout) return message("map.score.no_map");
    if (anchored) return row === undefined ? message("map.score.not_here") : rowScore(shown, row);
    const { summary } = shown.layout;
    return message(summary.runs > 1 ? "map.score.brief_one_run" : "map.score.brief", summary);
  }

  /** Above a panel of a grid goes its score. Below goes the chosen word's or, if that is fixed, the tapped one's fate. */
  function showPanel(panel, { shown, spotted }, anchored, active) {
    const { points, layout, word } = shown;
    const row = layout ? map.scene.rowOf(points, word) : undefined;
    const title = panel.querySelector(".map-panel-title");
    title.setAttribute("aria-pressed", active);
    title.lastElementChild.textContent = panelScore(shown, row, anchored);
    const line = (named, text) => [
      element("bdi", {}, map.scene.labelOf(points, named)),
      " ",
      element("span", {}, text),
    ];
    const below = panel.querySelector(".map-panel-word");
    if (anchored) below.replaceChildren(...(spotted ? line(spotted.row, message(`map.fate.${spotted.fate}`)) : []));
    else below.replaceChildren(...(row === undefined ? [] : line(row, rowScore(shown, row))));
  }

  /** The legend has an entry for each group of the figure. Those that this map lacks are hidden. */
  function showGroups(legend, points, chosen) {
    const present = new Set(points.groupNames ?? points.groups).add("");
    legend.classList.toggle("has-choice", Boolean(chosen));
    for (const entry of legend.querySelectorAll("button, option")) {
      entry.hidden = entry.disabled = !present.has(entry.value);
      if (entry.matches("option")) entry.selected = entry.value === chosen;
      else entry.setAttribute("aria-pressed", entry.value === chosen);
    }
  }

  function showIsolated(line, view, noun, reset) {
    line.hidden = !(view.scene && view.shown.box);
    if (line.hidden) return;
    const count = view.colouring.inFocus;
    line.replaceChildren(message("map.box.count", { count, noun }), " ", button(message("map.box.clear"), reset));
  }

  /** A sentence is shown only while the map still shows what it describes. */
  function showTour(tour, steps, state) {
    const index = Number(state.get("tour"));
    const holds = Object.entries(steps[index]).every(([key, value]) => key === "zoom" || state.get(key) === value);
    tour
      .querySelectorAll(".map-tour-text p")
      .forEach((text, place) => text.classList.toggle("is-current", place === (holds ? index : steps.length)));
    tour.querySelector("button").textContent = message(index < steps.length - 1 ? "map.tour.next" : "map.tour.again");
    tour.querySelector(".map-tour-count").textContent = message("map.tour.position", {
      step: index + 1,
      count: steps.length,
    });
  }

  /** The map as a table, for readers who cannot see it. It grows a page at a time, as `load(rows)` allows. */
  function showTable(holder, view, choose, load) {
    const { points, layout } = view.shown;
    const rows = view.scene ? view.rowsInFocus() : [];
    const [body, more] = [holder.querySelector("tbody"), holder.lastElementChild];
    const label = (row) => map.labels.shorten(map.scene.labelOf(points, row), 80);
    const line = (row) => {
      const name = button(label(row), () => choose(points.words[row]));
      const group = view.config.groupColours.length ? [points.groups?.[row] ?? ""] : [];
      const texts = [...group, layout.kept[row], points.neighbours[row].slice(0, 3).map(label).join(", ")];
      const cells = texts.map((text) => element("td", {}, String(text)));
      return element("tr", {}, element("th", { scope: "row" }, name), cells);
    };
    const extend = (more.onclick = async () => {
      const page = rows.slice(0, points.namePieces ? FETCHED_TABLE_PAGE : TABLE_PAGE);
      // After a failure the button is there to try again.
      const loaded = await load(page).then(
        () => true,
        () => false,
      );
      if (more.onclick !== extend || page[0] !== rows[0]) return;
      if (loaded) body.append(...rows.splice(0, page.length).map(line));
      more.hidden = !rows.length;
    });
    body.replaceChildren();
    extend();
  }

  const show = { showVerdict, showPanel, showGroups, showIsolated, showTour, showTable };
  map.captions = { quoted, rowScore, scoreParts, ...show };
})((Flatwords.map ??= {}));
