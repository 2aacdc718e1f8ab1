(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {"map.this_map":"This map","map.stage_2d":"{title}. Arrow keys step between {noun.plural}. Enter chooses.","map.stage_3d":"{title}. Arrow keys turn it, and with Shift step between {noun.plural}. Enter chooses.","map.drag_to_turn":"Drag to turn","map.drag_a_box":"Drag a box","map.dashed_arrows":"A dashed arrow is too short to see, so it is drawn longer to show its direction.","map.quoted":"“{text}”","map.button.play":"Play","map.button.pause":"Pause","map.score.only_run":"{subject} keeps {kept} of each {noun}’s {count} nearest neighbours; chance would keep {chance}.","map.score.one_run":"{subject} keeps {kept} of each {noun}’s {count} nearest neighbours in this run (one of {runs}); chance would keep {chance}.","map.score.none":"There is no map to score.","map.score.brief":"keeps {kept} of {count}","map.score.brief_one_run":"keeps {kept} of {count} in this run","map.score.no_map":"no map","map.score.not_here":"not here","map.word.absent":"{word} isn’t on this map.","map.word.look_closer":"Look closer","map.word.go_to":"Go to {word}","map.fate.kept":"Kept","map.fate.lost":"Lost","map.fate.false":"False","map.closeness.cosine":"Numbers are cosines in the full space: 1 is most alike.","map.closeness.euclidean":"Numbers are distances in the full space: 0 is most alike.","map.explanation.kept":"In the full space, {other} is the {rank} to {word}, and the map keeps it close.","map.explanation.lost":"In the full space, {other} is the {rank} to {word}. The map puts {count} others closer.","map.explanation.false":"The map invented this. {other} is drawn close to {word}, but is not among its {count} nearest in the full space. There, {other} is closest to {first} and {second}.","map.rank.1":"nearest","map.rank.2":"second nearest","map.rank.3":"third nearest","map.rank.later":"{rank}th nearest","map.tour.next":"Next","map.tour.again":"Again","map.tour.position":"{step} of {count}","map.legend.group":"Group","map.placement.0":"few kept","map.placement.1":"some kept","map.placement.2":"about half kept","map.placement.3":"many kept","map.placement.4":"most kept","map.box.count":{"=1":"Showing the {count} {noun} in your box.","other":"Showing the {count} {noun.plural} in your box."},"map.box.clear":"Show all","map.table.more":"Show more","map.sample.pictured":"The picture shows {shown} of the {count} {noun.plural} in view, spread evenly.","map.matches.count":{"=1":"{count} match for {typed}","other":"{count} matches for {typed}"},"map.matches.none":"Nothing matches {typed}.","map.matches.hidden":{"=1":"Your other choices leave out {count} more.","other":"Your other choices leave out {count} more."},"map.matches.clear":"Clear the search","map.matches.by_topic":"By topic","map.matches.first":"Some of them","map.matches.share":"{count} · {share} of topic","map.details.topic":"Topic","map.details.link":"Open the link","map.filter.from":"From","map.filter.to":"To","map.filter.hint":"Drag across the bars to show only some.","map.filter.categories":"Show only some of {column}","map.filter.range":"from {low} through {high}","map.filter.chip":"{column}: {values}","map.filter.remove":"Stop filtering by {column}","map.filter.count":{"=1":"Showing {count} {noun}.","other":"Showing {count} {noun.plural}."},"map.filter.bin":"{name}: {count}","map.topic.separator":"; ","map.topic.size":{"=1":"{count} {noun}, {share} of all","other":"{count} {noun.plural}, {share} of all"},"map.topic.within":"Part of {parent}","map.topic.typical":"Most typical","map.topic.children":"Within it","map.topic.clear":"Clear the chosen topic","search.absent":"Sorry, “{typed}” isn’t on this map. Try another.","search.near":"Sorry, “{typed}” isn’t on this map. Did you mean:","search.contained":"“{typed}” by itself isn’t on this map. These contain it:"});
/* The geometry of arrows, axes and guides, in pixels. scene.js gathers them. */
(function (map) {
  // As in figures/map/still.py: an arrow under the first length is drawn dashed at the second.
  const SHORT_ARROW = 30;
  const LENGTHENED_ARROW = 46;
  const ARROW_GAP = 6;
  const ARROW_BOX = 5;
  const CIRCLE_SEGMENTS = 48;

  /** An arrow between two distinct points, with the `angle` of its head and the `boxes` that labels keep out of. */
  function arrow(from, head) {
    const length = Math.hypot(head.x - from.x, head.y - from.y);
    const along = (pixels) => ({
      x: from.x + ((head.x - from.x) * pixels) / length,
      y: from.y + ((head.y - from.y) * pixels) / length,
    });
    const isShort = length < SHORT_ARROW;
    return {
      role: "arrow",
      kind: isShort ? "lengthened" : null,
      from,
      to: along(isShort ? LENGTHENED_ARROW : length - ARROW_GAP),
      angle: (Math.atan2(head.y - from.y, head.x - from.x) * 180) / Math.PI,
      boxes: (isShort ? [11, 21, 31, 41] : [11, length - 11])
        .map(along)
        .map(({ x, y }) => [x, y, ARROW_BOX, ARROW_BOX]),
    };
  }

  /** Two great circles around a 3-D map, as line segments. They show how it is rotated. */
  function greatCircles({ camera, size }) {
    const { rotate, toPixels } = map.geometry;
    const circles = [(cos, sin) => [cos, 0.3 * sin, 0.954 * sin], (cos, sin) => [0.3 * sin, cos, 0.954 * sin]];
    return circles.flatMap((circle) => {
      const corner = (step) => {
        const angle = (2 * Math.PI * step) / CIRCLE_SEGMENTS;
        const [x, y] = toPixels(rotate(circle(Math.cos(angle), Math.sin(angle)), camera), camera, size);
        return { x, y };
      };
      return Array.from({ length: CIRCLE_SEGMENTS }, (_, step) => ({
        role: "guide",
        from: corner(step),
        to: corner(step + 1),
      }));
    });
  }

  /** The two lines through the origin. */
  const axisLines = ({ x, y }, size) => [
    { role: "guide", from: { x: 0, y }, to: { x: size, y } },
    { role: "guide", from: { x, y: 0 }, to: { x, y: size } },
  ];

  /** Titles for the four ends of two axes, each with the box that it takes. */
  function axisTitles({ x = [], y = [] }, size, font) {
    const ends = [
      [x[0], -1, 0],
      [x[1], 1, 0],
      [y[0], 0, 1],
      [y[1], 0, -1],
    ];
    return ends
      .filter(([text]) => text)
      .map(([title, across, down]) => {
        const word = map.labels.shorten(title);
        const text = across < 0 ? `← ${word}` : `${word} ${across > 0 ? "→" : down < 0 ? "↑" : "↓"}`;
        const wide = map.labels.measure(text, `bold ${font.size}px ${font.family}`) / 2 + 4;
        const box = [size / 2 + across * (size / 2 - wide), size / 2 + down * (size / 2 - font.size), wide, font.size];
        return { kind: "axis", text, x: box[0], y: box[1], dx: 0, dy: 0, anchor: "middle", box };
      });
  }

  map.annotations = { arrow, greatCircles, axisLines, axisTitles };
})((Flatwords.map ??= {}));

/* Drawing a box on a view to isolate a region. A box is [left, bottom, right, top], in the units of geometry.js. */
(function (map) {
  class BoxSelect {
    /** Whether the next drag draws a box. */
    armed = false;

    constructor(view) {
      this.view = view;
      view.stage.dataset.boxTip = Flatwords.message("map.drag_a_box");
      this.frame = view.stage.appendChild(Flatwords.element("div", { class: "map-box", hidden: "" }));
    }

    arm(armed) {
      this.armed = this.view.stage.classList.toggle("is-boxing", armed);
      this.view.onChange?.();
    }

    /** Show the box between two pixels, or given none, hide it. */
    outline(one, other) {
      this.frame.hidden = !one;
      if (!one) return;
      const [left, top] = [0, 1].map((axis) => `${Math.min(one[axis], other[axis])}px`);
      const [width, height] = [0, 1].map((axis) => `${Math.abs(one[axis] - other[axis])}px`);
      Object.assign(this.frame.style, { left, top, width, height });
    }

    /** Zoom to the box between two pixels (by default, all that is in sight) and report it, unless it is empty. */
    isolate(one = [0, 0], other = [this.view.size, this.view.size]) {
      const { view } = this;
      const { camera, size } = view;
      const [[x1, y1], [x2, y2]] = [one, other].map((pixel) => map.geometry.fromPixel(pixel, camera, size));
      const box = [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
      // A 3-D map's box keeps the angles at which it was drawn, so that it holds the same words as the map turns.
      if (view.scene.is3d) box.push(camera.yaw, camera.pitch);
      this.arm(false);
      const inside = this.holds(box);
      if (!view.colouring.ofRow.some((_, row) => inside(row))) return;
      view.flyTo(map.geometry.framing(camera, box));
      view.on.box?.(box);
    }

    /** Returns a test of whether a row is in a box. */
    holds([left, bottom, right, top, yaw = 0, pitch = 0]) {
      const xyz = map.geometry.rotate(this.view.fitted.xyz, { yaw, pitch });
      return (row) =>
        xyz[row * 3] >= left && xyz[row * 3] <= right && xyz[row * 3 + 1] >= bottom && xyz[row * 3 + 1] <= top;
    }
  }

  map.BoxSelect = BoxSelect;
})((Flatwords.map ??= {}));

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

/* Which colour each dot takes. The colours come from figures/map/style.py. */
(function (map) {
  /** Returns {entries, codeOf}: the colours in use, and each row's index among them, or -1 if it has no category. */
  function categories({ points, layout, colour: by }, { colours, groupColours }) {
    const column = map.filters.colouredColumn(points, by);
    if (column?.codes) {
      const entries = column.bins.map((name, bin) => ({ name, colour: column.colours[bin] }));
      return { entries, codeOf: (row) => column.codes[row], ordered: column.kind !== "category" };
    }
    if (by === "placement" && layout.kept) {
      const { placements } = colours;
      const perStep = map.neighbours.count(points) / placements.length;
      return {
        entries: placements.map((colour, step) => ({ colour, name: Flatwords.message(`map.placement.${step}`) })),
        codeOf: (row) => Math.min(placements.length - 1, Math.floor(layout.kept[row] / perStep)),
      };
    }
    if (by === "topic" && points.topics) {
      const entries = points.topics[points.topics.length - 1].map(({ colour }) => ({ colour }));
      return { entries, codeOf: (row) => points.topicOf[row] };
    }
    if ((by === "group" || by === "topic") && points.groups) {
      const codes = new Map(groupColours.map(([name], code) => [name, code]));
      const entries = groupColours.map(([name, colour]) => ({ name, colour }));
      return { entries, codeOf: (row) => codes.get(points.groups[row]) ?? -1 };
    }
    return { entries: [], codeOf: () => -1 };
  }

  /** The tests that a row must pass to be in focus, besides matching any search. */
  function testsOf({ points, group, topic, filter }, inBox) {
    const chosen = map.topics.find(points, topic);
    const filters = map.filters.resolve(points, filter).filter(({ column }) => column.codes);
    return [
      group && ((row) => points.groups?.[row] === group),
      chosen && map.topics.holds(points, chosen),
      ...filters.map(
        ({ column: { codes }, allows }) =>
          (row) =>
            codes[row] >= 0 && allows[codes[row]],
      ),
      inBox,
    ].filter(Boolean);
  }

  /**
   * Returns {key, ofRow, inFocus, leftOut, narrowed}: a list of {colour, name?}, each drawn row's index in it, how
   * many rows are in focus, how many fail a test, and whether anything narrows the focus. Index 0 is for the rows
   * out of focus, which are drawn faint and beneath the rest. Index 1 is for rows with no category.
   */
  function assign(shown, inBox, config) {
    const { faint, plain, ungrouped } = config.colours;
    const { entries, codeOf, ordered } = categories(shown, config);
    const [{ matches }, tests] = [shown, testsOf(shown, inBox)];
    const ofRow = new Uint16Array(shown.layout.known ?? shown.points.words.length);
    let [inFocus, leftOut] = [0, 0];
    for (let row = 0; row < ofRow.length; row++) {
      if (matches && !matches[row]) continue;
      let passed = 0;
      while (passed < tests.length && tests[passed](row)) passed++;
      if (passed < tests.length) leftOut++;
      else {
        ofRow[row] = 2 + codeOf(row);
        inFocus++;
      }
    }
    const key = [{ colour: faint }, { colour: entries.length ? ungrouped : plain }, ...entries];
    return { key, ofRow, inFocus, leftOut, ordered, narrowed: Boolean(matches) || tests.length > 0 };
  }

  /** Counts the rows in focus by their codes, which run from 0 up to `kinds`. */
  function tally({ ofRow }, codes, kinds) {
    const counts = new Array(kinds).fill(0);
    for (let row = 0; row < ofRow.length; row++) if (ofRow[row] && codes[row] >= 0) counts[codes[row]]++;
    return counts;
  }

  map.colouring = { assign, tally };
})((Flatwords.map ??= {}));

/* The legend of the column that colours the dots, which is also its filter, and a list of the filters in force. */
(function (map) {
  const { element, format, message } = Flatwords;

  /** Bars to press, one for each category. Each of these returns its element, and a function that updates it. */
  function categories(column, choose) {
    let chosen = [];
    const entries = column.bins.map((name, bin) => ({
      name,
      bin,
      size: column.counts[bin],
      colour: column.colours[bin],
    }));
    const list = map.lists.bars(entries, ({ bin }) =>
      choose(chosen.includes(bin) ? chosen.filter((other) => other !== bin) : [...chosen, bin]),
    );
    list.setAttribute("aria-label", message("map.filter.categories", { column: column.name }));
    const update = (bins, counts) => {
      chosen = bins;
      list.querySelectorAll("button").forEach((button, bin) => {
        button.setAttribute("aria-pressed", bins.includes(bin));
        button.style.setProperty("--share", counts[bin] / column.counts[0]);
        button.lastElementChild.textContent = format.number(counts[bin], 0);
      });
    };
    return [list, update];
  }

  /** Drag across some bars to choose them. A tap on the one that is chosen lets it go. */
  function listenToBrush(plot, count, chosen, choose) {
    let drag = null;
    const binAt = ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      return map.geometry.clamp(Math.floor(((clientX - left) / width) * count), 0, count - 1);
    };
    plot.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      drag = { from: binAt(event), moved: false };
      plot.setPointerCapture(event.pointerId);
    });
    plot.addEventListener("pointermove", (event) => {
      if (drag && (drag.moved ||= binAt(event) !== drag.from)) choose([drag.from, binAt(event)]);
    });
    plot.addEventListener("pointerup", () => {
      if (drag && !drag.moved) choose(String(chosen()) === String(drag.from) ? [] : [drag.from]);
      drag = null;
    });
    plot.addEventListener("pointercancel", () => (drag = null));
  }

  /** A histogram to brush, and two menus that do the same by keyboard. */
  function histogram(column, choose) {
    const [last, most] = [column.bins.length - 1, Math.max(...column.counts)];
    let chosen = [];
    const bars = column.counts.map((count, bin) => {
      const bar = element("span", {}, element("i"));
      bar.style.setProperty("--all", count / most);
      bar.style.setProperty("--topic", column.colours[bin]);
      return bar;
    });
    const plot = element("div", { class: "map-histogram", "aria-hidden": "true" }, bars);
    const ordered = (bins) => choose(bins.sort((one, other) => one - other));
    listenToBrush(plot, bars.length, () => chosen, ordered);
    const menus = [0, 1].map(() =>
      element(
        "select",
        { autocomplete: "off" },
        column.bins.map((name, bin) => element("option", { value: bin }, name)),
      ),
    );
    for (const menu of menus) {
      menu.addEventListener("change", () => {
        const ends = menus.map(({ selectedIndex }) => selectedIndex);
        ordered(ends[0] === 0 && ends[1] === last ? [] : ends);
      });
    }
    const labels = [message("map.filter.from"), message("map.filter.to")].map((text, end) =>
      element("label", {}, element("span", {}, text), menus[end]),
    );
    const update = (bins, counts) => {
      chosen = bins;
      const [low = 0, high = bins.length ? low : last] = bins;
      [menus[0].selectedIndex, menus[1].selectedIndex] = [low, high];
      bars.forEach((bar, bin) => {
        bar.title = message("map.filter.bin", { name: column.bins[bin], count: counts[bin] });
        bar.style.setProperty("--share", counts[bin] && Math.max(0.02, counts[bin] / most));
        bar.classList.toggle("is-brushed", bins.length > 0 && bin >= low && bin <= high);
      });
    };
    const hint = element("p", { class: "map-footnote" }, message("map.filter.hint"));
    return [element("div", {}, plot, element("div", { class: "map-ends" }, labels), hint), update];
  }

  class ColumnPanel {
    /** `filter(heading, names)` is called with the names of the bins that the reader chose. */
    constructor(root, noun, filter) {
      Object.assign(this, {
        noun,
        filter,
        panel: root.querySelector(".map-column"),
        list: root.querySelector(".map-filters"),
      });
    }

    show({ shown: { points, colour, filter }, colouring }) {
      if (!colouring || colouring === this.colouring) return;
      this.colouring = colouring;
      const column = map.filters.colouredColumn(points, colour);
      const filters = map.filters.resolve(points, filter);
      if (column !== this.column) {
        const choose = (bins) =>
          this.filter(
            column.name,
            [...new Set(bins)].map((bin) => column.bins[bin]),
          );
        const [made, update] = column ? (column.kind === "category" ? categories : histogram)(column, choose) : [];
        this.panel.replaceChildren(...(made ? [made] : []));
        Object.assign(this, { column, update });
      }
      if (column?.codes) {
        const counts = colouring.narrowed
          ? map.colouring.tally(colouring, column.codes, column.bins.length)
          : column.counts;
        this.update(filters.find((one) => one.column === column)?.bins ?? [], counts);
      }
      const chips = filters.map((one) => {
        const { name } = one.column;
        const remove = map.lists.clearButton(message("map.filter.remove", { column: name }), () =>
          this.filter(name, []),
        );
        return element("li", { class: "map-head" }, element("bdi", {}, map.filters.describe(one)), remove);
      });
      const count = element("li", {}, message("map.filter.count", { count: colouring.inFocus, noun: this.noun }));
      map.lists.refill(this.list, ...(chips.length ? [...chips, count] : []));
    }
  }

  map.ColumnPanel = ColumnPanel;
})((Flatwords.map ??= {}));

/*
 * The dots of a map. At rest they are a Vega-Lite chart. While they move, until Vega has arrived, and on maps
 * too large for it, the same dots are drawn straight onto a canvas, which is many times quicker.
 */
(function (map) {
  const OPACITY = 0.88;
  /** Beyond this many dots in sight, a moving picture shows an even sample, and a resting one sets pixels itself. */
  const MOST_SHAPES = 3000;
  /** Pixels that are set directly have no soft edges, so there are this many to each of the page's. */
  const SUPERSAMPLING = 2;
  const WASH_CELLS = 72;

  /** Nearer dots of a 3-D map are larger. */
  const depthScale = (depth) => 1 + 0.35 * depth;

  /** A row's radius, as a share of the scene's. */
  const relativeRadius = ({ xyz, colouring, focusScale }, row) =>
    depthScale(xyz[row * 3 + 2]) * (colouring.ofRow[row] ? focusScale : 1);

  /** Some rows as they are to be drawn: the faint ones, then those with no category, then the rest. */
  function drawingOrder({ ofRow }, rows) {
    const order = new Uint32Array(rows.length);
    let next = 0;
    for (const layer of [0, 1, 2]) {
      for (let at = 0; at < rows.length; at++) if (Math.min(ofRow[rows[at]], 2) === layer) order[next++] = rows[at];
    }
    return order;
  }

  /** Every so many of some rows, so that there are at most `most`. */
  function thinned(rows, most) {
    const stride = Math.ceil(rows.length / most);
    return stride > 1
      ? Uint32Array.from({ length: Math.ceil(rows.length / stride) }, (_, at) => rows[at * stride])
      : rows;
  }

  /** The rows of the chart in figures/map/spec.py. */
  function chartRows(scene, fills) {
    const { xyz, colouring } = scene;
    return Array.from(drawingOrder(colouring, [...colouring.ofRow.keys()]), (row) => ({
      x: xyz[row * 3],
      y: xyz[row * 3 + 1],
      relativeArea: relativeRadius(scene, row) ** 2,
      fill: fills[colouring.ofRow[row]],
    }));
  }

  function drawShapes(context, scene, fills) {
    const { pixels, colouring, size, radius, inSight } = scene;
    const scale = context.canvas.width / size;
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.clearRect(0, 0, size, size);
    context.globalAlpha = OPACITY;
    const square = scene.moving && (radius < 1.5 || inSight.length > MOST_SHAPES);
    let fill;
    for (const row of drawingOrder(colouring, thinned(inSight, MOST_SHAPES))) {
      const [x, y, reach] = [pixels[row * 3], pixels[row * 3 + 1], radius * relativeRadius(scene, row)];
      if (fill !== fills[colouring.ofRow[row]]) context.fillStyle = fill = fills[colouring.ofRow[row]];
      if (square) {
        context.fillRect(x - reach * 0.9, y - reach * 0.9, reach * 1.8, reach * 1.8);
      } else {
        context.beginPath();
        context.arc(x, y, reach, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /** The offsets of the pixels of a disc, in a picture of some width. */
  function disc(radius, width) {
    const offsets = [];
    const reach = Math.floor(radius);
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        if (Math.hypot(across, down) <= radius) offsets.push(down * width + across);
      }
    }
    return Int32Array.from(offsets);
  }

  /** Stamp dots into a square picture's pixels, which takes a fiftieth of the time of drawing each as a shape. */
  function stamp(picture, { pixels, size }, rows, radius, colourOf) {
    const width = Math.sqrt(picture.length);
    const scale = width / size;
    const [offsets, edge] = [disc(radius * scale, width), Math.floor(radius * scale)];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const x = Math.floor(pixels[row * 3] * scale);
      const y = Math.floor(pixels[row * 3 + 1] * scale);
      // A disc across a side would come round on the other.
      if (x < edge || x >= width - edge || y < edge || y >= width - edge) continue;
      const colour = colourOf(row);
      for (let at = 0; at < offsets.length; at++) picture[y * width + x + offsets[at]] = colour;
    }
    return picture;
  }

  /** Colours as the pixels of a canvas hold them. */
  function packedColours(fills) {
    const bytes = fills.flatMap((hex) => [...hex.match(/\w\w/g).map((part) => parseInt(part, 16)), 255 * OPACITY]);
    return new Uint32Array(Uint8Array.from(bytes).buffer);
  }

  const differ = (inputs, before) => inputs.some((input, at) => input !== before?.[at]);

  /** A coarse picture of the dots in focus, which the style sheet blurs into a tint for each region. */
  function drawWash(context, { pixels, colouring, inFocus, size }) {
    const scale = WASH_CELLS / size;
    context.clearRect(0, 0, WASH_CELLS, WASH_CELLS);
    context.globalAlpha = 0.6;
    for (const row of thinned(inFocus, MOST_SHAPES / 2)) {
      context.fillStyle = colouring.key[colouring.ofRow[row]].colour;
      context.fillRect(pixels[row * 3] * scale - 1, pixels[row * 3 + 1] * scale - 1, 2, 2);
    }
  }

  function chartSignals({ camera: { x, y, zoom }, radius, size }) {
    const half = map.geometry.HALF_EXTENT / zoom;
    const domains = { xDomain: [x - half, x + half], yDomain: [y - half, y + half] };
    return { ...domains, area: (2 * radius) ** 2, width: size, height: size };
  }

  /** The key's colours in the theme now in force. A style sheet cannot reach into a canvas. */
  const fillsOf = ({ colouring }) => colouring.key.map(({ colour }) => Flatwords.colour(colour));

  class Dots {
    constructor(parent) {
      const { element } = Flatwords;
      this.canvas = element("canvas", { class: "map-canvas" });
      this.wash = element("canvas", { class: "map-wash", width: WASH_CELLS, height: WASH_CELLS });
      this.holder = element("div", { class: "map-chart" });
      this.element = parent.appendChild(
        element("div", { class: "map-dots", "aria-hidden": "true" }, this.wash, this.canvas, this.holder),
      );
    }

    /** From now on, Vega draws the dots whenever they are at rest. */
    async start(embed, spec) {
      this.chart = (await embed(this.holder, spec, { renderer: "canvas" })).view;
      if (this.scene && !this.scene.moving) await this.#drawChart(this.scene);
    }

    draw(scene) {
      this.scene = scene;
      this.element.style.opacity = scene.opacity;
      this.wash.hidden = !scene.washed || scene.moving;
      if (!this.wash.hidden && scene.inFocus !== this.washed) drawWash(this.wash.getContext("2d"), scene);
      if (!this.wash.hidden) this.washed = scene.inFocus;
      if (this.chart && !scene.moving) this.#drawChart(scene);
      else this.#drawCanvas(scene);
    }

    async #drawChart(scene) {
      const { chart, charted = {} } = this;
      const { xyz, colouring, focusScale } = scene;
      const [values, fills] = [chartSignals(scene), fillsOf(scene)];
      const settings = JSON.stringify(values);
      const inputs = [xyz, colouring, focusScale, fills[0]];
      const rowsChanged = differ(inputs, charted.inputs);
      this.charted = { inputs, settings };
      if (rowsChanged || settings !== charted.settings) {
        // Queued behind any run that is under way: Vega must not be changed in the middle of one.
        this.running = chart.runAsync(undefined, () => {
          for (const [name, value] of Object.entries(values)) {
            if (String(chart.signal(name)) !== String(value)) chart.signal(name, value);
          }
          if (rowsChanged) chart.data("dots", chartRows(scene, fills));
        });
      }
      await this.running;
      if (this.scene === scene) this.element.dataset.drawnBy = "vega";
    }

    #drawPixels(scene, colours, width) {
      const { pixels, radius, focusScale, inSight, inFocus, colouring } = scene;
      // Every dot in faint lies under those in focus, and stays the same from one search to the next.
      const inputs = [pixels, radius, colours[0]];
      if (colouring.narrowed && differ(inputs, this.faint?.inputs))
        this.faint = { inputs, picture: stamp(new Uint32Array(width ** 2), scene, inSight, radius, () => colours[0]) };
      const picture = colouring.narrowed ? this.faint.picture.slice() : new Uint32Array(width ** 2);
      const { ofRow } = colouring;
      stamp(picture, scene, drawingOrder(colouring, inFocus), radius * focusScale, (row) => colours[ofRow[row]]);
      this.canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(picture.buffer), width), 0, 0);
    }

    #drawCanvas(scene) {
      const { canvas } = this;
      const fills = fillsOf(scene);
      // Choosing a row changes none of these, and must not cost a million dots.
      const inputs = [scene.inFocus, scene.radius, scene.focusScale, fills[0]];
      if (differ(inputs, this.painted)) {
        const stamped = !scene.moving && scene.inSight.length > MOST_SHAPES;
        const backing = Math.round(scene.size * (stamped ? SUPERSAMPLING : devicePixelRatio));
        if (canvas.width !== backing || canvas.height !== backing) canvas.width = canvas.height = backing;
        if (stamped) this.#drawPixels(scene, packedColours(fills), backing);
        else drawShapes(canvas.getContext("2d"), scene, fills);
        this.painted = inputs;
      }
      this.element.dataset.drawnBy = "canvas";
    }
  }

  map.dots = { Dots, OPACITY, relativeRadius, drawingOrder, thinned };
})((Flatwords.map ??= {}));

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

/* Which map a figure's controls ask for, and the Play button that steps through them. */
(function (map) {
  const FRAME_MILLISECONDS = 260;

  /** The entry that best has the wanted facets. tests/cases/map.json holds it to figures/map/facets.py. */
  function closest(entries, wanted, asked) {
    const misses = ({ facets }) =>
      [
        ...asked.map((facet) => facets[facet] !== wanted[facet]),
        ...Object.entries(wanted).map(([facet, value]) => (facets[facet] ?? value) !== value),
      ]
        .map(Number)
        .join("");
    return entries.reduce((best, entry) => (misses(entry) < misses(best) ? entry : best));
  }

  class Facets {
    constructor(figure) {
      this.figure = figure;
      this.playing = null;
      for (const { key, values } of figure.data.controls) figure.state.declare(key, figure.data.start[key], values);
      for (const button of figure.root.querySelectorAll("[data-play]")) {
        button.addEventListener("click", () => (this.playing ? this.#pause() : this.#play(button)));
        button.parentElement.addEventListener("input", () => this.#pause());
      }
    }

    /** One entry of data.maps for each panel, if the state were changed in these ways. */
    select(changes = {}, asked = []) {
      const { data, state } = this.figure;
      const wanted = Object.fromEntries(data.controls.map(({ facet, key }) => [facet, changes[key] ?? state.get(key)]));
      return data.panels.map(({ fixed }) =>
        closest(data.maps, { ...wanted, ...fixed }, [...Object.keys(fixed), ...asked]),
      );
    }

    /** New values for the controls that name a setting which the maps on show do not have. */
    corrections(changed) {
      const { data, state } = this.figure;
      const touched = data.controls.filter(({ key }) => changed.has(key));
      const entries = this.select({}, changed.size === 1 ? touched.map(({ facet }) => facet) : []);
      return Object.fromEntries(
        data.controls.flatMap(({ facet, key }) => {
          const shown = entries.map(({ facets }) => facets[facet]).filter((value) => value !== undefined);
          return shown.length && !shown.includes(state.get(key)) ? [[key, shown[0]]] : [];
        }),
      );
    }

    /** Grey out a control that would do nothing: PCA has no perplexity, and ignores its seed. */
    markIdle(entries) {
      const { data, root } = this.figure;
      for (const { facet, key, values } of data.controls) {
        const matters =
          facet === "seed"
            ? values.some((value) =>
                this.select({ [key]: value }).some((entry, panel) => {
                  const others = Object.entries(entry.facets).filter(([name]) => name !== facet);
                  return entry !== entries[panel] && others.every(([name, own]) => entries[panel].facets[name] === own);
                }),
              )
            : entries.some(({ facets }) => facet in facets);
        root.querySelector(`[data-key="${CSS.escape(key)}"]`)?.toggleAttribute("inert", !matters);
      }
    }

    async #play(button) {
      const { data, state, load } = this.figure;
      const { key, values } = data.controls.find((control) => control.key === button.dataset.play);
      const run = (this.playing = { button });
      button.textContent = Flatwords.message("map.button.pause");
      const frames = values.slice((values.indexOf(state.get(key)) + 1) % values.length);
      const loads = frames.map((value) =>
        Promise.allSettled(this.select({ [key]: value }).map(({ layout }) => layout && load(layout))),
      );
      for (const [index, value] of frames.entries()) {
        await loads[index];
        if (this.playing !== run) return;
        state.set(key, value);
        await new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
      }
      if (this.playing === run) this.#pause();
    }

    #pause() {
      if (this.playing) this.playing.button.textContent = Flatwords.message("map.button.play");
      this.playing = null;
    }
  }

  map.Facets = Facets;
  map.closestEntry = closest;
  map.FRAME_MILLISECONDS = FRAME_MILLISECONDS;
})((Flatwords.map ??= {}));

/*
 * Filters on `show` columns. In a figure's state they are JSON, [[heading, [names of bins]]]: for categories
 * the ones to show, and for numbers and dates the first and the last.
 */
(function (map) {
  const COLUMN_PREFIX = "by:";

  /** The filters that a text holds. It may come from a damaged link. */
  function parse(text) {
    try {
      return JSON.parse(text).filter((filter) => Array.isArray(filter) && Array.isArray(filter[1]));
    } catch {
      return [];
    }
  }

  /** Returns the text with one column's filter replaced, or with no names, removed. */
  function changed(text, heading, names) {
    const filters = [
      ...parse(text).filter(([other]) => other !== heading),
      ...(names.length ? [[heading, names]] : []),
    ];
    return filters.length ? JSON.stringify(filters) : "";
  }

  const columnNamed = (points, heading) => points.columns?.find(({ name, bins }) => bins && name === heading);

  /** The column that a value of `colour` stands for, if any. */
  const colouredColumn = (points, colour) =>
    colour.startsWith(COLUMN_PREFIX) ? columnNamed(points, colour.slice(COLUMN_PREFIX.length)) : undefined;

  /** The filters that apply to some points, each as its `column`, the `bins` that it names, and all that it `allows`. */
  function resolve(points, text) {
    return parse(text).flatMap(([heading, names]) => {
      const column = columnNamed(points, heading);
      const bins = names.map((name) => column?.bins.indexOf(name)).filter((bin) => bin >= 0);
      if (!bins.length) return [];
      const [low, high] = [Math.min(...bins), Math.max(...bins)];
      const isRange = column.kind !== "category";
      const allows = column.bins.map((_, bin) => (isRange ? bin >= low && bin <= high : bins.includes(bin)));
      return [{ column, bins: isRange ? [...new Set([low, high])] : bins, allows }];
    });
  }

  /** A filter in words, as in "Year: 2010 to 2015". */
  function describe({ column, bins }) {
    const { message } = Flatwords;
    const names = bins.map((bin) => column.bins[bin]);
    const values =
      column.kind !== "category" && names.length > 1
        ? message("map.filter.range", { low: names[0], high: names[1] })
        : names.join(message("map.topic.separator"));
    return message("map.filter.chip", { column: column.name, values });
  }

  map.filters = { parse, changed, colouredColumn, resolve, describe };
})((Flatwords.map ??= {}));

/* Where points fall on the stage. A camera is {zoom, x, y, yaw, pitch}; angles are in degrees. */
(function (map) {
  /** Half the stage's width at zoom 1, where the points reach from -1 to 1. */
  const HALF_EXTENT = 1.1;
  const PAN_LIMIT = 1.25;
  const HOME = Object.freeze({ zoom: 1, x: 0, y: 0, yaw: 0, pitch: 0 });
  const MOST_ZOOM = 1000;

  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

  /** A layout's coordinates as {flat, dims}. One that was made in the page has them as a list for each row. */
  function packed(layout) {
    layout.dims ??= layout.coords[0].length;
    layout.flat ??= Float64Array.from(layout.coords.flat());
    return layout;
  }

  /** The middle of some points, and the half-width that holds them. In 3-D it is the radius of a sphere. */
  function extentOf(xyz, dims) {
    const centre = [0, 0, 0];
    let radius = 0;
    for (let axis = 0; axis < dims; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let at = axis; at < xyz.length; at += 3) {
        if (xyz[at] < low) low = xyz[at];
        if (xyz[at] > high) high = xyz[at];
      }
      centre[axis] = (low + high) / 2;
      radius = Math.max(radius, (high - low) / 2);
    }
    for (let at = 0; dims === 3 && at < xyz.length; at += 3)
      radius = Math.max(radius, Math.hypot(xyz[at] - centre[0], xyz[at + 1] - centre[1], xyz[at + 2] - centre[2]));
    return { centre, radius: radius || 1 };
  }

  /**
   * Rotate a layout, centre it and scale all its axes alike to fit. A 3-D one fits a sphere, so that no
   * rotation takes it off the stage. Returns x, y, z per row, and the function that places any other point.
   */
  function fit({ flat, dims, extent }, rotation) {
    const turned = (values) => {
      const xyz = new Float32Array((values.length / dims) * 3);
      for (let axis = 0; axis < dims; axis++) {
        for (let from = 0; from < dims; from++) {
          const weight = rotation ? rotation[from][axis] : Number(from === axis);
          if (!weight) continue;
          for (let at = from, to = axis; at < values.length; at += dims, to += 3) xyz[to] += values[at] * weight;
        }
      }
      return xyz;
    };
    const xyz = turned(flat);
    const { centre, radius } = extent ?? extentOf(xyz, dims);
    const scaled = (values) => {
      for (let axis = 0; axis < dims; axis++) {
        const middle = centre[axis];
        for (let at = axis; at < values.length; at += 3) values[at] = (values[at] - middle) / radius;
      }
      return values;
    };
    return {
      xyz: scaled(xyz),
      place: (point) => scaled(turned(Array.from({ length: dims }, (_, axis) => point[axis] ?? 0))),
    };
  }

  /** Apply yaw about the vertical axis, then pitch about the horizontal one. */
  function rotate(xyz, { yaw, pitch }) {
    if (!yaw && !pitch) return xyz;
    const [cosYaw, sinYaw, cosPitch, sinPitch] = [yaw, pitch]
      .map((degrees) => (degrees * Math.PI) / 180)
      .flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
    const rotated = new Float32Array(xyz.length);
    for (let at = 0; at < xyz.length; at += 3) {
      const depth = xyz[at + 2] * cosYaw - xyz[at] * sinYaw;
      rotated[at] = xyz[at] * cosYaw + xyz[at + 2] * sinYaw;
      rotated[at + 1] = xyz[at + 1] * cosPitch - depth * sinPitch;
      rotated[at + 2] = xyz[at + 1] * sinPitch + depth * cosPitch;
    }
    return rotated;
  }

  const pixelsPerUnit = (camera, size) => (size * camera.zoom) / (2 * HALF_EXTENT);

  /** Pixels across and down, and depth, for each row of points that are already rotated. */
  function toPixels(xyz, camera, size) {
    const scale = pixelsPerUnit(camera, size);
    const pixels = new Float32Array(xyz.length);
    for (let at = 0; at < xyz.length; at += 3) {
      pixels[at] = size / 2 + (xyz[at] - camera.x) * scale;
      pixels[at + 1] = size / 2 - (xyz[at + 1] - camera.y) * scale;
      pixels[at + 2] = xyz[at + 2];
    }
    return pixels;
  }

  function fromPixel([across, down], camera, size) {
    const scale = pixelsPerUnit(camera, size);
    return [camera.x + (across - size / 2) / scale, camera.y - (down - size / 2) / scale];
  }

  /** Keep the map on the stage: at zoom 1 it cannot move, and far in its edge can reach the middle. */
  function constrain(camera) {
    const zoom = clamp(camera.zoom, 1, MOST_ZOOM);
    const slack = PAN_LIMIT * (1 - 1 / zoom);
    return {
      zoom,
      x: clamp(camera.x, -slack, slack),
      y: clamp(camera.y, -slack, slack),
      yaw: camera.yaw % 360,
      pitch: clamp(camera.pitch, -90, 90),
    };
  }

  /** Zoom by a factor, and move what lay under one pixel to another. */
  function panZoom(camera, size, from, to, factor = 1) {
    const [x, y] = fromPixel(from, camera, size);
    const zoomed = { ...camera, zoom: clamp(camera.zoom * factor, 1, MOST_ZOOM), x: 0, y: 0 };
    const [offX, offY] = fromPixel(to, zoomed, size);
    return constrain({ ...zoomed, x: x - offX, y: y - offY });
  }

  /** The camera that fills the stage with a box [left, bottom, right, top], with a margin for labels. */
  function framing(camera, [left, bottom, right, top]) {
    const zoom = (1.7 * HALF_EXTENT) / Math.max(right - left, top - bottom, 1e-6);
    return constrain({ ...camera, zoom, x: (left + right) / 2, y: (bottom + top) / 2 });
  }

  const same = (one, other) => Object.keys(HOME).every((key) => Math.abs(one[key] - other[key]) < 1e-9);

  function blendCameras(from, to, share) {
    const mix = (one, other) => one + (other - one) * share;
    const zoom = 1 / mix(1 / from.zoom, 1 / to.zoom);
    return {
      zoom,
      x: mix(from.x, to.x),
      y: mix(from.y, to.y),
      yaw: mix(from.yaw, to.yaw),
      pitch: mix(from.pitch, to.pitch),
    };
  }

  /** The row with the lowest cost, which is given its offset from a pixel. -1 if none costs less than `limit`. */
  function lowestCost(pixels, [across, down], limit, cost) {
    let best = -1;
    for (let at = 0; at < pixels.length; at += 3) {
      const value = cost(pixels[at] - across, pixels[at + 1] - down, at / 3);
      if (value < limit) [limit, best] = [value, at / 3];
    }
    return best;
  }

  map.geometry = {
    HALF_EXTENT,
    HOME,
    clamp,
    packed,
    fit,
    rotate,
    pixelsPerUnit,
    toPixels,
    fromPixel,
    constrain,
    panZoom,
    framing,
    same,
    blendCameras,
    lowestCost,
  };
})((Flatwords.map ??= {}));

/* Mouse, touch and keys on a map's stage. The wheel and a vertical swipe are left to scroll the page. */
(function (map) {
  const { panZoom, constrain } = map.geometry;
  const TAP_SLOP = 6;
  const NEAR_TOPIC = 24;
  const DOUBLE_TAP = { milliseconds: 350, pixels: 16 };
  const DEGREES_ACROSS_STAGE = 200;
  const KEY_DEGREES = 10;
  const ARROWS = new Map([
    ["ArrowLeft", [-1, 0]],
    ["ArrowRight", [1, 0]],
    ["ArrowUp", [0, -1]],
    ["ArrowDown", [0, 1]],
  ]);

  const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
  const between = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
  const rotated = (camera, across, down) =>
    constrain({ ...camera, yaw: camera.yaw + across, pitch: camera.pitch + down });

  function listenToPointers(view) {
    const { stage } = view;
    const pointers = new Map();
    let drag = null;
    let lastTap = null;

    const pixelOf = (event) => {
      const { left, top } = stage.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const isOurs = (event) => view.scene && !event.target.closest("button");

    const nameUnder = (pixel) => map.topicLabels.under(view.scene.names, pixel);

    stage.addEventListener("pointerdown", (event) => {
      if (event.button || !isOurs(event)) return;
      pointers.set(event.pointerId, pixelOf(event));
      stage.setPointerCapture(event.pointerId);
      if (pointers.size === 1)
        drag = { start: pixelOf(event), moved: false, boxing: view.boxSelect.armed || event.shiftKey };
      else Object.assign(drag, { moved: true, boxing: false });
    });

    stage.addEventListener("pointermove", (event) => {
      const here = pixelOf(event);
      const before = pointers.get(event.pointerId);
      if (!before) {
        const onName = stage.classList.toggle("is-on-name", Boolean(isOurs(event) && nameUnder(here)));
        const points = isOurs(event) && !onName && event.pointerType !== "touch";
        return view.hover.pointAt(points ? view.hover.rowNear(here, 48) : -1);
      }
      if (!drag.moved && apart(here, drag.start) < TAP_SLOP) return;
      // The browser takes a moment to claim a vertical swipe for scrolling. The map must not move meanwhile.
      const vertical = Math.abs(here[1] - drag.start[1]) > Math.abs(here[0] - drag.start[0]);
      if (!drag.moved) drag.scrolling = event.pointerType === "touch" && vertical && !drag.boxing;
      drag.moved = true;
      pointers.set(event.pointerId, here);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      const { camera, size } = view;
      if (other) {
        const factor = apart(here, other) / (apart(before, other) || 1);
        view.moveCamera(panZoom(camera, size, between(before, other), between(here, other), factor));
      } else if (drag.scrolling) {
        return;
      } else if (drag.boxing) {
        view.boxSelect.outline(drag.start, here);
      } else if (view.scene?.is3d) {
        const rate = DEGREES_ACROSS_STAGE / size;
        view.moveCamera(rotated(camera, (here[0] - before[0]) * rate, (here[1] - before[1]) * rate));
      } else {
        view.moveCamera(panZoom(camera, size, before, here));
      }
    });

    function tap(event, here) {
      const again = lastTap && event.timeStamp - lastTap.time < DOUBLE_TAP.milliseconds;
      if (again && apart(here, lastTap.here) < DOUBLE_TAP.pixels) {
        // The first of the two taps chose a word, which was not what the reader meant.
        if (view.shown.topic !== lastTap.topic) view.on.topic(lastTap.topic);
        view.on.choose?.(lastTap.word);
        view.reset();
        lastTap = null;
      } else {
        const { word, topic } = view.shown;
        const name = nameUnder(here);
        lastTap = { time: event.timeStamp, here, word, topic };
        const row = name ? -1 : view.hover.rowNear(here, topic ? NEAR_TOPIC : Infinity);
        // A tap on the open topic's name, or away from its dots, closes it.
        if (name || (topic && row < 0)) view.on.topic(name && (name.key !== topic || word) ? name.key : null);
        else view.choose(row);
      }
    }

    function lift(event) {
      if (!pointers.delete(event.pointerId) || pointers.size) return;
      const finished = event.type === "pointerup" && view.scene;
      view.boxSelect.outline(null);
      if (finished && !drag.moved) tap(event, drag.start);
      else if (finished && drag.boxing) view.boxSelect.isolate(drag.start, pixelOf(event));
      else view.commitCamera();
    }

    stage.addEventListener("pointerup", lift);
    stage.addEventListener("pointercancel", lift);
    stage.addEventListener("pointerleave", () => view.hover.pointAt(-1));
    // Without this, two fingers that drift up or down together would scroll the page in mid-pinch.
    stage.addEventListener(
      "touchmove",
      (event) => {
        if (event.targetTouches.length > 1 && event.cancelable) event.preventDefault();
      },
      { passive: false },
    );

    // A pinch on a trackpad also arrives as the wheel with Ctrl.
    stage.addEventListener(
      "wheel",
      (event) => {
        if (!(event.ctrlKey || event.metaKey) || !view.scene) return;
        event.preventDefault();
        const here = pixelOf(event);
        const notches = map.geometry.clamp(event.deltaY * (event.deltaMode ? 20 : 1), -40, 40);
        view.moveCamera(panZoom(view.camera, view.size, here, here, Math.exp(-notches / 100)), { thenCommit: true });
      },
      { passive: false },
    );
  }

  function listenToKeys(view) {
    function arrow([across, down], shift) {
      const { camera, size, scene } = view;
      const middle = [size / 2, size / 2];
      if (scene.is3d === shift) view.hover.step(across, down);
      else if (scene.is3d)
        view.moveCamera(rotated(camera, across * KEY_DEGREES, down * KEY_DEGREES), { thenCommit: true });
      else
        view.moveCamera(panZoom(camera, size, middle, [size * (0.5 - across / 8), size * (0.5 - down / 8)]), {
          thenCommit: true,
        });
    }

    const actions = new Map(
      Object.entries({
        Enter: () => view.choose(view.hover.row),
        " ": () => view.choose(view.hover.row),
        Escape: () => (view.shown.topic && !view.shown.word ? view.on.topic(null) : view.on.choose?.(null)),
        "+": () => view.zoomBy(2),
        "=": () => view.zoomBy(2),
        "-": () => view.zoomBy(0.5),
        0: () => view.reset(),
        b: () => view.boxSelect.isolate(),
      }),
    );

    view.stage.addEventListener("keydown", (event) => {
      if (event.target !== view.stage || !view.scene || event.ctrlKey || event.metaKey || event.altKey) return;
      if (ARROWS.has(event.key)) arrow(ARROWS.get(event.key), event.shiftKey);
      else if (actions.has(event.key)) actions.get(event.key)();
      else return;
      event.preventDefault();
    });
    view.stage.addEventListener("blur", () => view.hover.pointAt(-1));
  }

  /** Wire the zoom buttons inside an element to some views. Returns a function that brings them up to date. */
  function bindButtons(element, views) {
    const button = (name) => element.querySelector(`[data-map-button="${name}"]`);
    const actions = {
      in: (view) => view.zoomBy(2),
      out: (view) => view.zoomBy(0.5),
      reset: (view) => view.reset(),
      // Pressed from the keyboard there is nothing to drag with, so it takes what is in view.
      box: (view, event) => (event.detail ? view.boxSelect.arm(!view.boxSelect.armed) : view.boxSelect.isolate()),
    };
    for (const [name, act] of Object.entries(actions)) {
      button(name).addEventListener("click", (event) => views.forEach((view) => view.scene && act(view, event)));
    }
    return () => {
      const atHome = views.every((view) => view.atHome);
      if (atHome && document.activeElement === button("reset")) button("in").focus();
      button("reset").hidden = atHome;
      button("box").setAttribute(
        "aria-pressed",
        views.some((view) => view.boxSelect.armed),
      );
    };
  }

  map.gestures = {
    bindButtons,
    listen(view) {
      listenToPointers(view);
      listenToKeys(view);
    },
  };
})((Flatwords.map ??= {}));

/* Pointing at a word, by mouse or by keys. A ring and a name move to it, and nothing is redrawn. */
(function (map) {
  const LONGEST_TIP = 160;
  const ON_DOT = 3;
  /** A label is fetched only for a dot that the pointer rests on, and not for all that it crosses. */
  const DWELL_MILLISECONDS = 60;

  const part = (tag, classes, parent) => parent.appendChild(Flatwords.element(tag, { class: classes }));

  class Hover {
    row = -1;

    constructor(view) {
      this.view = view;
      this.ring = part("div", "map-ring", view.stage);
      this.tip = part("div", "map-tip", view.stage);
      this.name = part("bdi", null, this.tip);
      this.note = part("small", null, this.tip);
      this.liveRegion = part("div", "visually-hidden", view.stage);
      this.liveRegion.setAttribute("aria-live", "polite");
      this.ring.hidden = this.tip.hidden = true;
    }

    /** The row whose dot or label is under a pixel, or else the nearest within some distance, or -1. */
    rowNear([x, y], within = Infinity) {
      const { pixels, inFocus, labels } = this.view.scene;
      let [nearest, least] = [-1, within ** 2];
      // This runs at every move of the mouse, over as many as a million dots.
      for (let at = 0; at < inFocus.length; at++) {
        const dx = pixels[inFocus[at] * 3] - x;
        const dy = pixels[inFocus[at] * 3 + 1] - y;
        if (dx * dx + dy * dy < least) [nearest, least] = [inFocus[at], dx * dx + dy * dy];
      }
      const onDot = Math.hypot(pixels[nearest * 3] - x, pixels[nearest * 3 + 1] - y) < ON_DOT;
      const label = labels.find(({ box }) => Math.abs(x - box[0]) < box[2] && Math.abs(y - box[1]) < box[3]);
      // In a crowd every pixel is on some dot, and a label is all that a reader can aim at.
      return onDot && !this.view.scene.crowded ? nearest : (label?.row ?? nearest);
    }

    /** Point at a row, or at nothing with -1. */
    pointAt(row) {
      if (row === this.row) return;
      this.row = row;
      this.ring.hidden = this.tip.hidden = row < 0;
      if (row >= 0) this.#describe(row);
    }

    #describe(row) {
      const { shown, size } = this.view;
      const { points, layout } = shown;
      const [x, y] = this.view.pixelOf(row);
      const kept = layout.kept && map.captions.rowScore(shown, row);
      this.name.textContent = map.labels.shorten(map.scene.labelOf(points, row), LONGEST_TIP);
      const topic = shown.topics && map.topics.ofRow(points, row).pop()?.name;
      this.note.textContent = [points.groups?.[row], topic, kept].filter(Boolean).join(" · ");
      clearTimeout(this.timer);
      if (points.words[row] === undefined) this.timer = setTimeout(() => this.#fetchName(row), DWELL_MILLISECONDS);
      this.ring.style.transform = `translate(${x}px, ${y}px)`;
      // Shifting the tip by a share of its own width keeps it on the stage without measuring it.
      const vertical = y < size / 3 ? `${y + 14}px` : `calc(${y - 14}px - 100%)`;
      this.tip.style.transform = `translate(calc(${x}px - ${(100 * x) / size}%), ${vertical})`;
    }

    async #fetchName(row) {
      if (row !== this.row) return;
      await this.view.on.names([row]).catch(() => {});
      if (row !== this.row || this.view.shown.points.words[row] === undefined) return;
      this.#describe(row);
      if (this.stepped === row) this.#announce();
    }

    #announce() {
      this.liveRegion.textContent = `${this.name.textContent}. ${this.note.textContent}`;
    }

    /** Point at the next word in a direction, favouring those that lie straight ahead, and say its name. */
    step(across, down) {
      const { view } = this;
      const { points, word } = view.shown;
      const { pixels, colouring } = view.scene;
      const from = this.row >= 0 ? this.row : map.scene.rowOf(points, word);
      const cost = (dx, dy, row) => {
        const ahead = dx * across + dy * down;
        return ahead > 0 && colouring.ofRow[row] && row !== from
          ? ahead + 2 * Math.abs(dx * down - dy * across)
          : Infinity;
      };
      const fromMiddle = (dx, dy, row) => (colouring.ofRow[row] ? dx * dx + dy * dy : Infinity);
      const next =
        from === undefined
          ? map.geometry.lowestCost(pixels, [view.size / 2, view.size / 2], Infinity, fromMiddle)
          : map.geometry.lowestCost(pixels, view.pixelOf(from), Infinity, cost);
      if (next < 0) return;
      view.moveCamera(map.viewport.revealingRow(view, next));
      view.commitCamera();
      this.pointAt((this.stepped = next));
      this.#announce();
    }
  }

  map.Hover = Hover;
})((Flatwords.map ??= {}));

/* Labels that never overlap. Words are tried in order, so zooming in makes room for the later ones. */
(function (map) {
  // A slot is a direction from the point and a ring around it, numbered as in figures/map/labels.py.
  // tests/cases/map.json holds the two to the same placement.
  const DIRECTIONS = [
    [1, 0],
    [-1, 0],
    [0, -1],
    [0, 1],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ];
  const RINGS = 5;
  const RING_STEP = 13;
  const MARK_RADIUS = 6;
  const LONGEST_LABEL = 26;
  const MOST_TRIES = 600;
  const MOST_MARKS = 80;
  const AREA_PER_LABEL = 2600;
  const LABEL_MARGIN = 7;
  const PIXELS_PER_RING = 74;
  const CELL = 40;

  const textContext = document.createElement("canvas").getContext("2d");
  const widths = new Map();

  function measure(text, font) {
    const key = `${font}\n${text}`;
    if (!widths.has(key)) {
      if (textContext.font !== font) textContext.font = font;
      widths.set(key, textContext.measureText(text).width);
    }
    return widths.get(key);
  }

  function shorten(text, longest = LONGEST_LABEL) {
    if (text.length <= longest) return text;
    const letters = [...text];
    return letters.length <= longest
      ? text
      : `${letters
          .slice(0, longest - 1)
          .join("")
          .trimEnd()}…`;
  }

  /** Boxes that are taken, as [x, y, half width, half height], filed by the cells of a grid that they touch. */
  class CollisionGrid {
    cells = new Map();

    constructor(size) {
      this.size = size;
    }

    someCell([x, y, wide, high], test) {
      for (let column = Math.floor((x - wide) / CELL); column * CELL <= x + wide; column++) {
        for (let line = Math.floor((y - high) / CELL); line * CELL <= y + high; line++) {
          if (test(column * 1000 + line)) return true;
        }
      }
      return false;
    }

    take(box) {
      this.someCell(box, (cell) => {
        if (!this.cells.has(cell)) this.cells.set(cell, []);
        this.cells.get(cell).push(box);
      });
    }

    isFree(box) {
      const [x, y, wide, high] = box;
      if (x < wide || y < high || x > this.size - wide || y > this.size - high) return false;
      const meets = (other) => Math.abs(other[0] - x) < other[2] + wide && Math.abs(other[1] - y) < other[3] + high;
      return !this.someCell(box, (cell) => this.cells.get(cell)?.some(meets));
    }
  }

  /**
   * Label the marks, then as many plain points as fit. Both are lists of {row, x, y, text}.
   * `hints` maps rows to the slots that they had a moment ago, which they keep if they can.
   * Plain labels may lie `overDots`, and may be `spaced` well apart.
   * `taken` lists boxes to stay out of. `between(grid)` may take room after the marks, and before the rest.
   */
  function place({ marks, plain, overDots, spaced, size, font, radius, hints, taken, between, longest }) {
    const grid = new CollisionGrid(size);
    const labels = [];
    const onStage = ({ x, y }) => x >= 0 && y >= 0 && x <= size && y <= size;
    taken.forEach((box) => grid.take(box));
    marks = marks.filter(onStage);
    marks.forEach(({ x, y }) => grid.take([x, y, MARK_RADIUS - 1, MARK_RADIUS - 1]));

    function placeLabel(point, gap, rings, margin = 0) {
      const slots = rings * DIRECTIONS.length;
      const text = shorten(point.text, longest);
      const wide = measure(text, `${point.bold ? "bold " : ""}${font.size}px ${font.family}`) / 2 + 1;
      const high = font.size * 0.6;
      for (let attempt = hints.has(point.row) ? -1 : 0; attempt < slots; attempt++) {
        const slot = attempt < 0 ? hints.get(point.row) % slots : attempt;
        const ring = Math.floor(slot / DIRECTIONS.length);
        const [across, down] = DIRECTIONS[slot % DIRECTIONS.length];
        const reach = (gap + ring * RING_STEP) * (across && down ? 0.75 : 1);
        const box = [point.x + across * (reach + wide), point.y + down * (reach + high), wide, high];
        if (!grid.isFree(box)) continue;
        grid.take([box[0], box[1], wide + 2 * margin, high + 2 * margin]);
        const anchor = ["end", "middle", "start"][across + 1];
        const leader = ring ? { x: point.x + across * reach, y: point.y + down * reach } : null;
        labels.push({ ...point, text, slot, dx: across * (reach + 1), dy: box[1] - point.y, anchor, leader, box });
        return;
      }
    }

    for (const mark of marks.filter(({ text }) => text).slice(0, MOST_MARKS)) {
      const rings = mark.bold || mark.kind === "picked" ? RINGS : Math.min(RINGS, Math.floor(size / PIXELS_PER_RING));
      placeLabel(mark, MARK_RADIUS + 1.5, Math.max(1, rings));
    }
    between?.(grid);
    if (!overDots) plain.forEach(({ x, y }) => grid.take([x, y, radius * 0.6, radius * 0.6]));
    const hinted = (point) => hints.has(point.row);
    for (const point of [...plain.filter(hinted), ...plain.filter((point) => !hinted(point))]) {
      if (labels.length * AREA_PER_LABEL >= size * size) break;
      placeLabel(point, radius + 1.5, 1, spaced ? LABEL_MARGIN : 0);
    }
    return labels;
  }

  map.labels = { place, shorten, measure, MOST_TRIES };
})((Flatwords.map ??= {}));

/* The two layers of a live map, dots and overlay, which replace the still picture. */
(function (map) {
  class Layers {
    /** The slots that labels had when the map was last at rest, by row. */
    #hints = new Map();

    constructor(stage, config) {
      Object.assign(this, { stage, config });
      this.element = Flatwords.element("div", { class: "map-layers" });
      stage.prepend(this.element);
      this.dots = new map.dots.Dots(this.element);
      this.overlay = this.element.appendChild(Flatwords.svg("svg", { class: "map-overlay", "aria-hidden": "true" }));
      this.measure();
      for (const label of stage.querySelectorAll("[data-slot]")) {
        if (label.getClientRects().length) this.#hints.set(Number(label.dataset.row), Number(label.dataset.slot));
      }
    }

    get #still() {
      return this.stage.querySelector(".map-still");
    }

    measure() {
      const { tiers } = this.config;
      this.size = this.stage.clientWidth;
      const tier = tiers.find(({ widest }) => this.size < widest) ?? tiers[tiers.length - 1];
      this.font = { size: tier.font, family: getComputedStyle(this.overlay).fontFamily };
      this.dotScale = tier.dot_scale;
    }

    /**
     * Labels keep their places while things move, and as the still picture gives way. Otherwise the most
     * important come first, so that a view looks the same however the reader came to it.
     */
    hints(moving) {
      return moving || this.#still ? this.#hints : new Map();
    }

    /** Follow a change of points. `sources` holds each new row's old row. */
    renumber(sources) {
      const hints = this.#hints;
      this.#hints = new Map(sources.flatMap((old, now) => (hints.has(old) ? [[now, hints.get(old)]] : [])));
    }

    draw(scene) {
      const { classList } = this.stage;
      this.element.hidden = false;
      this.element.style.transform = "";
      classList.toggle("has-marks", scene.marks.length > 0);
      classList.toggle(
        "has-spot",
        scene.marks.some(({ spot }) => spot),
      );
      classList.toggle("is-3d", scene.is3d);
      classList.toggle("is-movable", scene.is3d || scene.camera.zoom > 1);
      this.stage.dataset.tip = scene.is3d ? Flatwords.message("map.drag_to_turn") : "";
      this.dots.draw(scene);
      map.overlay.draw(this.overlay, scene, this.config.shapes);
      if (scene.moving) return;
      this.#hints = new Map(scene.labels.filter(({ row }) => row >= 0).map(({ row, slot }) => [row, slot]));
      this.#still?.remove();
    }

    /** Shift and scale what was drawn for one camera, to stand in for another. */
    slide(drawn, camera) {
      const scale = map.geometry.pixelsPerUnit(camera, this.size);
      const shift = `${(drawn.x - camera.x) * scale}px, ${(camera.y - drawn.y) * scale}px`;
      this.element.style.transform = `translate(${shift}) scale(${camera.zoom / drawn.zoom})`;
    }

    clear() {
      this.element.hidden = true;
      this.#still?.remove();
    }
  }

  map.Layers = Layers;
})((Flatwords.map ??= {}));

/* The small parts that the panels beside a map are made of. */
(function (map) {
  const { element, format } = Flatwords;
  const LONGEST_ROW = 200;

  function button(content, onClick, attributes) {
    const made = element("button", { type: "button", ...attributes }, content);
    made.addEventListener("click", onClick);
    return made;
  }

  const clearButton = (label, onClick) => button("×", onClick, { class: "map-clear", "aria-label": label });

  /** A list of {name, size, colour, note?} with bars, as the macro `bars` in figures/map-parts.html makes it. */
  function bars(entries, choose) {
    const most = Math.max(1, ...entries.map(({ size }) => size));
    const item = (entry) => {
      const size = element("small", {}, entry.note ?? format.number(entry.size, 0));
      const made = button([element("bdi", {}, entry.name), " ", size], () => choose(entry));
      made.style.setProperty("--topic", Flatwords.colour(entry.colour));
      made.style.setProperty("--share", entry.size / most);
      return element("li", {}, made);
    };
    return element("ul", { class: "map-bars" }, entries.map(item));
  }

  /** A list of rows to choose from. `on.names` loads their labels; if that fails, choosing one tries again. */
  function rows(points, listed, on) {
    const item = (row) => {
      const label = element("bdi", {}, "…");
      const made = element(
        "li",
        {},
        button(label, () => on.chooseRow(row)),
      );
      const fill = () => (label.textContent = map.labels.shorten(map.scene.labelOf(points, row), LONGEST_ROW));
      if (points.words[row] === undefined) on.names([row]).then(fill, () => {});
      else fill();
      return made;
    };
    return element("ul", { class: "map-rows" }, listed.map(item));
  }

  const section = (title, ...content) =>
    element("div", { class: "map-section" }, element("p", { class: "map-heading" }, title), ...content);

  /** One line of a verdict, for a <dl>. */
  function finding({ topic, grade, answer, reason }) {
    const question = element("dt", {}, `${topic} `, element("b", { "data-grade": grade }, answer));
    return element("div", {}, question, element("dd", {}, reason));
  }

  /** Replace what a panel holds. If the control in use goes with it, focus stays in the panel. */
  function refill(panel, ...content) {
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...content);
    if (hadFocus) takeFocus(panel);
  }

  function takeFocus(panel) {
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
  }

  map.lists = { button, clearButton, bars, rows, section, finding, refill, takeFocus };
})((Flatwords.map ??= {}));

/*
 * A search that marks every match: its box, from the macro `finder` in figures/map-parts.html, and its answer.
 * `on` has find(typed), submit(typed), topic(key), chooseRow(row) and names(rows).
 */
(function (map) {
  const { element, message } = Flatwords;
  const LISTED = 5;
  const LISTED_MORE = 20;
  const MOST_TOPICS = 6;

  /** The topics with most matches, at the finest level. */
  function byTopic(points, colouring) {
    const topics = map.topics.ofLevel(points, points.topics.length - 1);
    const counts = map.colouring.tally(colouring, points.topicOf, topics.length);
    return topics
      .map((topic, index) => ({ ...topic, size: counts[index], share: counts[index] / topic.size }))
      .filter(({ size }) => size)
      .sort((one, other) => other.size - one.size);
  }

  class Matches {
    constructor(root, on) {
      Object.assign(this, {
        on,
        input: root.querySelector(".map-search input"),
        panel: root.querySelector(".map-matches"),
      });
      const { input } = this;
      this.count = element("p", { role: "status" });
      this.body = element("div", { class: "map-sections" });
      const clear = map.lists.clearButton(message("map.matches.clear"), () => {
        on.find("");
        if (!matchMedia("(pointer: coarse)").matches) input.focus();
      });
      this.panel.append(element("div", { class: "map-head" }, this.count, clear), this.body);
      input.addEventListener("input", () => on.find(input.value.trim()));
      input.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        // On a phone the keyboard would go on hiding the map.
        if (matchMedia("(pointer: coarse)").matches) input.blur();
        on.submit(input.value.trim());
      });
    }

    /** Keep the box in step with the state, which a link or a button may have changed. */
    showTyped(typed) {
      if (this.input.value.trim() !== typed) this.input.value = typed;
    }

    show({ shown: { points, matches, find }, colouring }) {
      this.panel.hidden = !matches || !colouring;
      if (this.panel.hidden || colouring === this.colouring) return;
      this.colouring = colouring;
      const { lists } = map;
      const [count, left, typed] = [colouring.inFocus, colouring.leftOut, map.captions.quoted(find)];
      this.count.textContent = message(count + left ? "map.matches.count" : "map.matches.none", { count, typed });
      lists.refill(
        this.body,
        ...(left ? [element("p", { class: "map-size" }, message("map.matches.hidden", { count: left }))] : []),
        ...(count && points.topics ? [this.#topics(byTopic(points, colouring))] : []),
        ...(count ? [this.#rows(points, colouring)] : []),
      );
    }

    #topics(topics) {
      const noted = (topic) => ({
        ...topic,
        note: message("map.matches.share", { count: topic.size, share: map.share(topic.share) }),
      });
      const list = (listed) => map.lists.bars(listed.map(noted), ({ key }) => this.on.topic(key));
      return this.#growing(message("map.matches.by_topic"), (length) => {
        const listed = topics.slice(0, length ? topics.length : MOST_TOPICS);
        return [list(listed.slice(length)), listed.length, topics.length];
      });
    }

    #rows(points, { ofRow, inFocus }) {
      let next = 0;
      return this.#growing(message("map.matches.first"), (length) => {
        const rows = [];
        for (; next < ofRow.length && rows.length < (length ? LISTED_MORE : LISTED); next++)
          if (ofRow[next]) rows.push(next);
        const list = map.lists.rows(points, rows, this.on);
        // An offensive word is listed only for a reader who typed it. See offensive.py.
        const withhold = () =>
          rows.forEach((row, at) => {
            const isTyped = map.scene.labelOf(points, row).toLowerCase() === this.input.value.trim().toLowerCase();
            list.children[at].hidden = !isTyped && points.unsuggested.includes(row);
          });
        this.on.names(rows).then(withhold, () => {});
        return [list, length + rows.length, inFocus];
      });
    }

    /** A section with a button for more. `extend(length)` returns the next list, the new length, and the most. */
    #growing(title, extend) {
      let length = 0;
      const grow = () => {
        const [list, reached, most] = extend(length);
        more.before(list);
        if (length) list.querySelector("button").focus({ preventScroll: true });
        [length, more.hidden] = [reached, reached >= most];
      };
      const more = map.lists.button(message("map.table.more"), grow, { class: "map-text-button" });
      const section = map.lists.section(title, more);
      grow();
      return section;
    }
  }

  map.Matches = Matches;
})((Flatwords.map ??= {}));

/* What a map does to one row's neighbours. Points and layouts have the shapes of records.py. */
(function (map) {
  /** How many neighbours count. Saved points state it, as their lists load only once a word is chosen. */
  const count = (points) => points.neighbourCount ?? points.neighbours[0].length;

  /** How many points are drawn nearer to one row than another row is. */
  function countNearer({ flat, dims }, row, other) {
    const away = (one) => {
      let squares = 0;
      for (let axis = 0; axis < dims; axis++) squares += (flat[one * dims + axis] - flat[row * dims + axis]) ** 2;
      return squares;
    };
    const reach = away(other);
    let nearer = 0;
    for (let one = 0; one < flat.length / dims; one++) if (one !== row && away(one) < reach) nearer++;
    return nearer;
  }

  /** Cosines come as numbers, and distances as the text to show. Maps saved by release 0.1 lack some. */
  const closenessText = (value) => (typeof value === "number" ? Flatwords.format.number(value) : (value ?? ""));

  /**
   * Returns [{row, fate, closeness}]: the true neighbours, "kept" or "lost", and then the "false" ones.
   * tests/cases/map.json holds this to `compare_neighbours` in records.py.
   */
  function compare(points, layout, row) {
    const truly = new Map(points.neighbours[row].map((other, rank) => [other, points.closeness[row][rank]]));
    const shown = layout.nearest[row];
    for (const tied of layout.ties?.[row] ?? []) {
      const lastLost = [...truly.keys()].filter((other) => !shown.includes(other)).pop();
      truly.set(tied, truly.get(lastLost)).delete(lastLost);
    }
    const falsely = shown.filter((other) => !truly.has(other));
    return [
      ...[...truly].map(([other, closeness]) => [other, shown.includes(other) ? "kept" : "lost", closeness]),
      ...falsely.map((other, rank) => [other, "false", layout.false_closeness?.[row]?.[rank]]),
    ].map(([other, fate, closeness]) => ({ row: other, fate, closeness }));
  }

  map.neighbours = { count, countNearer, closenessText, compare };
})((Flatwords.map ??= {}));

/*
 * Draws what lies over the dots: lines, marks and labels. They are few, so they are plain SVG, styled by the
 * same rules as the still picture, and choosing a word never has to redraw thousands of dots.
 */
(function (map) {
  const { svg } = Flatwords;

  const classesOf = (base, { kind, spot }) => [base, kind && `is-${kind}`, spot && "is-spot"].filter(Boolean).join(" ");
  const at = ({ x, y }) => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

  function name({ key, lines, fontSize, colour, isLead, isChosen, isApart }) {
    const classes = ["map-name", isLead && "is-lead", isChosen && "is-open", isApart && "is-apart"].filter(Boolean);
    const attributes = { class: classes.join(" "), "data-topic": key, "font-size": fontSize, "text-anchor": "middle" };
    const group = svg(
      "g",
      attributes,
      lines.map(({ text, x, y }) => svg("text", { x, y }, text)),
    );
    if (colour) group.style.setProperty("--topic", colour);
    return group;
  }

  function draw(element, { lines, arrows, marks, labels, names, pins, radius, font, size }, shapes) {
    // With a viewBox it scales with the stage when the page is printed, where no script gets to redraw it.
    element.setAttribute("viewBox", `0 0 ${size} ${size}`);
    element.setAttribute("font-size", font.size);
    element.replaceChildren(
      ...pins.map(({ x, y }) => svg("circle", { class: "map-pin", cx: x, cy: y, r: radius })),
      ...names.map(name),
      ...lines.map(({ role, from, to, ...line }) =>
        svg("line", { class: classesOf(`map-${role}`, line), x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
      ),
      ...arrows.map(({ to, angle }) =>
        svg("path", { class: "map-arrow-head", d: shapes.arrow, transform: `${at(to)} rotate(${angle})` }),
      ),
      ...[...marks].reverse().map((mark) => {
        const halo = mark.spot ? svg("circle", { class: classesOf("map-halo", mark), r: 13 }) : [];
        const shape = svg("path", { class: classesOf("map-mark", mark), d: shapes[mark.kind] });
        return svg("g", { transform: at(mark) }, halo, shape);
      }),
      ...labels.map(({ x, y, dx, dy, anchor, text, ...label }) =>
        svg("text", { class: classesOf("map-label", label), x: x + dx, y: y + dy, "text-anchor": anchor }, text),
      ),
    );
  }

  map.overlay = { draw };
})((Flatwords.map ??= {}));

/* Lays out everything on a view's stage, in pixels. The live map and its downloads both draw this scene. */
(function (map) {
  const { annotations, geometry, labels } = map;
  const AREA_PER_DOT = 600;
  const BEHIND_MARKS = 0.5;
  const BEHIND_NAMES = 0.85;
  /** Where labels come in pieces, they are fetched for views that hold no more rows than this. */
  const MOST_FETCHED = 1500;
  /** Once there is room, a text's label is this many characters long. */
  const LONGEST_TEXT = 44;
  const EDGE = 6;
  const indexes = new WeakMap();

  /** A word's row, or undefined. */
  function rowOf(points, word) {
    if (points.rowByName) return points.rowByName.get(word);
    if (!indexes.has(points.words)) indexes.set(points.words, new Map(points.words.map((name, row) => [name, row])));
    return indexes.get(points.words).get(word);
  }

  /** A row's label, which is empty until its piece has loaded. */
  const labelOf = (points, row) => (points.labels ?? points.words)[row] ?? "";

  /** Dots shrink as they crowd, and grow again on zooming in. figures/map/still.py has the same formulas. */
  const dotRadius = (count, zoom) => geometry.clamp(11 * count ** -0.24 * zoom ** 0.45, 0.5, 4.2);

  /** They fade as they crowd too, so that labels can be read over them. */
  const dotOpacity = (count, zoom) => geometry.clamp(((400 * zoom ** 2) / count) ** 0.2, 0.55, 1);

  /** Marks in order of importance. A word that has two reasons to be marked takes the first. */
  function marksOf({ points, word, spot, marks, arrows }, neighbours, pointAt, pointNear) {
    const found = new Map();
    const add = (row, kind) => {
      if (row === undefined || found.has(row) || Number.isNaN(pointAt(row).x)) return;
      const spotted = points.words[row] === spot && kind !== "chosen";
      found.set(row, { ...pointAt(row), kind, spot: spotted, bold: spotted || kind === "chosen" });
    };
    add(rowOf(points, word), "chosen");
    for (const { row, fate } of neighbours) if (points.words[row] === spot) add(row, fate);
    for (const { row, fate } of neighbours) add(row, fate);
    for (const mark of marks) {
      if (mark.at) found.set(mark, { ...pointNear(mark.at), text: mark.text, kind: mark.kind ?? "picked" });
      else add(rowOf(points, mark.word), mark.kind ?? "picked");
    }
    for (const end of arrows.flat()) add(rowOf(points, end), "picked");
    return [...found.values()];
  }

  const isWithin = (pixels, row, size, margin) =>
    Math.max(Math.abs(pixels[row * 3] - size / 2), Math.abs(pixels[row * 3 + 1] - size / 2)) <= size / 2 + margin;

  /** Returns the `pixels` of the first so many rows, and the rows whose dots are `inSight`. */
  function project(xyz, count, camera, size) {
    const pixels = geometry.toPixels(xyz.subarray(0, count * 3), camera, size);
    const inSight = new Uint32Array(count);
    let sighted = 0;
    for (let row = 0; row < count; row++) if (isWithin(pixels, row, size, EDGE)) inSight[sighted++] = row;
    return { pixels, inSight: inSight.subarray(0, sighted) };
  }

  /** The rows that are on the stage and in focus. */
  function focus({ pixels }, size, { ofRow }) {
    const rows = new Uint32Array(ofRow.length);
    let found = 0;
    for (let row = 0; row < ofRow.length; row++) if (ofRow[row] && isWithin(pixels, row, size, 0)) rows[found++] = row;
    return rows.subarray(0, found);
  }

  /**
   * The rows that a view would label, given their pieces: all those in view if they are few, or else those of
   * the opening sample, or else those of the first piece. See figures/map/rows.py.
   */
  function labellable({ namePieces, count, opening, pieceSize }, inFocus) {
    if (!namePieces) return inFocus;
    const end = [count, opening].find((limit) => !(inFocus[MOST_FETCHED] < limit)) ?? pieceSize;
    return inFocus.subarray(0, Math.max(MOST_FETCHED, pieceSize)).filter((row) => row < end);
  }

  /** The rows to try labels for, best first. Where only some have a group, those are what the figure is about. */
  function byImportance({ words, groups, ranks }, rows, skip) {
    const [grouped, others] = [[], []];
    for (const row of rows) if (words[row] !== undefined && !skip(row)) (groups?.[row] ? grouped : others).push(row);
    return [grouped, others].flatMap((some) => (ranks ? some.sort((one, other) => ranks[one] - ranks[other]) : some));
  }

  /**
   * `frame` holds what the view has worked out: xyz (rotated), what `project` returns, inFocus, camera, size, font,
   * dotScale, colouring, neighbours, place (see geometry.fit), hints and taken (see labels.place), and `moving`.
   */
  function compose(shown, frame) {
    const { points, layout } = shown;
    const { camera, size, font, colouring, hints, moving, inFocus } = frame;
    const pixelOf = (xyz) => {
      const [x, y] = geometry.toPixels(xyz, camera, size);
      return { x, y };
    };
    const pointAt = (row) => ({
      row,
      ...pixelOf(frame.xyz.subarray(row * 3, row * 3 + 3)),
      text: shown.labels ? labelOf(points, row) : "",
    });
    const pointNear = (coords) => pixelOf(geometry.rotate(frame.place(coords), camera));
    const marks = marksOf(shown, frame.neighbours, pointAt, pointNear);
    const marked = new Set(marks.map(({ row }) => row));

    const crowded = (inFocus.length - marked.size) * AREA_PER_DOT > size * size;
    const named = Boolean(shown.labels && shown.topics && points.topics && layout.placements);
    // Texts wait for room where topics have names. So do a chosen one's neighbours, which its lists name anyway.
    const waiting = named && points.areTexts && frame.inSight.length * AREA_PER_DOT > size * size;
    if (waiting) marks.forEach((mark) => !mark.bold && mark.kind !== "picked" && (mark.text = ""));
    const few = shown.labels === "few";
    const unlabelled = !shown.labels || waiting || (few && inFocus.length > labels.MOST_TRIES);
    const wanted = unlabelled ? [] : labellable(points, inFocus);
    // In motion only the labels that were already showing are tried, so that the eye can follow them.
    const tried = byImportance(points, wanted, (row) => marked.has(row) || (moving && !hints.has(row)));
    const plain = tried.slice(0, labels.MOST_TRIES).map(pointAt);
    const roomy = named && points.areTexts;
    const spacing = { overDots: (crowded || roomy) && !few, spaced: crowded || few || roomy };
    const longest = roomy && size > 500 ? LONGEST_TEXT : undefined;

    const drawn = colouring.ofRow.length;
    const radius = dotRadius(drawn, camera.zoom) * frame.dotScale;
    // A search's matches are as large and as strong as they would be alone, so that a few stand out in a crowd.
    const counted = shown.matches ? colouring.inFocus : drawn;
    const titles = shown.axes ? annotations.axisTitles(shown.axes, size, font) : [];
    const arrows = shown.arrows
      .map((pair) => pair.map((word) => rowOf(points, word)))
      .filter((rows) => !rows.includes(undefined))
      .map((rows) => rows.map(pointAt))
      .filter(([tail, head]) => tail.x !== head.x || tail.y !== head.y)
      .map(([tail, head]) => annotations.arrow(tail, head));
    const taken = [...frame.taken, ...titles.map(({ box }) => box), ...arrows.flatMap(({ boxes }) => boxes)];
    let names = [];
    const between = (grid) => named && (names = map.topicLabels.place(shown, frame, grid, pointNear));
    const placed = labels.place({ marks, plain, ...spacing, size, font, radius, hints, taken, between, longest });

    const is3d = layout.dims === 3;
    const related = new Set(frame.neighbours.map(({ row }) => row));
    const lines = [
      ...(is3d ? annotations.greatCircles(frame) : []),
      ...(shown.axes ? annotations.axisLines(pointNear([0, 0]), size) : []),
      ...marks
        .filter(({ row }) => related.has(row))
        .map((mark) => ({ ...mark, role: "link", from: marks[0], to: mark })),
      ...arrows,
      ...placed
        .filter(({ leader }) => leader)
        .map(({ x, y, kind, leader }) => ({ role: "leader", kind, from: { x, y }, to: leader })),
    ];
    return {
      ...frame,
      radius,
      focusScale: (dotRadius(counted, camera.zoom) * frame.dotScale) / radius,
      crowded,
      wanted,
      names,
      // Long labels lie across many dots, so each has a ring around its own.
      pins: roomy ? placed.filter(({ kind }) => !kind) : [],
      washed: waiting && shown.colour === "topic" && !shown.matches,
      opacity:
        (roomy ? BEHIND_NAMES : dotOpacity(counted, camera.zoom)) * (marks.length && !shown.group ? BEHIND_MARKS : 1),
      marks,
      is3d,
      lines,
      arrows,
      labels: [...placed, ...titles],
    };
  }

  map.scene = { rowOf, labelOf, project, focus, compose };
})((Flatwords.map ??= {}));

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

/*
 * A figure's points and layouts, filled in piece by piece from the files of figures/map/payload.py.
 *
 * Their lists have a place for every row, which is empty until its piece has come. Loaded files are shared by
 * all the figures of a page, so they are copied from and never changed.
 */
(function (map) {
  const copyInto = (target, values, start) => values.forEach((value, at) => (target[start + at] = value));
  const cosines = (values) => values.map((value) => (typeof value === "number" ? value / 100 : value));
  const fromOffsets = (lists, start) => lists.map((offsets, at) => offsets.map((offset) => start + at + offset));

  function addNames(points, { words, labels, unsuggested, ranks = [] }, start) {
    copyInto(points.words, words, start);
    copyInto(points.labels, labels ?? [], start);
    copyInto(points.ranks, ranks, start);
    words.forEach((word, at) => points.rowByName.set(word, start + at));
    points.unsuggested.push(...unsuggested.map((at) => start + at));
  }

  function addClasses(points, { groups, topicOf }, start) {
    groups.forEach((code, at) => (points.groups[start + at] = points.groupNames[code]));
    points.topicOf.set(topicOf, start);
  }

  function addDots(layout, { steps, unit, kept }, start) {
    const { flat, dims } = layout;
    steps.forEach((along, axis) => {
      for (let at = 0, sum = 0; at < along.length; at++) flat[(start + at) * dims + axis] = (sum += along[at]) / unit;
    });
    layout.kept.set(kept, start);
    layout.version++;
  }

  function newPoints(head, neighbourPieces) {
    const { count, names, classes } = head;
    const points = {
      ...head,
      neighbourPieces,
      words: new Array(count),
      labels: head.hasLabels ? new Array(count) : null,
      groups: head.groupNames.length ? new Array(count) : null,
      topicOf: new Uint16Array(count),
      ranks: names ? null : new Uint32Array(count),
      columns: head.columns.map((column) => ({ ...column })),
      rowByName: new Map(),
      absent: new Set(),
      unsuggested: [],
      neighbours: [],
      closeness: [],
      detailsOf: [],
      version: 0,
    };
    if (names) addNames(points, names, 0);
    addClasses(points, classes, 0);
    return points;
  }

  function newLayout(head, { count, opening }, { nearest: nearestPieces, extent }) {
    const dims = head.steps.length;
    const layout = {
      ...head,
      nearestPieces,
      extent,
      dims,
      known: opening,
      flat: new Float64Array(count * dims).fill(NaN),
      kept: new Uint8Array(count),
      nearest: [],
      ties: {},
      false_closeness: [],
      version: 0,
    };
    addDots(layout, head, 0);
    return layout;
  }

  class Store {
    #points = new Map();
    #layouts = new Map();
    /** The files that have been added to each set of points or layout. */
    #added = new WeakMap();

    constructor(load) {
      this.load = load;
    }

    /** Whether a row of this name may exist, for all that has loaded so far. */
    mayHave(word) {
      const mayHave = (points) => points.rowByName.has(word) || (!points.names && !points.absent.has(word));
      return !this.#points.size || [...this.#points.values()].some(mayHave);
    }

    /** Resolves to the {points, layout} of an entry of data.maps, with what a first picture needs. */
    async open(entry) {
      const [head, drawn] = await Promise.all([entry.points, entry.layout].map((path) => path && this.load(path)));
      // Two spaces may share a file of names, and differ in their neighbours.
      const key = `${entry.points} ${entry.neighbours}`;
      if (!this.#points.has(key)) this.#points.set(key, newPoints(head, entry.neighbours));
      if (drawn && !this.#layouts.has(entry)) this.#layouts.set(entry, newLayout(drawn, head, entry));
      const points = this.#points.get(key);
      if (!(points.topics && points.areTexts)) await this.names(points, [0]);
      return { points, layout: this.#layouts.get(entry) ?? null };
    }

    /** Add a file to its owner, unless it has been. Resolves to whether it was new. */
    async #add(owner, path, add) {
      const value = await this.load(path);
      if (!this.#added.has(owner)) this.#added.set(owner, new Set());
      if (this.#added.get(owner).has(path)) return false;
      this.#added.get(owner).add(path);
      add(value);
      return true;
    }

    async #addPieces(owner, stem, size, rows, add) {
      const numbers = new Set(Array.from(rows, (row) => Math.floor(row / size)));
      const adding = [...numbers].map((n) => this.#add(owner, `${stem}-${n}.js`, (piece) => add(piece, n * size)));
      return (await Promise.all(adding)).some(Boolean);
    }

    /** Load some rows' names and labels. Resolves to whether any was new. */
    async names(points, rows) {
      if (points.names) return false;
      return this.#addPieces(points, points.namePieces, points.pieceSize, rows, (piece, start) => {
        addNames(points, piece, start);
        addClasses(points, piece, start);
      });
    }

    /** Load some rows' true neighbours, or by default everyone's. */
    neighbours(points, rows = points.words.keys()) {
      return this.#addPieces(points, points.neighbourPieces, points.pieceSize, rows, (piece, start) => {
        copyInto(points.neighbours, fromOffsets(piece.neighbours, start), start);
        copyInto(points.closeness, piece.closeness.map(cosines), start);
      });
    }

    /** Load some rows' nearest on a map, and their places if the first picture lacks them. */
    nearest({ points, layout }, rows) {
      return this.#addPieces(layout, layout.nearestPieces, points.pieceSize, rows, (piece, start) => {
        copyInto(layout.nearest, fromOffsets(piece.nearest, start), start);
        copyInto(layout.false_closeness, piece.false_closeness.map(cosines), start);
        Object.assign(layout.ties, piece.ties);
        if (piece.steps && layout.known < points.count) addDots(layout, piece, start);
      });
    }

    /** Load some rows' whole texts, links and cells. */
    async details(points, rows) {
      if (!points.details) return;
      const { stem, size } = points.details;
      await this.#addPieces(points, stem, size, rows, ({ texts, links, cells }, start) => {
        for (let at = 0; at < size; at++) {
          points.detailsOf[start + at] = { text: texts?.[at], link: links?.[at], cells: cells.map((all) => all[at]) };
        }
      });
    }

    /** Load what it takes to mark some rows: their names and places. */
    #markable(loaded, rows) {
      const unplaced = rows.filter((row) => row >= loaded.layout.known);
      return Promise.all([this.names(loaded.points, rows), this.nearest(loaded, unplaced)]);
    }

    /** Resolves to the row of a name, or to undefined. */
    async locate(points, word) {
      if (word && !points.names && !points.rowByName.has(word)) {
        const rows = await map.terms.named(this.load, points.index, word);
        await this.names(points, rows);
        if (!rows.length) points.absent.add(word);
      }
      return points.rowByName.get(word);
    }

    /** Load what it takes to mark some words. */
    async mark(loaded, words) {
      const rows = await Promise.all(words.map((word) => this.locate(loaded.points, word)));
      await this.#markable(
        loaded,
        rows.filter((row) => row !== undefined),
      );
    }

    /** Load all that is shown of a chosen word, and of the neighbour in its spotlight. */
    async examine(loaded, word, spot) {
      const { points, layout } = loaded;
      const row = await this.locate(points, word);
      if (row === undefined) return;
      await Promise.all([this.neighbours(points, [row]), this.nearest(loaded, [row]), this.details(points, [row])]);
      await this.#markable(loaded, [...points.neighbours[row], ...layout.nearest[row]]);
      const spotted = await this.locate(points, spot);
      if (spotted !== undefined) await this.truthOf(points, [spotted]);
    }

    /** Load some rows' names, and the names of their three truly nearest. */
    async truthOf(points, rows) {
      await Promise.all([this.names(points, rows), this.neighbours(points, rows)]);
      await this.names(
        points,
        rows.flatMap((row) => points.neighbours[row].slice(0, 3)),
      );
    }

    /** Load each row's bin in a column: for the rows of the first picture, or for `all`. */
    async column(points, column, all) {
      const { rest } = await this.load(column.file);
      const add = (path, start) =>
        this.#add(column, path, ({ codes }) => {
          (column.codes ??= new Int16Array(points.count)).set(codes, start);
          points.version++;
        });
      await Promise.all([add(column.file, 0), all && rest && add(rest, points.opening)]);
    }

    /** Load the dots that the first picture left out. They are added last, once `ready` has their colours. */
    async complete({ points, layout }, ready) {
      if (!layout.rest) return;
      const classes = this.#add(points, points.classes.rest, (rest) => addClasses(points, rest, points.opening));
      await Promise.all([this.load(layout.rest), classes, ready]);
      await this.#add(layout, layout.rest, (rest) => {
        addDots(layout, rest, points.opening);
        layout.known = points.count;
      });
    }
  }

  map.Store = Store;
})((Flatwords.map ??= {}));

/* Searching the index of figures/map/search_index.py. tests/cases/map.json holds the two to the same terms. */
(function (map) {
  const NAME_PREFIX = "=";
  const GRAM = 3;
  const LONGEST_TERM = 40;
  /** A shorter word must match whole: its continuations would be much of the index. */
  const SHORTEST_PREFIX = 3;
  const MOST_TERMS = 100;
  const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]/g;
  const UNSPACED = /([\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{3ffff}]+)/u;

  /** What a row must hold to match some typed text: [term, whether a term that starts with it will do]. */
  function wanted(typed) {
    const folded = typed.normalize("NFKD").replace(ACCENTS, "").toLowerCase().normalize("NFC");
    const plain = folded
      .replaceAll("ς", "σ")
      .replaceAll("ß", "ss")
      .replace(/[^\p{L}\p{M}\p{N}]/gu, " ");
    return plain.split(UNSPACED).flatMap((part, index) => {
      if (index % 2 === 0) {
        const words = part
          .split(" ")
          .filter(Boolean)
          .map((word) => [...word].slice(0, LONGEST_TERM));
        return words.map((letters) => [letters.join(""), letters.length >= SHORTEST_PREFIX]);
      }
      const letters = [...part];
      const starts = letters.slice(0, Math.max(1, letters.length - GRAM + 1));
      return starts.map((_, at) => [letters.slice(at, at + GRAM).join(""), true]);
    });
  }

  /** Resolves to the rows of each term that matches, as differences. Only the shards that may hold one are loaded. */
  async function postings(load, path, [term, isPrefix]) {
    const { stem, starts } = await load(path);
    const fits = (other) => (isPrefix ? other.startsWith(term) : other === term);
    const mayHold = (n) => fits(starts[n]) || (starts[n] < term && !(starts[n + 1] <= term));
    const shards = await Promise.all([...starts.keys()].filter(mayHold).map((n) => load(`${stem}-${n}.js`)));
    return shards.flatMap(({ terms, rows }) => rows.filter((_, at) => fits(terms[at])));
  }

  /** Resolves to a list of the row with this name, which is empty if there is none. */
  const named = async (load, path, word) => (await postings(load, path, [NAME_PREFIX + word, false])).flat();

  /** Resolves to 1 for each row that holds all the typed words, in any order, and 0 for the others. */
  async function matching(load, { index, count }, typed) {
    const terms = wanted(typed).slice(0, MOST_TERMS);
    const held = new Uint8Array(count);
    const found = await Promise.all(terms.map((term) => postings(load, index, term)));
    found.forEach((lists, before) => {
      for (const steps of lists) {
        for (let at = 0, row = 0; at < steps.length; at++) if (held[(row += steps[at])] === before) held[row]++;
      }
    });
    if (terms.length) for (let row = 0; row < count; row++) held[row] = held[row] === terms.length;
    return held;
  }

  map.terms = { wanted, named, matching };
})((Flatwords.map ??= {}));

/* Topics' names on the stage, which give way to finer ones on zooming in. figures/map/topic_labels.py has the rule too. */
(function (map) {
  const LINE_HEIGHT = 1.12;
  const MARGIN = 5;
  const AREA_PER_NAME = 9000;
  const LEAD_FONT = 3;

  /** The chosen topic and its parts; then the coarsest level that has several topics in view; then the next. */
  function candidates({ points, topic }, zoom) {
    const { topics } = map;
    const first = points.topics.findIndex((level) => level.length > zoom ** 2);
    const lead = first < 0 ? points.topics.length - 1 : first;
    const chosen = topics.find(points, topic);
    const own = chosen ? [chosen, ...topics.children(points, chosen)] : [];
    const others = [lead, lead + 1].flatMap((level) => topics.ofLevel(points, level));
    const isApart = (one) => chosen && topics.lineage(points, one)[chosen.level]?.key !== chosen.key;
    return [...own, ...others.filter(({ key }) => !own.some((one) => one.key === key))].map((one) => ({
      ...one,
      isLead: one === chosen || (one.level === lead && (!chosen || isApart(one))),
      isChosen: one === chosen,
      isApart: isApart(one),
    }));
  }

  /** Returns the names that fit, and takes their room in `grid`. `pointNear` gives the pixel of saved coordinates. */
  function place(shown, { camera, size, font }, grid, pointNear) {
    const { clamp } = map.geometry;
    const names = [];
    for (const topic of candidates(shown, camera.zoom)) {
      if (names.length * AREA_PER_NAME >= size * size) break;
      const point = pointNear(shown.layout.placements[topic.level][topic.index].at);
      if (Math.min(point.x, point.y) < 0 || Math.max(point.x, point.y) > size) continue;
      const fontSize = font.size + (topic.isLead ? (shown.labels === "few" ? 0 : LEAD_FONT) : -1);
      const style = `${topic.isLead ? "bold " : ""}${fontSize}px ${font.family}`;
      const wide = Math.ceil(Math.max(0, ...topic.lines.map((line) => map.labels.measure(line, style))) / 2 + MARGIN);
      const high = Math.ceil((topic.lines.length * fontSize * LINE_HEIGHT) / 2 + MARGIN);
      const box = [clamp(point.x, wide, size - wide), clamp(point.y, high, size - high), wide, high];
      if (!grid.isFree(box)) continue;
      grid.take(box);
      const top = box[1] - ((topic.lines.length - 1) * fontSize * LINE_HEIGHT) / 2;
      const lines = topic.lines.map((text, line) => ({ text, x: box[0], y: top + line * fontSize * LINE_HEIGHT }));
      names.push({ ...topic, colour: shown.colour === "topic" ? topic.colour : null, lines, fontSize, box });
    }
    return names;
  }

  /** The name under a pixel, or undefined. */
  const under = (names, [x, y]) =>
    names.find(({ box }) => Math.abs(x - box[0]) < box[2] - MARGIN / 2 && Math.abs(y - box[1]) < box[3]);

  map.topicLabels = { place, under };
})((Flatwords.map ??= {}));

/* The list of topics, and the chosen one with its verdicts. `on` has topic(key), near(), chooseRow(row) and names(rows). */
(function (map) {
  const { element, format, message, messageParts } = Flatwords;

  class TopicPanel {
    constructor(root, noun, on) {
      Object.assign(this, { noun, on });
      this.panel = root.querySelector(".map-topic");
      this.list = root.querySelector(".map-topics");
      this.status = this.panel.insertAdjacentElement(
        "afterend",
        element("p", { class: "visually-hidden", role: "status" }),
      );
    }

    /** Choose a topic from a control that is about to go or be hidden. Focus follows to where the answer is. */
    choose(key) {
      this.following = true;
      this.on.topic(key);
    }

    show({ points, layout, topic: key }) {
      const { lists, topics } = map;
      if (points !== this.points) {
        const top = lists.bars(topics.ofLevel(points, 0), (topic) => this.choose(topic.key));
        this.list.lastElementChild.replaceWith(top);
      }
      const topic = layout?.placements ? topics.find(points, key) : undefined;
      this.panel.hidden = !topic;
      this.list.hidden = Boolean(topic) || !points.topics;
      if (topic && (key !== this.key || layout !== this.layout)) this.#fill(points, layout, topic);
      if (this.following)
        topic ? lists.takeFocus(this.panel) : this.list.firstElementChild.focus({ preventScroll: true });
      Object.assign(this, { points, layout, key, following: false });
    }

    #fill(points, layout, topic) {
      const { lists, topics } = map;
      const { noun, on } = this;
      const size = message("map.topic.size", { count: topic.size, noun, share: share(topic.size / points.count) });
      const findings = [topic.real, layout.placements[topic.level][topic.index].drawn];
      const parent = topics
        .lineage(points, topic)
        .reverse()
        .find((other) => other.size > topic.size);
      const upwards = parent && lists.button(element("bdi", {}, parent.name), () => this.choose(parent.key));
      const children = topics.children(points, topic);
      this.panel.style.setProperty("--topic", topic.colour);
      lists.refill(
        this.panel,
        element(
          "div",
          { class: "map-head" },
          element("bdi", {}, topic.name),
          lists.clearButton(message("map.topic.clear"), () => this.choose(null)),
        ),
        element("p", { class: "map-size" }, size, " ", lists.button(message("map.word.look_closer"), on.near)),
        element("dl", { class: "map-findings" }, findings.map(lists.finding)),
        lists.section(message("map.topic.typical"), lists.rows(points, topic.typical, on)),
        ...(children.length > 1
          ? [
              lists.section(
                message("map.topic.children"),
                lists.bars(children, (child) => this.choose(child.key)),
              ),
            ]
          : []),
        ...(parent ? [element("p", { class: "map-size" }, messageParts("map.topic.within", { parent: upwards }))] : []),
      );
      this.status.textContent = [topic.name, size, ...findings.map((one) => `${one.topic} ${one.answer}`)].join(". ");
    }
  }

  /** A share as a percentage, with a decimal if it is small. */
  const share = (value) => format.percent(value, value < 0.095 ? 1 : 0);

  map.TopicPanel = TopicPanel;
  map.share = share;
})((Flatwords.map ??= {}));

/* Looking up topics in `points.topics`. A topic's key is "LEVEL-INDEX", as in figures/map/topics.py. */
(function (map) {
  const at = (points, level, index) => ({ ...points.topics[level][index], level, index, key: `${level}-${index}` });

  /** The topic with a key, or undefined. */
  function find(points, key) {
    const [level, index] = (/^(\d)-(\d+)$/.exec(key ?? "") ?? []).slice(1).map(Number);
    return points.topics?.[level]?.[index] && at(points, level, index);
  }

  const ofLevel = (points, level) => (points.topics?.[level] ?? []).map((_, index) => at(points, level, index));
  const children = (points, { level, index }) => ofLevel(points, level + 1).filter(({ parent }) => parent === index);

  /** A topic and those that it is part of, coarsest first. */
  const lineage = (points, topic) =>
    topic.level ? [...lineage(points, at(points, topic.level - 1, topic.parent)), topic] : [topic];

  /** A row's topic at each level, coarsest first. */
  const ofRow = (points, row) =>
    points.topics ? lineage(points, at(points, points.topics.length - 1, points.topicOf[row])) : [];

  /** Returns a test of whether a row is in a topic. */
  function holds(points, { level, index }) {
    const finest = ofLevel(points, points.topics.length - 1);
    const within = finest.map((topic) => lineage(points, topic)[level].index === index);
    return (row) => within[points.topicOf[row]];
  }

  map.topics = { find, ofLevel, children, lineage, ofRow, holds };
})((Flatwords.map ??= {}));

/* A view's camera and box as text in a figure's state, and so in its address. */
(function (map) {
  const numbers = (text) => (text ? text.split(",").map((part) => (part.trim() ? Number(part) : NaN)) : []);
  const holds =
    (...counts) =>
    (text) =>
      counts.includes(numbers(text).length) && numbers(text).every(Number.isFinite);
  const written = (values, decimals) => values.map((value) => Number(value.toFixed(decimals))).join(",");

  /**
   * Ties the keys "zoom", "turn" and "box", with a suffix, to a view. Give `camera` and `box` to the view as its
   * handlers, and spread `read(view)` into `view.show`. While `writing` is true, a change of state is only the
   * camera reporting where it already is, and needs no drawing.
   */
  function bindViewState(state, suffix, initialZoom, is3d) {
    const [zoomKey, turnKey, boxKey] = ["zoom", "turn", "box"].map((key) => key + suffix);
    state.declare(zoomKey, initialZoom, (text) => holds(3)(text) && numbers(text)[0] >= 1);
    state.declare(turnKey, "0,0", holds(2));
    state.declare(boxKey, "", holds(4, 6));
    state.linkOnlyIf([turnKey], is3d);
    const textOf = ({ zoom, x, y, yaw, pitch }) => ({
      [zoomKey]: written([zoom, x, y], 4),
      [turnKey]: written([yaw, pitch], 1),
    });
    const link = {
      writing: false,
      boxKey,
      textOf,
      camera(camera) {
        link.writing = true;
        state.set(textOf(camera));
        link.writing = false;
      },
      isMoved: () => state.get(zoomKey) !== initialZoom && numbers(state.get(zoomKey))[0] > 1,
      box: (box) => state.set(boxKey, box && written(box, 4)),
      read(view) {
        const [zoom, x, y, yaw, pitch] = [zoomKey, turnKey].flatMap((key) => numbers(state.get(key)));
        const there = Object.entries(textOf(view.camera)).every(([key, text]) => state.get(key) === text);
        return {
          camera: there ? view.camera : { zoom, x, y, yaw, pitch },
          box: state.get(boxKey) ? numbers(state.get(boxKey)) : null,
        };
      },
    };
    return link;
  }

  map.bindViewState = bindViewState;
})((Flatwords.map ??= {}));

/*
 * One live scatter. It reports what the reader does; its owner decides what follows, and calls `show`.
 *
 *   const view = new Flatwords.map.View(stage, config, { choose(word) {}, box(box) {}, camera(camera) {} });
 *   view.show({ points, layout, word: "king" });
 *
 * `stage` comes from the macro `stage` in figures/map-parts.html, and `config` from figures/map/payload.py.
 * Only the camera moves without the owner's say. Points from store.js need three more handlers: `topic(key)`,
 * `names(rows)`, which loads their names, and `unnamed(row)`, which chooses a row whose name has yet to load.
 * `drawn()` is called whenever the view comes to rest.
 *
 * show(changes, milliseconds = 0) changes these and leaves the rest. Given time, points glide there, matched by word.
 *   points    {words, labels?, groups?, neighbours?, closeness?, metric?}, as in records.py
 *   layout    {coords, kept?, nearest?, ties?, false_closeness?}, likewise, at any scale. null empties the stage.
 *             Without `neighbours` and `nearest`, a chosen word is marked alone.
 *   rotation  an orthogonal matrix that is applied to the layout for display, or null
 *   axes      {x: [low end, high end], y: [low end, high end]}: titles, with lines through the origin; or null
 *   word      the chosen word, or null;   spot: one of its neighbours, to emphasise
 *   topics    whether to write topics' names;   topic: the key of the one topic to show
 *   matches   1 for each row that a search found, or null;   filter: see filters.js
 *   colour    "topic", "group", "placement", "none" or "by:HEADING"
 *   labels    false hides them, and "few" keeps them off the dots
 *   group     the one group to show;   box: the one region to show, as [left, bottom, right, top]
 *   marks     [{word} or {at: [x, y], text}], each with an optional kind: "picked" (the default) or "chosen"
 *   arrows    [[from word, to word]]
 *   camera    see geometry.js; viewport.js finds useful ones
 */
(function (map) {
  const { geometry } = map;
  const { same, blendCameras } = geometry;
  const ZOOM_MILLISECONDS = 260;
  const PAUSE_MILLISECONDS = 140;
  /** Up to this many points can be redrawn for every frame of a zoom. */
  const MOST_REDRAWN = 1500;
  /** Up to this many glide from one layout to the next. */
  const MOST_GLIDING = 30_000;

  const ease = (time) => time * time * (3 - 2 * time);

  class View {
    shown = {
      points: null,
      layout: null,
      rotation: null,
      axes: null,
      word: null,
      spot: null,
      colour: "group",
      labels: true,
      group: null,
      box: null,
      topics: false,
      topic: null,
      matches: null,
      filter: "",
      marks: [],
      arrows: [],
    };
    camera = geometry.HOME;
    neighbours = [];
    scene = null;
    #memos = new Map();
    #frame = 0;
    #pause = 0;
    #cameraMoved = false;
    #animating = false;

    constructor(stage, config, on = {}) {
      Object.assign(this, { stage, config, on });
      this.layers = new map.Layers(stage, config);
      this.boxSelect = new map.BoxSelect(this);
      this.hover = new map.Hover(this);
      this.buttons = stage.querySelector(".map-buttons");
      this.onChange = this.buttons && map.gestures.bindButtons(this.buttons, [this]);
      stage.tabIndex = 0;
      stage.setAttribute("role", "application");
      map.gestures.listen(this);
      new ResizeObserver(() => {
        if (stage.clientWidth === this.size) return;
        this.layers.measure();
        this.#draw();
      }).observe(stage);
    }

    get atHome() {
      return same(this.camera, geometry.HOME) && !this.shown.box;
    }

    /** The neighbour that `spot` names, if it is one. */
    get spotted() {
      return this.neighbours.find(({ row }) => this.shown.points.words[row] === this.shown.spot);
    }

    get size() {
      return this.layers.size;
    }

    /** x, y, z per row, as the camera sees them. */
    get rotated() {
      const { yaw, pitch } = this.camera;
      return this.#memo("rotated", [this.fitted, yaw, pitch], () => geometry.rotate(this.fitted.xyz, this.camera));
    }

    /** The same view laid out afresh at another size, for downloads. */
    sceneAt(size) {
      const font = { ...this.layers.font, size: 12 };
      const projected = map.scene.project(this.rotated, this.colouring.ofRow.length, this.camera, size);
      const inFocus = map.scene.focus(projected, size, this.colouring);
      const frame = { ...this.scene, ...projected, inFocus, xyz: this.rotated, camera: this.camera, moving: false };
      return map.scene.compose(this.shown, { ...frame, size, font, dotScale: 1.1, hints: new Map(), taken: [] });
    }

    start(embed) {
      return this.layers.dots.start(embed, this.config.chart);
    }

    /** Draw again, for a new theme or new labels. A view in motion will do so when it comes to rest. */
    redraw() {
      if (!this.#animating && !this.#cameraMoved) this.#draw();
    }

    show({ camera = this.camera, ...changes }, milliseconds = 0) {
      const before = { ...this.shown, xyz: this.xyz, camera: this.scene?.camera };
      const { points, layout, rotation, word } = Object.assign(this.shown, changes);
      this.hover.pointAt(-1);
      if (!layout) return this.#clear();
      geometry.packed(layout);
      // Data may arrive in the middle of a gesture, whose camera the owner has yet to hear of.
      if (!this.#cameraMoved) this.camera = camera;
      this.camera = geometry.constrain(layout.dims === 3 ? this.camera : { ...this.camera, yaw: 0, pitch: 0 });
      this.fitted = this.#memo("fit", [layout.flat, layout.version, rotation], () => geometry.fit(layout, rotation));
      const row = map.scene.rowOf(points, word);
      const lists = [points.neighbours?.[row], layout.nearest?.[row]];
      const listed = lists.every((list) => list?.every((other) => points.words[other] !== undefined));
      this.neighbours = this.#memo("neighbours", [...lists, listed], () =>
        listed ? map.neighbours.compare(points, layout, row) : [],
      );
      const renamed = before.points && before.points.words !== points.words;
      const glides = points.words.length <= MOST_GLIDING && !layout.rest && !(renamed && points.namePieces);
      const sources = renamed && glides && points.words.map((name) => map.scene.rowOf(before.points, name));
      if (sources) this.layers.renumber(sources);

      const target = this.fitted.xyz;
      const moved = before.xyz !== target;
      const instant =
        !before.camera || !milliseconds || (moved && !glides) || this.#cameraMoved || Flatwords.reducedMotion();
      if (instant || (!moved && same(before.camera, this.camera))) return this.#draw();
      const start = sources
        ? target.map((value, at) => before.xyz[sources[Math.floor(at / 3)] * 3 + (at % 3)] ?? value)
        : before.xyz;
      this.#animate(milliseconds, (share) => {
        const between = blendCameras(before.camera, this.camera, share);
        if (!moved && points.words.length > MOST_REDRAWN && !this.scene.is3d)
          return this.layers.slide(this.scene.camera, between);
        this.#paint(moved ? target.map((value, at) => start[at] + (value - start[at]) * share) : target, between, true);
      });
      this.onChange?.();
    }

    /** Follow a gesture. A pan or zoom only slides what is already drawn, which costs the same at any size. */
    moveCamera(camera, { thenCommit = false } = {}) {
      if (!this.scene || same(camera, this.camera)) return;
      this.#stop();
      clearTimeout(this.#pause);
      this.hover.pointAt(-1);
      this.camera = camera;
      this.#cameraMoved = true;
      const drawn = this.scene.camera;
      if (camera.yaw === drawn.yaw && camera.pitch === drawn.pitch) this.layers.slide(drawn, camera);
      else this.#frame = requestAnimationFrame(() => this.#paint(this.fitted.xyz, camera, true));
      if (thenCommit || this.shown.points.words.length <= MOST_REDRAWN) {
        this.#pause = setTimeout(() => this.commitCamera(), PAUSE_MILLISECONDS);
      }
    }

    /** End a gesture: redraw, and report the camera. */
    commitCamera() {
      if (!this.#cameraMoved) return;
      this.#cameraMoved = false;
      this.#draw();
      this.on.camera?.(this.camera);
    }

    zoomBy(factor) {
      this.flyTo(map.viewport.zoomed(this, factor));
    }

    reset() {
      this.flyTo(geometry.HOME);
      if (this.shown.box) this.on.box?.(null);
    }

    rowsInFocus() {
      const { ofRow } = this.colouring;
      const rows = [];
      for (let row = 0; row < ofRow.length; row++) if (ofRow[row]) rows.push(row);
      return rows;
    }

    choose(row) {
      if (row < 0) return;
      const word = this.shown.points.words[row];
      if (word !== undefined) return this.on.choose?.(word);
      this.hover.pointAt(row);
      this.on.unnamed(row);
    }

    /** Animate to a camera, and report it. */
    flyTo(camera) {
      // `show` ignores a new camera during a gesture, so end the gesture first.
      this.commitCamera();
      this.show({ camera }, ZOOM_MILLISECONDS);
      this.on.camera?.(this.camera);
    }

    pixelOf(row) {
      return [...geometry.toPixels(this.rotated.subarray(row * 3, row * 3 + 3), this.camera, this.size)];
    }

    /** Recomputes a value only when one of its inputs has changed. */
    #memo(name, inputs, work) {
      const known = this.#memos.get(name);
      if (!known?.inputs.every((input, index) => input === inputs[index]))
        this.#memos.set(name, { inputs, value: work() });
      return this.#memos.get(name).value;
    }

    /** Each row's colour; see colouring.js. It is the same object for as long as it holds. */
    get colouring() {
      if (!this.shown.layout) return null;
      const { points, layout, colour, group, box, topic, matches, filter } = this.shown;
      const data = [points.words, points.groups, points.version, layout, layout.known];
      return this.#memo("colouring", [...data, colour, group, String(box), topic, matches, filter], () =>
        map.colouring.assign(this.shown, box && this.boxSelect.holds(box), this.config),
      );
    }

    #stop() {
      this.#animating = false;
      cancelAnimationFrame(this.#frame);
    }

    #animate(milliseconds, drawAt) {
      this.#stop();
      this.#animating = true;
      const began = performance.now();
      const next = () => {
        const time = (performance.now() - began) / milliseconds;
        if (time >= 1) return this.#draw();
        drawAt(ease(time));
        this.#frame = requestAnimationFrame(next);
      };
      next();
    }

    #clear() {
      this.#stop();
      this.scene = null;
      this.neighbours = [];
      this.layers.clear();
    }

    #draw() {
      this.#stop();
      if (!this.shown.layout || !this.size) return;
      this.#paint(this.fitted.xyz, this.camera, false);
      this.onChange?.();
      this.on.drawn?.();
    }

    /** Move the buttons clear of the points, and return the boxes that labels must keep out of. */
    #placeButtons() {
      if (!this.buttons) return [];
      const { fitted, size, config } = this;
      const { points, layout, rotation } = this.shown;
      // A 3-D map fits a sphere, which leaves every corner free however it is turned.
      const { name, x, y } = this.#memo("corner", [layout.flat, rotation, size], () =>
        layout.dims === 3
          ? map.viewport.CORNERS[0]
          : map.viewport.emptiestCorner(fitted.xyz.subarray(0, 3 * (points.opening ?? Infinity)), size, config.buttons),
      );
      this.stage.dataset.corner = name;
      return [[x * size, y * size, ...config.buttons]];
    }

    #paint(xyz, camera, moving) {
      const { size, font, dotScale } = this.layers;
      this.xyz = xyz;
      const { colouring } = this;
      const rotated = moving ? geometry.rotate(xyz, camera) : this.rotated;
      const count = colouring.ofRow.length;
      const projected = this.#memo("projected", [rotated, count, size, moving, ...Object.values(camera)], () =>
        map.scene.project(rotated, count, camera, size),
      );
      this.scene = map.scene.compose(this.shown, {
        ...projected,
        inFocus: this.#memo("focus", [projected, colouring], () => map.scene.focus(projected, size, colouring)),
        xyz: rotated,
        camera,
        size,
        font,
        dotScale,
        neighbours: this.neighbours,
        hints: this.layers.hints(moving),
        moving,
        colouring,
        place: this.fitted.place,
        taken: this.#placeButtons(),
      });
      this.layers.draw(this.scene);
    }
  }

  map.View = View;
})((Flatwords.map ??= {}));

/* What a view has in its viewport, and cameras that bring things into it. Nothing here changes the view. */
(function (map) {
  const { geometry } = map;
  const { rowOf } = map.scene;
  const CLOSE_UP_MARGIN = 0.6;
  const MOST_MEASURED = 5000;
  const STRAYS = 0.03;
  /** Where the buttons may sit, best first, in stage widths across and down. */
  const CORNERS = [
    { name: "bottom right", x: 1, y: 1 },
    { name: "bottom left", x: 0, y: 1 },
    { name: "top right", x: 1, y: 0 },
    { name: "top left", x: 0, y: 0 },
  ];

  const isVisible = ({ size }, [x, y]) => Math.min(x, y) >= 0 && Math.max(x, y) <= size;
  const middleOf = ({ size }) => [size / 2, size / 2];

  const whole = ({ camera }) => ({ ...camera, zoom: 1, x: 0, y: 0 });

  /** Zoom, drawing the chosen word towards the middle if it is in sight. */
  function zoomed(view, factor) {
    const middle = middleOf(view);
    const row = rowOf(view.shown.points, view.shown.word);
    const word = row === undefined ? middle : view.pixelOf(row);
    return geometry.panZoom(
      view.camera,
      view.size,
      factor > 1 && isVisible(view, word) ? word : middle,
      middle,
      factor,
    );
  }

  /** Frame the chosen word and its nearest on the map. */
  function closeUp({ neighbours, shown, rotated, camera }) {
    const near = neighbours.filter(({ fate }) => fate !== "lost").map(({ row }) => row);
    const rows = [rowOf(shown.points, shown.word), ...near];
    const [xs, ys] = [0, 1].map((axis) => rows.map((row) => rotated[row * 3 + axis]));
    const framed = geometry.framing(camera, [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]);
    return geometry.constrain({ ...framed, zoom: framed.zoom * CLOSE_UP_MARGIN });
  }

  /** Frame the rows in focus, leaving out the outermost, which may be strays. */
  function closeUpOfFocus(view) {
    const rows = map.dots.thinned(view.rowsInFocus(), MOST_MEASURED);
    if (!rows.length) return view.camera;
    const [xs, ys] = [0, 1].map((axis) => Float32Array.from(rows, (row) => view.rotated[row * 3 + axis]).sort());
    const low = Math.floor(rows.length * STRAYS);
    const high = rows.length - 1 - low;
    return geometry.framing(view.camera, [xs[low], ys[low], xs[high], ys[high]]);
  }

  const centredOnRow = (view, row) => geometry.panZoom(view.camera, view.size, view.pixelOf(row), middleOf(view));

  /** The present camera if a row is in sight, or else one moved to it. If its place has yet to load, the whole map. */
  function revealingRow(view, row) {
    if (view.pixelOf(row).some(Number.isNaN)) return whole(view);
    return isVisible(view, view.pixelOf(row)) ? view.camera : centredOnRow(view, row);
  }

  function revealing(view, word) {
    const row = view.scene ? rowOf(view.shown.points, word) : undefined;
    return row === undefined ? view.camera : revealingRow(view, row);
  }

  /** The present camera if the place of a topic's name is in sight, or else the whole map. */
  function revealingTopic(view, key) {
    const topic = map.topics.find(view.shown.points, key);
    const at = topic && view.shown.layout.placements?.[topic.level][topic.index].at;
    if (!at) return view.camera;
    const pixel = geometry.toPixels(geometry.rotate(view.fitted.place(at), view.camera), view.camera, view.size);
    return isVisible(view, pixel) ? view.camera : whole(view);
  }

  /** The word that a zoomed view is looking at: the chosen one, or else the nearest to its middle. */
  function subject(view) {
    const { points, word } = view.shown;
    if (rowOf(points, word) !== undefined) return word;
    const pixels = geometry.toPixels(view.rotated, view.camera, view.size);
    const cost = (dx, dy, row) => (points.words[row] === undefined ? Infinity : dx * dx + dy * dy);
    return points.words[geometry.lowestCost(pixels, middleOf(view), Infinity, cost)];
  }

  /** The present zoom, centred on a word, or the whole map if it lacks that word. */
  function centredOn(view, word) {
    const row = rowOf(view.shown.points, word);
    return row === undefined || view.pixelOf(row).some(Number.isNaN) ? whole(view) : centredOnRow(view, row);
  }

  /** The present camera if all of a group is in sight, or the reader has drawn a box, or else the whole map. */
  function revealingGroup(view, group) {
    const { points, box } = view.shown;
    const cut = points.groups?.some((name, row) => name === group && !isVisible(view, view.pixelOf(row)));
    return cut && !box ? whole(view) : view.camera;
  }

  /** The corner in which buttons of some size hide the fewest points of the whole map. */
  function emptiestCorner(xyz, size, [wide, high]) {
    const pixels = geometry.toPixels(xyz, geometry.HOME, size);
    const hidden = CORNERS.map(({ x, y }) => {
      let count = 0;
      for (let at = 0; at < pixels.length; at += 3)
        if (Math.abs(pixels[at] - x * size) < wide && Math.abs(pixels[at + 1] - y * size) < high) count++;
      return count;
    });
    return CORNERS[hidden.indexOf(Math.min(...hidden))];
  }

  map.viewport = {
    CORNERS,
    whole,
    zoomed,
    closeUp,
    closeUpOfFocus,
    subject,
    centredOn,
    revealing,
    revealingRow,
    revealingGroup,
    revealingTopic,
    emptiestCorner,
  };
})((Flatwords.map ??= {}));

/* The figures "map" and "map-grid". The reader changes the state, and `render` makes everything agree with it. */
(function (map) {
  const { viewport } = map;
  const { rowOf } = map.scene;
  const { message } = Flatwords;
  const MOVE_MILLISECONDS = 650;
  /** Longer than a double tap, whose second touch must find the map where it was. */
  const SCROLL_DELAY_MILLISECONDS = 380;

  /** A view labels its rows from no more pieces than this. */
  const MOST_LABEL_PIECES = 12;
  const WORD_PARTS = [".map-word-head", ".map-word"];
  const TOPIC_PARTS = [".map-topic .map-findings", ".map-topic"];

  /** One row from each of the pieces that hold most of some rows. */
  function fromFullestPieces(rows, { pieceSize }) {
    const counts = new Map();
    for (const row of rows) counts.set(row - (row % pieceSize), (counts.get(row - (row % pieceSize)) ?? 0) + 1);
    const fullest = [...counts].sort((one, other) => other[1] - one[1]);
    return fullest.slice(0, MOST_LABEL_PIECES).map(([first]) => first);
  }

  class MapFigure {
    /** Whether the reader has asked for something that takes every dot, and not just the opening sample. */
    #complete = false;
    /** The last search of each set of points. */
    #searches = new Map();
    /** The points and layout of each panel. */
    #loaded;
    #scrollTimer;
    renders = 0;

    constructor(figure) {
      const { root, data, state } = figure;
      Object.assign(this, { figure, root, data, state });
      this.store = new map.Store(figure.load);
      this.anchored = data.panels[0].word !== null;
      this.sets = new Map(
        data.sets.map(([name, words, arrows]) => [name, { marks: words.map((word) => ({ word })), arrows }]),
      );
      this.facets = new map.Facets(figure);
      this.#declare();
      this.panels = [...root.querySelectorAll(".map-stage")].map((stage, index) => this.#panel(stage, index));
      this.#listen();
    }

    async start() {
      this.state.set(this.facets.corrections(new Set()));
      await this.render();
      if (!this.data.charted) return;
      // The figure is ready without Vega: until it arrives, or if it never does, a plain canvas has the dots.
      const startCharts = async (embed) => {
        for (const { view } of this.panels) {
          await view.start(embed);
          await new Promise((resolve) => setTimeout(resolve));
        }
      };
      this.figure.vega().then(startCharts, () => {});
    }

    /** A subclass overrides this to change what a panel shows. Its second argument is the panel. */
    revise(changes) {
      return changes;
    }

    get active() {
      return this.panels[Number(this.state.get("panel"))];
    }

    #declare() {
      const { state, data } = this;
      const isWord = (word) => !word || this.store.mayHave(word);
      this.searchable = Boolean(this.root.querySelector(".map-matches") && this.root.querySelector(".map .map-search"));
      const counted = (list) => list.map((_, index) => String(index));
      state.declare("word", data.start.word, isWord);
      state.declare("spot", data.start.spot, isWord);
      state.declare("group", data.start.group, ["", ...new Map(data.config.groupColours).keys()]);
      state.declare("pick", data.start.pick, ["", ...this.sets.keys()]);
      state.declare("panel", data.start.panel, counted(data.panels));
      state.declare("topic", "", () => data.topics);
      state.declare("find", "", () => this.searchable);
      state.declare("filter", "", (text) => map.filters.parse(text).length > 0);
      state.declare("tour", 0, counted(data.tour));
      // Until the views show the present state, there is no telling what it leaves off the screen.
      const onSomePanel = (test) => () => !this.caughtUp || this.panels.some(({ view }) => test(view));
      const [hasGroup, hasSpot] = [(view) => view.shown.group, (view) => view.spotted];
      state.linkOnlyIf(["group"], onSomePanel(hasGroup));
      state.linkOnlyIf(["spot"], onSomePanel(hasSpot));
      state.linkOnlyIf(
        ["topic"],
        onSomePanel((view) => view.shown.topic),
      );
      state.linkOnlyIf(
        ["filter"],
        onSomePanel(({ shown }) => map.filters.resolve(shown.points, shown.filter).length),
      );
    }

    #panel(stage, index) {
      const suffix = index ? String(index + 1) : "";
      const is3d = () => view.scene?.is3d ?? true;
      const link = map.bindViewState(this.state, suffix, this.data.start[`zoom${suffix}`], is3d);
      const choose = (word) => {
        const own = this.anchored ? { spot: word ?? "" } : { word: word ?? "", spot: "" };
        this.state.set({ ...own, panel: index });
        this.#scrollToAnswer(word && WORD_PARTS);
      };
      const box = (drawn) => {
        link.box(drawn);
        // A chosen word outside the box would only fade the words inside. In a grid, other panels still show it.
        const row = rowOf(view.shown.points, view.shown.word);
        if (drawn && !this.data.columns && row !== undefined && !view.boxSelect.holds(drawn)(row)) choose(null);
      };
      const view = new map.View(stage, this.data.config, {
        choose,
        box,
        camera: link.camera,
        topic: (key) => this.#openTopic(key, { panel: index }),
        names: (rows) => this.store.names(view.shown.points, rows),
        unnamed: (row) => this.#onceNamed(view, row, choose),
        drawn: () => {
          this.#explainDashes();
          this.#fillIn(view, link);
        },
      });
      stage.closest(".map-panel")?.firstElementChild.addEventListener("click", () => this.state.set("panel", index));
      return { ...this.data.panels[index], stage, view, link };
    }

    #explainDashes() {
      const hasDashes = ({ view }) => view.scene?.arrows.some(({ kind }) => kind === "lengthened");
      this.root.querySelector(".map-dashes")?.classList.toggle("is-shown", this.panels.some(hasDashes));
    }

    /** The changes of state that give each panel a camera. */
    #cameras(cameraOf) {
      const drawn = this.panels.filter(({ view }) => view.scene);
      return Object.assign({}, ...drawn.map(({ view, link }) => link.textOf(cameraOf(view))));
    }

    #openTopic(key, more) {
      const cameras = this.#cameras((view) => viewport.revealingTopic(view, key));
      this.state.set({ topic: key, ...(key && { word: "", spot: "", ...cameras }), ...more });
      this.#scrollToAnswer(key && TOPIC_PARTS);
    }

    /** Links know a row by its name, which may have yet to load. */
    async #onceNamed(view, row, choose) {
      const { points } = view.shown;
      if (points.words[row] === undefined) {
        const load = () => Promise.all([this.store.names(points, [row]), this.store.nearest(view.shown, [row])]);
        if (!(await this.figure.request(load, { stale: ".map-word" }))) return;
      }
      choose(points.words[row]);
      // That request may have replaced one for the map, and choosing the same row again would not renew it.
      if (!this.caughtUp) this.render();
    }

    /** Once a view is at rest, fetch the dots and labels that it has room for. It is right without them too. */
    async #fillIn(view, link) {
      const { points, layout } = view.shown;
      // A gesture reports its camera just after it is drawn.
      await null;
      if (layout.known < points.count && link.isMoved() && !this.#complete) this.showAll();
      if (!points.namePieces || !view.scene) return;
      const rows = fromFullestPieces(view.scene.wanted, points);
      if (await this.store.names(points, rows).catch(() => false)) view.redraw();
    }

    /** Load all that a CSV download holds. */
    async #loadRows() {
      if (this.#loaded.some(({ points, layout }) => layout?.known < points.count)) await this.showAll();
      const load = ({ view }) => {
        const rows = [...view.rowsInFocus(), ...view.neighbours.map(({ row }) => row)];
        const { points } = view.shown;
        return points.namePieces || points.details
          ? [this.store.names(points, rows), this.store.details(points, rows)]
          : [];
      };
      await Promise.all(this.panels.filter(({ view }) => view.scene).flatMap(load));
    }

    /** Fetch and draw the dots that the opening picture left out. */
    showAll() {
      this.#complete = true;
      return this.render();
    }

    /** The panels for topics, matches and columns, where the figure has them. */
    #listenToRows() {
      const { root, state, data, store } = this;
      const on = {
        topic: (key) => this.#openTopic(key),
        near: () => state.set(this.#cameras(viewport.closeUpOfFocus)),
        names: (rows) => store.names(this.active.view.shown.points, rows),
        chooseRow: (row) => {
          map.lists.takeFocus(root.querySelector(".map-word"));
          this.#onceNamed(this.active.view, row, this.goTo);
        },
        find: (typed) =>
          state.set({ find: typed, ...(typed && { word: "", spot: "", ...this.#cameras(viewport.whole) }) }),
        submit: async (typed) => {
          const { points } = this.active.view.shown;
          const row = points.names ? map.search.find(points, typed) : await store.locate(points, typed).catch(() => -1);
          // A text's name is only its number, which is not what a reader who types a number is looking for.
          if (row >= 0 && (points.names || !points.labels)) this.goTo(points.words[row]);
        },
      };
      const filter = (heading, names) => state.set("filter", map.filters.changed(state.get("filter"), heading, names));
      if (data.topics) this.topicPanel = new map.TopicPanel(root, data.noun, on);
      if (this.searchable) this.matches = new map.Matches(root, on);
      if (root.querySelector(".map-column")) this.columnPanel = new map.ColumnPanel(root, data.noun, filter);
      root.querySelector(".map-sample button").addEventListener("click", () => this.showAll());
    }

    #listen() {
      const { root, state, data, figure } = this;
      const views = this.panels.map(({ view }) => view);
      const cameras = (cameraOf) => this.#cameras(cameraOf);
      this.#listenToRows();
      this.goTo = (word) => {
        if (this.anchored) state.set("spot", word ?? "");
        else state.set({ word: word ?? "", spot: "", ...cameras((view) => viewport.revealing(view, word)) });
        this.#scrollToAnswer(word && WORD_PARTS);
      };
      // A chosen word's marks would take the labels, and a close-up may have none of the group in sight.
      const pickGroup = (group) =>
        state.set({
          group,
          ...(group && { word: "", spot: "", ...cameras((view) => viewport.revealingGroup(view, group)) }),
        });
      for (const entry of root.querySelectorAll(".map-groups button")) {
        entry.addEventListener("click", () => pickGroup(entry.value === state.get("group") ? "" : entry.value));
      }
      root.querySelector(".map-groups select")?.addEventListener("change", ({ target }) => pickGroup(target.value));
      this.wordPanel = new map.WordPanel(root.querySelector(".map-word"), {
        choose: this.goTo,
        topic: (key) => this.topicPanel.choose(key),
        spot: (word) =>
          state.set({
            spot: word ?? "",
            ...cameras((view) => (viewport.revealing(view, word) === view.camera ? view.camera : viewport.whole(view))),
          }),
        near: () => state.set(cameras((view) => (view.neighbours.length ? viewport.closeUp(view) : view.camera))),
      });

      const search = root.querySelector(".map-search");
      const points = () => this.active.view.shown.points;
      if (search && !this.searchable)
        map.bindSearch(search, { points, choose: this.goTo, expression: (typed) => this.expression?.(typed) });
      const tools = root.querySelector(".map-tools .map-buttons");
      const showTools = tools && map.gestures.bindButtons(tools, views);
      if (tools) views.forEach((view) => (view.onChange = showTools));

      root.querySelector("[data-tour]")?.addEventListener("click", () => {
        const next = (Number(state.get("tour")) + 1) % data.tour.length;
        state.set({ ...data.tour[next], tour: next, turn: null, box: null });
      });
      this.options = root.querySelector(".map-options");
      this.options.addEventListener("toggle", () => this.render());
      // Neighbour lists are fetched at the first sign of interest, and are usually there by the first tap.
      const prefetch = async (entry) => {
        const loaded = await this.store.open(entry);
        if (loaded.layout && loaded.points.pieceSize >= loaded.points.count)
          await Promise.all([this.store.neighbours(loaded.points), this.store.nearest(loaded, [0])]);
      };
      const prefetchAll = () => Promise.allSettled(this.facets.select().map(prefetch));
      for (const type of ["pointerover", "focusin"]) root.addEventListener(type, prefetchAll, { once: true });

      // An answer can be slow to load, and the page must not scroll under a reader who has moved on.
      for (const type of ["pointerdown", "keydown", "wheel"])
        addEventListener(type, () => clearTimeout(this.#scrollTimer), { capture: true, passive: true });

      state.onChange((changed) => this.#changed(changed));
      figure.onTheme(() => views.forEach((view) => view.redraw()));
      figure.offer(map.downloads(figure, this.panels, () => this.#loadRows()));
    }

    /** Scroll if need be, so that the map and an answer are on screen together. `parts` are its gist and its whole. */
    #scrollToAnswer(parts) {
      clearTimeout(this.#scrollTimer);
      if (!parts) return;
      const scroll = () => {
        if (!this.caughtUp) return this.#scrollToAnswer(this.root.dataset.loading !== "failed" && parts);
        const { stage } = this.active;
        // A panel of a grid carries its own score, and the grid's lists are too far below to show with it.
        const panel = stage.closest(".map-panel");
        const box = (part) => (panel ?? this.root.querySelector(part) ?? stage).getBoundingClientRect();
        const [picture, answer, lists] = [".map-stage", ...parts].map(box);
        const overflow = (...boxes) => Math.max(...boxes.map(({ bottom }) => bottom)) + 8 - innerHeight;
        if (picture.top >= 0 && overflow(picture, answer) <= 0) return;
        // Show as much of the neighbour lists as fits under the map.
        const top = Math.max(overflow(answer), Math.min(picture.top - 8, overflow(picture, lists)));
        window.scrollBy({ top, behavior: Flatwords.reducedMotion() ? "auto" : "smooth" });
      };
      this.#scrollTimer = setTimeout(scroll, SCROLL_DELAY_MILLISECONDS);
    }

    #changed(changed) {
      if (this.panels.some(({ link }) => link.writing)) return;
      // Another space has other topics, which the same key would stand for.
      if (changed.has("space") && !changed.has("topic")) this.state.set("topic", null);
      if (this.data.controls.some(({ key }) => changed.has(key))) {
        // A box was drawn on the old map, and means nothing on the new one.
        const boxes = this.panels.map(({ link }) => link.boxKey).filter((key) => !changed.has(key));
        this.state.set({ ...this.facets.corrections(changed), ...Object.fromEntries(boxes.map((key) => [key, null])) });
      }
      this.render(changed);
    }

    async #search(points, typed) {
      if (!typed) return null;
      if (this.#searches.get(points)?.typed !== typed) {
        const matches = await map.terms.matching(this.figure.load, points, typed);
        this.#searches.set(points, { typed, matches });
      }
      return this.#searches.get(points).matches;
    }

    /** Load what the state asks of one panel. Resolves to its {points, layout, matches, find}. */
    async #load(entry, panel) {
      const { state, store } = this;
      const [find, filter, colour, spot] = ["find", "filter", "colour", "spot"].map(state.get);
      const loaded = await store.open(entry);
      const { points, layout } = loaded;
      if (!layout) return { ...loaded, matches: null, find };
      const coloured = map.filters.colouredColumn(points, colour);
      const columns = [coloured, ...map.filters.resolve(points, filter).map(({ column }) => column)].filter(Boolean);
      // Whatever gives a count must count every row, and zooming in is asking for more.
      const counts = find || filter || spot || state.get(panel.link.boxKey) || this.options.open;
      const narrowsColumn = coloured && (state.get("topic") || state.get("group"));
      this.#complete ||= Boolean(counts || narrowsColumn || panel.link.isMoved());
      const { marks = [], arrows = [] } = this.sets.get(state.get("pick")) ?? {};
      const coded = Promise.all(columns.map((column) => store.column(points, column, this.#complete)));
      const [matches] = await Promise.all([
        this.#search(points, find),
        coded,
        this.#complete && store.complete(loaded, coded),
        store.examine(loaded, panel.word ?? state.get("word"), spot),
        store.mark(loaded, [...marks.map(({ word }) => word), ...arrows.flat()]),
      ]);
      return { ...loaded, matches, find };
    }

    /** The parts that are out of date while the same maps catch up with some changed keys. */
    #staleParts(changed) {
      if (["colour", "filter", "pick"].some((key) => changed.has(key))) return {};
      if (changed.has("find")) return { stale: ".map-matches" };
      return { stale: changed.has("word") || changed.has("spot") ? ".map-word" : ".map-sample, .map-table" };
    }

    /** Loads what the state asks for, and shows it. */
    async render(changed = new Set()) {
      this.renders++;
      this.caughtUp = false;
      this.matches?.showTyped(this.state.get("find"));
      const entries = this.facets.select();
      const sameMaps = this.panels.every(({ shownEntry }, index) => shownEntry === entries[index]);
      const lacksLists = ({ points, layout }) => layout && !layout.nearest[rowOf(points, this.state.get("word"))];
      // A tap is answered at once, even if the lists of neighbours have yet to arrive.
      const tapped =
        changed.has("word") && rowOf(this.#loaded?.[0].points ?? { words: [] }, this.state.get("word")) >= 0;
      if (sameMaps && tapped && this.#loaded.some(lacksLists)) this.#show(entries);
      const loaded = await this.figure.request(
        () => Promise.all(entries.map((entry, index) => this.#load(entry, this.panels[index]))),
        sameMaps ? this.#staleParts(changed) : {},
      );
      if (!loaded) return;
      this.#loaded = loaded;
      this.caughtUp = true;
      this.#show(entries);
    }

    #show(entries) {
      const moved = this.panels.map((panel, index) => this.#showPanel(panel, entries[index], this.#loaded[index]));
      this.facets.markIdle(entries);
      this.#caption();
      this.state.set(Object.assign({}, ...moved));
    }

    /** Shows an entry in a panel. Returns the changes of state, if any, that keep a zoomed view on its subject. */
    #showPanel(panel, entry, { points, layout, matches, find }) {
      const { state, data } = this;
      const { view, stage, link } = panel;
      const { camera, box } = link.read(view);
      const switched = panel.shownEntry !== entry;
      if (view.scene && switched)
        panel.subject = camera === view.camera && camera.zoom > 1 ? viewport.subject(view) : null;
      const hasTopic =
        points === this.#loaded[state.get("panel")].points && map.topics.find(points, state.get("topic"));
      panel.entry = panel.shownEntry = entry;
      const wanted = {
        points,
        layout,
        camera,
        box,
        ...(this.sets.get(state.get("pick")) ?? { marks: [], arrows: [] }),
        word: panel.word ?? (state.get("word") || null),
        spot: state.get("spot") || null,
        colour: state.get("colour"),
        group: points.groupNames.includes(state.get("group")) ? state.get("group") : null,
        labels: data.labels,
        topics: data.topics,
        topic: hasTopic ? state.get("topic") : null,
        filter: state.get("filter"),
        matches,
        find,
      };
      const changes = this.revise(wanted, panel);
      const rotation = changes.layout === layout ? entry.rotation : null;
      view.show({ ...changes, rotation }, this.facets.playing ? map.FRAME_MILLISECONDS + 40 : MOVE_MILLISECONDS);

      const { title, failure = "" } = panel.entry;
      Object.assign(stage.querySelector(".map-failure"), { hidden: !failure, textContent: failure });
      const name = message(view.scene?.is3d ? "map.stage_3d" : "map.stage_2d", { title, noun: data.noun });
      stage.setAttribute("aria-label", name);
      // The same region of another layout may well be empty.
      return switched && view.scene && panel.subject ? link.textOf(viewport.centredOn(view, panel.subject)) : {};
    }

    #caption() {
      const { root, state, data } = this;
      const { view, title } = this.active;
      const { captions } = map;
      const each = (selector, show) => root.querySelectorAll(selector).forEach(show);
      root.querySelector(".map").dataset.colour = state.get("colour");
      const subject = this.anchored ? message("map.this_map") : title;
      const { points, layout } = view.shown;
      if (layout?.summary !== this.judged?.summary || subject !== this.judged?.subject)
        captions.showVerdict(root, subject, data.noun, layout?.summary);
      this.judged = { summary: layout?.summary, subject };
      root.querySelector(".map").classList.toggle("has-word", view.neighbours.length > 0);
      root.querySelector(".map-sample").hidden = !(layout?.known < points.count);
      this.wordPanel.show(view);
      this.topicPanel?.show(view.shown);
      this.matches?.show(view);
      this.columnPanel?.show(view);
      each(".map-panel", (panel, index) =>
        captions.showPanel(panel, this.panels[index].view, this.anchored, this.panels[index] === this.active),
      );
      each(".map-groups", (legend) => captions.showGroups(legend, view.shown.points, state.get("group")));
      each(".map-placements", (legend) => (legend.hidden = state.get("colour") !== "placement"));
      each(".map-isolated", (line) => captions.showIsolated(line, view, data.noun, () => view.reset()));
      each(".map-tour", (tour) => captions.showTour(tour, data.tour, state));
      // Rebuilding the table under a reader who has just chosen a word from it would lose their place.
      if (this.options.open && this.caughtUp && this.tabled !== view.colouring) {
        this.tabled = view.colouring;
        captions.showTable(
          root.querySelector(".map-table"),
          view,
          this.goTo,
          async (rows) => points.neighbourPieces && this.store.truthOf(points, rows),
        );
      }
    }
  }

  map.Figure = MapFigure;
  Flatwords.widget("map", (figure) => new MapFigure(figure).start());
})((Flatwords.map ??= {}));

/*
 * The chosen word's neighbours as lists, for the macro `word` in figures/map-parts.html.
 *
 *   const panel = new Flatwords.map.WordPanel(element, { choose(word) {}, spot(word) {}, near() {}, topic(key) {} });
 *   panel.show(view);   // after each view.show()
 */
(function (map) {
  const { element, message } = Flatwords;
  const quoted = (points, row) => map.captions.quoted(map.scene.labelOf(points, row));

  /** What one neighbour, at some index of the list, shows about the map. */
  function explanation({ points, layout }, chosen, { row, fate }, index) {
    const [first, second] = points.neighbours[row].map((near) => quoted(points, near));
    return message(`map.explanation.${fate}`, {
      word: quoted(points, chosen),
      other: quoted(points, row),
      rank: message(`map.rank.${index < 3 ? index + 1 : "later"}`, { rank: index + 1 }),
      count: fate === "lost" ? map.neighbours.countNearer(layout, chosen, row) : map.neighbours.count(points),
      first,
      second,
    });
  }

  /** A row's whole text and its label. Where the label is only the text cut short, the text takes its place. */
  function titleAndText(points, row) {
    const [label, text] = [map.scene.labelOf(points, row), points.detailsOf?.[row]?.text];
    const squashed = (some) => some.replace(/\s+/g, "");
    const isCut = text && squashed(text).startsWith(squashed(label.replace(/…$/, "")));
    return isCut && label.endsWith("…") ? [text] : [label, text];
  }

  /** What a table says of a row, and its topics. */
  function details({ points, topics }, row, chooseTopic) {
    const { link, cells = [] } = points.detailsOf?.[row] ?? {};
    const [, text] = titleAndText(points, row);
    // A topic with the same rows as its parent has the same name.
    const lineage = topics ? map.topics.ofRow(points, row) : [];
    const buttons = lineage
      .filter(({ size }, level) => size !== lineage[level + 1]?.size)
      .map(({ name, key }) => map.lists.button(element("bdi", {}, name), () => chooseTopic(key)));
    const group = (points.details || lineage.length > 0) && points.groups?.[row];
    const facts = [
      ...(buttons.length ? [[message("map.details.topic"), buttons]] : []),
      ...(group ? [[message("map.legend.group"), group]] : []),
      ...cells.map((cell, at) => [points.columns[at].name, cell]).filter(([, cell]) => cell),
    ].flatMap(([name, value]) => [element("dt", { dir: "auto" }, name), element("dd", { dir: "auto" }, value)]);
    const outwards = { href: link, target: "_blank", rel: "noopener noreferrer nofollow" };
    return [
      text && element("p", { class: "map-text", dir: "auto", tabindex: 0 }, text),
      facts.length && element("dl", {}, facts),
      /^https?:\/\//i.test(link ?? "") && element("a", outwards, message("map.details.link")),
    ].filter(Boolean);
  }

  class WordPanel {
    constructor(root, on) {
      Object.assign(this, { root, on });
      this.hint = root.querySelector(".map-hint");
      this.invitation = this.hint.textContent;
      root.querySelector('[data-word-button="near"]').addEventListener("click", () => on.near());
      root.querySelector('[data-word-button="clear"]').addEventListener("click", () => this.#leaveFor(null));
    }

    /** The button that was pressed is about to go, so focus moves to the panel and not to the top of the page. */
    #leaveFor(word) {
      map.lists.takeFocus(this.root);
      this.on.choose(word);
    }

    show({ shown, neighbours, spotted }) {
      const { root } = this;
      const { points, layout, word, spot } = shown;
      const opening = !this.opened;
      this.opened = true;
      const absent = word && layout && map.scene.rowOf(points, word) === undefined;
      this.hint.textContent = absent
        ? message("map.word.absent", { word: map.captions.quoted(word) })
        : this.invitation;
      this.hint.hidden = neighbours.length > 0 || !layout;
      root.querySelector(".map-chosen").hidden = !neighbours.length;
      root.querySelector(".map-explanation")?.remove();
      if (!neighbours.length) return;

      const chosen = map.scene.rowOf(points, word);
      const name = (row) => element("bdi", {}, map.scene.labelOf(points, row));
      const withFate = (fate) => neighbours.filter((neighbour) => neighbour.fate === fate);
      const [label, score] = root.querySelector(".map-word-head").children;
      const [title] = titleAndText(points, chosen);
      if (label.textContent !== title) label.textContent = title;
      score.textContent = map.captions.rowScore(shown, chosen);
      root.querySelector(".map-footnote").textContent = message(`map.closeness.${points.metric}`);
      let announcement = `${quoted(points, chosen)} ${score.textContent}`;

      // The buttons are kept while only `spot` changes, so that the one in use keeps its focus.
      const detailed = [neighbours, points.detailsOf?.[chosen]];
      if (detailed.some((part, at) => part !== this.detailed?.[at])) {
        this.detailed = detailed;
        root.querySelector(".map-details").replaceChildren(...details(shown, chosen, this.on.topic));
      }
      if (neighbours !== this.listed) {
        this.listed = neighbours;
        this.buttons = new Map(
          neighbours.map(({ row, closeness }) => {
            const number = element("small", {}, map.neighbours.closenessText(closeness));
            const button = element("button", { type: "button" }, name(row), " ", number);
            button.addEventListener("click", () =>
              this.on.spot(button.matches("[aria-pressed=true]") ? null : points.words[row]),
            );
            return [row, button];
          }),
        );
        for (const section of root.querySelectorAll("[data-fate]")) {
          const items = withFate(section.dataset.fate).map(({ row }) => element("li", {}, this.buttons.get(row)));
          section.querySelector("ul").replaceChildren(...items);
          section.hidden = !items.length;
        }
      }
      this.buttons.forEach((button, row) => button.setAttribute("aria-pressed", points.words[row] === spot));

      if (spotted && points.neighbours[spotted.row]) {
        announcement = explanation(shown, chosen, spotted, neighbours.indexOf(spotted));
        const onwards = element(
          "button",
          { type: "button" },
          message("map.word.go_to", { word: quoted(points, spotted.row) }),
        );
        onwards.addEventListener("click", () => this.#leaveFor(spot));
        root
          .querySelector(`[data-fate="${spotted.fate}"]`)
          .append(element("div", { class: "map-explanation" }, announcement, " ", onwards));
      }
      // A screen reader is told of changes, but not of the word that the page opened with.
      const status = root.querySelector("[role=status]");
      if (!opening && status.textContent !== announcement) status.textContent = announcement;
    }
  }

  map.WordPanel = WordPanel;
})((Flatwords.map ??= {}));

})();
