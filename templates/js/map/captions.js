/* The text around a figure's maps: scores, verdict, legend, tour and table. It follows figures/map.html. */
(function (map) {
  const { element, message, messageParts, svg } = Flatwords;
  const TABLE_PAGE = 200;
  const LONGEST_QUOTE = 60;

  function button(text, onClick, attributes) {
    const made = element("button", { type: "button", ...attributes }, text);
    made.addEventListener("click", onClick);
    return made;
  }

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
    const findings = (summary?.findings ?? []).map(({ topic, grade, answer, reason }) => {
      const question = element("dt", {}, `${topic} `, element("b", { "data-grade": grade }, answer));
      return element("div", {}, question, element("dd", {}, reason));
    });
    root.querySelector(".map-verdict dl").replaceChildren(...findings);
  }

  function panelScore(shown, row, anchored) {
    if (!shown.layout) return message("map.score.no_map");
    if (anchored) return row === undefined ? message("map.score.not_here") : rowScore(shown, row);
    const { summary } = shown.layout;
    return message(summary.runs > 1 ? "map.score.brief_one_run" : "map.score.brief", summary);
  }

  /** Above a panel of a grid goes its score. Below goes the chosen word's or, if that is fixed, the tapped one's fate. */
  function showPanel(panel, { shown, neighbours }, anchored, active) {
    const { points, layout, word, spot } = shown;
    const row = layout ? map.scene.rowOf(points, word) : undefined;
    const title = panel.querySelector(".map-panel-title");
    title.setAttribute("aria-pressed", active);
    title.lastElementChild.textContent = panelScore(shown, row, anchored);
    const line = (named, text) => [
      element("bdi", {}, map.scene.labelOf(points, named)),
      " ",
      element("span", {}, text),
    ];
    const tapped = neighbours.find((one) => points.words[one.row] === spot);
    const below = panel.querySelector(".map-panel-word");
    if (anchored) below.replaceChildren(...(tapped ? line(tapped.row, message(`map.fate.${tapped.fate}`)) : []));
    else below.replaceChildren(...(row === undefined ? [] : line(row, rowScore(shown, row))));
  }

  const legends = new WeakMap();

  /** The legend is also the way to see one group at a time. With more groups than colours it is a menu. */
  function showGroups(legend, { shown, config }, chosen, pick) {
    const colours = map.colouring.groupColours(shown.points, config);
    const groups = [...colours.keys()];
    if (legends.get(legend) !== JSON.stringify(groups)) {
      legends.set(legend, JSON.stringify(groups));
      if (groups.length > config.colours.groups.length) {
        const options = [
          ["", message("map.legend.all_groups", { count: groups.length })],
          ...groups.map((name) => [name, name]),
        ];
        const menu = element(
          "select",
          { "aria-label": message("map.legend.group") },
          options.map(([value, text]) => element("option", { value }, text)),
        );
        menu.addEventListener("change", () => pick(menu.value));
        legend.replaceChildren(menu);
      } else {
        legend.replaceChildren(
          ...groups.map((name) => {
            const swatch = svg(
              "svg",
              { viewBox: "0 0 10 10", "aria-hidden": "true" },
              svg("circle", { cx: 5, cy: 5, r: 5, fill: colours.get(name) }),
            );
            const toggle = ({ currentTarget }) => pick(currentTarget.matches("[aria-pressed=true]") ? "" : name);
            return button([swatch, element("bdi", {}, name)], toggle, { value: name });
          }),
        );
      }
    }
    legend.classList.toggle("has-choice", Boolean(chosen));
    for (const part of legend.children) {
      if (part.matches("select")) part.value = chosen;
      else part.setAttribute("aria-pressed", part.value === chosen);
    }
  }

  function showIsolated(line, view, noun, reset) {
    line.hidden = !(view.scene && view.shown.box);
    if (line.hidden) return;
    const count = view.rowsInFocus().length;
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

  /** The map as a table, for readers who cannot see it. It grows a page at a time. */
  function showTable(holder, view, noun, choose) {
    if (!view.scene) return holder.replaceChildren();
    const { points, layout } = view.shown;
    const rows = view.rowsInFocus();
    const label = (row) => map.labels.shorten(map.scene.labelOf(points, row), 80);
    const headings = [
      noun[0].toUpperCase() + noun.slice(1),
      ...(points.groups ? [message("map.legend.group")] : []),
      message("map.fate.kept"),
      message("map.table.nearest"),
    ];
    const body = element("tbody");
    const more = button(message("map.table.more"), addPage);
    function addPage() {
      body.append(
        ...rows.splice(0, TABLE_PAGE).map((row) =>
          element(
            "tr",
            {},
            element(
              "th",
              { scope: "row" },
              button(label(row), () => choose(points.words[row])),
            ),
            points.groups ? element("td", {}, points.groups[row]) : [],
            element("td", {}, String(layout.kept[row])),
            element("td", {}, points.neighbours[row].slice(0, 3).map(label).join(", ")),
          ),
        ),
      );
      more.hidden = !rows.length;
    }
    addPage();
    const head = element(
      "thead",
      {},
      element(
        "tr",
        {},
        headings.map((text) => element("th", { scope: "col" }, text)),
      ),
    );
    holder.replaceChildren(element("table", {}, head, body), more);
  }

  map.captions = {
    quoted,
    rowScore,
    scoreParts,
    showVerdict,
    showPanel,
    showGroups,
    showIsolated,
    showTour,
    showTable,
  };
})((Flatwords.map ??= {}));
