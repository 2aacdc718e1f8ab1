/*
 * A figure's maps as they stand, for its download menu.
 * The picture is one Vega-Lite chart (figures/map/spec.py), which this file only supplies with rows.
 */
(function (map) {
  const { message } = Flatwords;
  const DASHES = { lost: [5, 3], false: [1.5, 2.5], lengthened: [3, 2] };
  const ALIGNS = { start: "left", middle: "center", end: "right" };
  const LINE_HEIGHT = 19;
  const SWATCH_WIDTH = 16;
  const LONGEST_NAME = 60;
  const LONGEST_TITLE = 100;
  const MOST_DOTS = 25_000;
  const RAMP_ENTRIES = 6;

  /** Breaks items into lines no wider than `width`. */
  function wrap(items, widthOf, width) {
    const lines = [];
    let used = Infinity;
    for (const item of items) {
      if (used + widthOf(item) > width) {
        lines.push([]);
        used = 0;
      }
      lines[lines.length - 1].push({ item, x: used });
      used += widthOf(item);
    }
    return lines;
  }

  function textRow(text, x, y, fill, { fontSize = 13, bold = false, align = "left" } = {}) {
    return { layer: "text", text, x, y, fill, fontSize, align, fontWeight: bold ? "bold" : "normal" };
  }

  const widthOf = (text, bold) => map.labels.measure(`${text} `, `${bold ? "bold " : ""}13px Helvetica, Arial`);

  /** A panel's title, and then what the page says around it. */
  function heading({ view, entry, title, word: anchor }, { data: { noun }, state }) {
    const { points, layout, word, group, box, topic, matches, find, filter } = view.shown;
    const { quoted, rowScore, scoreParts } = map.captions;
    const row = layout ? map.scene.rowOf(points, word) : undefined;
    const titles = [
      anchor && title,
      entry.title,
      state.get("pick"),
      group,
      map.topics.find(points, topic)?.name,
    ].filter(Boolean);
    const [count, drawn] = [view.colouring?.inFocus, view.scene?.inFocus.length];
    const pictured = drawn > MOST_DOTS && map.dots.thinned(view.scene.inFocus, MOST_DOTS).length;
    const sample = (shown, all) =>
      message("map.sample.pictured", { shown: Flatwords.format.number(shown, 0), count: all, noun });
    return [
      titles.map((text) => map.labels.shorten(text, LONGEST_TITLE)).join(" · "),
      entry.failure ?? scoreParts(layout?.summary, message("map.this_map"), noun).join(""),
      row !== undefined && `${quoted(map.scene.labelOf(points, row))} ${rowScore(view.shown, row)}`,
      layout && box && message("map.box.count", { count, noun }),
      layout && matches && message("map.matches.count", { count, typed: quoted(find) }),
      ...map.filters.resolve(points, filter).map(map.filters.describe),
      layout &&
        (pictured ? sample(pictured, drawn) : layout.known < points.count && sample(layout.known, points.count)),
      view.scene?.arrows.some(({ kind }) => kind === "lengthened") && message("map.dashed_arrows"),
    ].filter(Boolean);
  }

  /** The heading, above the stage. */
  function headingRows(paragraphs, view, size) {
    const lines = paragraphs.flatMap((text, index) => {
      const bold = index === 0;
      return wrap(text.split(" "), (word) => widthOf(word, bold), size).map((words) => ({ words, bold }));
    });
    return lines.map(({ words, bold }, index) => {
      const text = words.map(({ item }) => item).join(" ");
      return textRow(text, 0, (index - lines.length) * LINE_HEIGHT, view.config.colours.marks.chosen, { bold });
    });
  }

  /** The colours and marks that are in use, below the stage. Groups are left out once their colours repeat. */
  function legendRows({ colouring, neighbours, config: { colours, shapes } }, size) {
    const used = new Set(colouring.ofRow);
    const inUse = colouring.key.filter(({ name }, index) => name && used.has(index));
    // A few steps explain a ramp.
    const step = colouring.ordered ? Math.ceil(inUse.length / RAMP_ENTRIES) : 1;
    const named = inUse.filter((_, at) => at % step === 0 || at === inUse.length - 1);
    const fates = ["kept", "lost", "false"].filter((fate) => neighbours.some((one) => one.fate === fate));
    const lines = [
      fates.map((fate) => [message(`map.fate.${fate}`), colours.marks[fate], shapes[fate]]),
      (named.length <= colours.groups.length ? named : []).map(({ name, colour }) => [name, colour, shapes.picked]),
    ]
      .map((entries) => entries.map(([name, ...symbol]) => [map.labels.shorten(name, LONGEST_NAME), ...symbol]))
      .flatMap((entries) => wrap(entries, ([name]) => widthOf(name) + 2 * SWATCH_WIDTH, size));
    return lines.flatMap((line, index) =>
      line.flatMap(({ item: [name, fill, shape], x }) => {
        const y = size + (index + 1) * LINE_HEIGHT;
        return [
          { layer: "symbol", x: x + 6, y, fill, shape, angle: 0 },
          textRow(name, x + SWATCH_WIDTH, y, colours.marks.chosen),
        ];
      }),
    );
  }

  /** What is on the stage, in pixels. */
  function stageRows(view, size) {
    const scene = view.sceneAt(size);
    const { colours, shapes } = view.config;
    const { key, ofRow } = scene.colouring;
    const onStage = ({ x, y }) => Math.min(x, y) >= 0 && Math.max(x, y) <= size;
    // The rows in focus may be few among many, and are what the picture is of.
    const faint = scene.inSight.filter((row) => !ofRow[row]);
    const rows = [faint, scene.inFocus].flatMap((some) => [...map.dots.thinned(some, MOST_DOTS)]);
    const dots = Array.from(map.dots.drawingOrder(scene.colouring, rows), (row) => ({
      layer: "dot",
      word: view.shown.points.words[row],
      x: scene.pixels[row * 3],
      y: scene.pixels[row * 3 + 1],
      fill: key[ofRow[row]].colour,
      size: (2 * scene.radius * map.dots.relativeRadius(scene, row)) ** 2,
      opacity: scene.opacity * map.dots.OPACITY,
    }));
    const lines = scene.lines.map(({ role, kind, spot, from, to }) => ({
      layer: "line",
      x: from.x,
      y: from.y,
      x2: to.x,
      y2: to.y,
      stroke: role === "guide" ? colours.ungrouped : (colours.marks[kind] ?? colours.marks.picked),
      strokeDash: (role !== "leader" && DASHES[kind]) || [],
      strokeWidth: spot ? 2.4 : 1.2,
    }));
    const symbols = [
      ...scene.arrows.map(({ to, angle }) => ({ ...to, angle, shape: shapes.arrow, fill: colours.marks.picked })),
      ...scene.marks.map(({ x, y, kind }) => ({ x, y, angle: 0, shape: shapes[kind], fill: colours.marks[kind] })),
    ].map((symbol) => ({ layer: "symbol", ...symbol }));
    const plain = scene.marks.length ? colours.muted : colours.marks.chosen;
    const labels = scene.labels.map(({ text, x, y, dx, dy, kind, bold, anchor }) =>
      textRow(text, x + dx, y + dy, colours.marks[kind] ?? plain, {
        fontSize: scene.font.size,
        bold,
        align: ALIGNS[anchor],
      }),
    );
    const names = scene.names.flatMap(({ lines: texts, fontSize, isLead: bold, isApart }) =>
      texts.map(({ text, x, y }) =>
        textRow(text, x, y, isApart ? colours.muted : plain, { fontSize, bold, align: "center" }),
      ),
    );
    return [...dots.filter(onStage), ...lines, ...symbols.filter(onStage).reverse(), ...names, ...labels];
  }

  function chartRows(figure, panels, size) {
    const rounded = (value) => (typeof value === "number" ? Flatwords.format.rounded(value, 2) : value);
    return panels.flatMap((panel, index) => {
      const { view } = panel;
      const drawn = view.scene ? [...stageRows(view, size), ...legendRows(view, size)] : [];
      return [...headingRows(heading(panel, figure), view, size), ...drawn].map((row) =>
        Object.fromEntries([["panel", index], ...Object.entries(row).map(([name, value]) => [name, rounded(value)])]),
      );
    });
  }

  /** The closeness on screen, as a number that a spreadsheet can sort. */
  function csvNumber(closeness) {
    const text = map.neighbours.closenessText(closeness);
    return text && Flatwords.format.parse(text);
  }

  /** Add a row's whole text, link and cells. A heading that the line has already gets a suffix. */
  function withDetails(line, { detailsOf, columns }, row) {
    const { text, link, cells = [] } = detailsOf?.[row] ?? {};
    const own = {
      ...line,
      ...(text !== undefined && { text: text || line.label }),
      ...(link !== undefined && { link }),
    };
    const headings = cells.map((_, at) => columns[at].name).map((name) => (name in own ? `${name} (2)` : name));
    return { ...own, ...Object.fromEntries(cells.map((cell, at) => [headings[at], cell])) };
  }

  /** A line for each row in focus, and for the chosen word and its neighbours, which come first. */
  function tableRows({ view, entry }) {
    if (!view.scene) return [];
    const { points, layout, word } = view.shown;
    const related = new Map(view.neighbours.map((neighbour) => [neighbour.row, neighbour]));
    const chosen = related.size ? [map.scene.rowOf(points, word)] : [];
    const measure = points.metric === "euclidean" ? "distance" : "cosine";
    const relation = ({ fate, closeness } = {}) => ({ chosen: word, neighbour: fate, [measure]: csvNumber(closeness) });
    const inFocus = view.rowsInFocus();
    if (points.ranks) inFocus.sort((one, other) => points.ranks[one] - points.ranks[other]);
    const coordsOf = (row) => Array.from(layout.flat.subarray(row * layout.dims, (row + 1) * layout.dims));
    const lines = [...new Set([...chosen, ...related.keys(), ...inFocus])].map((row) => [
      row,
      {
        ...entry.facets,
        word: points.words[row],
        ...(points.labels && { label: points.labels[row] }),
        ...(points.groups && { group: points.groups[row] }),
        ...Object.fromEntries(coordsOf(row).map((value, axis) => ["xyz"[axis], value])),
        ...(layout.kept && { kept: layout.kept[row] }),
        ...Object.fromEntries(map.topics.ofRow(points, row).map(({ name, level }) => [`topic_${level + 1}`, name])),
        ...(related.size && relation(related.get(row))),
      },
    ]);
    return lines.map(([row, line]) => withDetails(line, points, row));
  }

  /** Returns what `figure.offer` takes. `panels` are those of widget.js, and `loadRows()` loads all their rows in focus. */
  map.downloads = (figure, panels, loadRows) => {
    const columns = figure.data.columns ?? 1;
    const charts = () => figure.load(figure.data.config.downloadFile);
    return {
      async svg() {
        const [{ chart, size }, embed] = await Promise.all([charts(), figure.vega()]);
        const grid = { ...chart, layout: { ...chart.layout, columns } };
        const { view } = await embed(Flatwords.element("div"), grid, {
          data: { rows: chartRows(figure, panels, size) },
        });
        return view.toSVG().finally(() => view.finalize());
      },
      async spec() {
        const { spec, size } = await charts();
        return { ...spec, columns, data: { values: chartRows(figure, panels, size) } };
      },
      rows: () => loadRows().then(() => panels.flatMap(tableRows)),
    };
  };
})((Flatwords.map ??= {}));
