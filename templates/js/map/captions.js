/* The text around a figure's maps: scores, verdict, legend, tour and table. It follows figures/map.html. */
(function (map) {
  const { element, svg } = Flatwords;
  const TABLE_PAGE = 200;

  function button(text, onClick, attributes) {
    const made = element("button", { type: "button", ...attributes }, text);
    made.addEventListener("click", onClick);
    return made;
  }

  function showVerdict(root, subject, summary) {
    const score = root.querySelector(".map-score");
    const parts = summary
      ? [`${subject} keeps `, element("b", {}, summary.kept), ` ${summary.score}`]
      : ["There is no map to score."];
    // A screen reader repeats whatever is written here, changed or not.
    if (parts.map((part) => part.textContent ?? part).join("") !== score.textContent) score.replaceChildren(...parts);
    root.querySelector(".map-settings").textContent = summary?.settings ?? "";
    root
      .querySelector(".map-verdict dl")
      .replaceChildren(
        ...(summary?.findings ?? []).map(({ topic, answer, reason }) =>
          element(
            "div",
            {},
            element("dt", {}, `${topic}? `, element("b", { "data-answer": answer }, answer)),
            element("dd", {}, reason),
          ),
        ),
      );
  }

  function showPanel(panel, { shown }, anchored, active) {
    const { points, layout, word } = shown;
    const row = layout ? map.scene.rowOf(points, word) : undefined;
    const kept = anchored ? layout?.kept[row] : layout?.summary.kept;
    const title = panel.querySelector(".map-panel-title");
    title.setAttribute("aria-pressed", active);
    title.lastElementChild.textContent =
      kept === undefined ? (layout ? "not here" : "no map") : `keeps ${kept} ${layout.summary.brief}`;
    const line =
      row === undefined
        ? []
        : [element("bdi", {}, map.scene.labelOf(points, row)), " ", element("span", {}, `keeps ${layout.kept[row]}`)];
    panel.querySelector(".map-panel-word")?.replaceChildren(...line);
  }

  const legends = new WeakMap();

  /** The legend is also the way to see one group at a time. With more groups than colours it is a menu. */
  function showGroups(legend, points, palette, chosen, pick) {
    const groups = map.colouring.groupsOf(points);
    if (legends.get(legend) !== JSON.stringify(groups)) {
      legends.set(legend, JSON.stringify(groups));
      if (groups.length > palette.length) {
        const options = [["", `All ${groups.length} groups`], ...groups.map((name) => [name, name])];
        const menu = element(
          "select",
          { "aria-label": "Group" },
          options.map(([value, text]) => element("option", { value }, text)),
        );
        menu.addEventListener("change", () => pick(menu.value));
        legend.replaceChildren(menu);
      } else {
        legend.replaceChildren(
          ...groups.map((name, index) => {
            const swatch = svg(
              "svg",
              { viewBox: "0 0 10 10", "aria-hidden": "true" },
              svg("circle", { cx: 5, cy: 5, r: 5, fill: palette[index] }),
            );
            const toggle = ({ currentTarget }) => pick(currentTarget.matches("[aria-pressed=true]") ? "" : name);
            return button([swatch, element("bdi", {}, name)], toggle, { value: name });
          }),
        );
      }
    }
    for (const part of legend.children) {
      if (part.matches("select")) part.value = chosen;
      else part.setAttribute("aria-pressed", part.value === chosen);
    }
  }

  function showIsolated(line, view, noun, reset) {
    line.hidden = !(view.scene && view.shown.box);
    if (line.hidden) return;
    const count = view.rowsInFocus().length;
    line.replaceChildren(
      `Showing the ${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"} in your box. `,
      button("Show all", reset),
    );
  }

  /** A sentence is shown only while the map still shows what it describes. */
  function showTour(tour, steps, state) {
    const index = Number(state.get("tour"));
    const told = Object.entries(steps[index]).every(([key, value]) => key === "zoom" || state.get(key) === value);
    tour
      .querySelectorAll(".map-tour-text p")
      .forEach((text, place) => text.classList.toggle("is-current", place === (told ? index : steps.length)));
    tour.querySelector("button").textContent = index < steps.length - 1 ? "Next" : "Again";
    tour.querySelector(".map-tour-count").textContent = `${index + 1} of ${steps.length}`;
  }

  /** The map for someone who cannot see it. It grows a page at a time. */
  function showTable(holder, view, noun, choose) {
    if (!view.scene) return holder.replaceChildren();
    const { points, layout } = view.shown;
    const rows = view.rowsInFocus();
    const label = (row) => map.labels.shorten(map.scene.labelOf(points, row), 80);
    const headings = [noun[0].toUpperCase() + noun.slice(1), points.groups && "Group", "Kept", "Truly nearest"].filter(
      Boolean,
    );
    const body = element("tbody");
    const more = button("Show more", addPage);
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

  map.captions = { showVerdict, showPanel, showGroups, showIsolated, showTour, showTable };
})((Flatwords.map ??= {}));
