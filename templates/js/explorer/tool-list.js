/* The reader's own list, on a PCA map of its own or marked on the big one. */
/* global MOST_LISTED, format, highest, map, message, missingNote, parseList, principalComponents, scoredLayout,
   subset, wordList, writeList */
/* exported AROUND, ListTool, TYPING_PAUSE_MS */

/** How many of a word's nearest become the list when the key "around" names it. */
const AROUND = 50;
const TYPING_PAUSE_MS = 700;
const MOST_RESPELT = 6;
/** The list goes into the address, so longer text is reduced to the words that it holds. */
const LONGEST_KEPT = 4000;

class ListTool {
  keys = ["list", "around", "shape"];
  #timer;

  constructor(root, explorer) {
    const { state } = explorer;
    Object.assign(this, { explorer, state, box: root.querySelector("textarea") });
    state.declare("list", "");
    state.declare("around", "");
    const isOpen = () => state.get("tool") === "list";
    state.linkOnlyIf(["around", "shape"], isOpen);
    state.linkOnlyIf(["list"], () => isOpen() || Boolean(explorer.tools.get("axes")?.plotsList));

    // The map and the link follow the box, whether or not the reader presses the button.
    this.box.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#readBox(), TYPING_PAUSE_MS);
    });
    this.box.addEventListener("blur", () => this.#readBox());
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#readBox();
    });
    root.addEventListener("submit", (event) => {
      event.preventDefault();
      this.box.blur(); // On a phone the keyboard would go on hiding the map.
      this.#readBox();
    });
  }

  #readBox() {
    clearTimeout(this.#timer);
    const typed = this.box.value.trim();
    const { allPoints } = this.explorer;
    if (typed === this.boxText || !allPoints) return;
    const { rows, missing, cut } = parseList(typed, allPoints);
    const list = cut || typed.length > LONGEST_KEPT ? writeList(allPoints, rows, missing) : typed;
    this.boxText = typed;
    this.cutList = cut && list;
    this.#fillBox(list);
    this.#setList(list);
  }

  /** Leaves the box alone unless the list has changed elsewhere, as the reader may still be typing. */
  #fillBox(text) {
    if (text !== this.boxText) this.box.value = this.boxText = text;
  }

  #setList(list) {
    this.explorer.open("list", { list, around: null });
  }

  /** Replaces the key "around" by the list that it stands for. */
  async #listNearest(points, centre, context) {
    const vectors = await context.vectors(null);
    const cosines = await vectors.cosines(vectors.unit(centre));
    if (this.state.get("around") !== points.words[centre]) return;
    const rows = [centre, ...highest(cosines, AROUND, (row) => row !== centre)];
    this.state.set({ list: writeList(points, rows), around: null });
  }

  /** Names the words that are not there, and offers near spellings for the first few. */
  #describeMissing(points, rows, missing) {
    const offers = missing.slice(0, MOST_RESPELT).flatMap((text) => {
      const near = map.search.nearSpellings(points, text);
      const others = missing.filter((other) => other !== text);
      const choose = (row) => this.#setList(writeList(points, [...new Set([...rows, row])], others));
      const heading = message("explorer.list.respell", { typed: map.labels.shorten(text) });
      return near.length ? [wordList(heading, points, near, choose)] : [];
    });
    return [...missingNote(missing), ...offers];
  }

  async answer(allPoints, context) {
    const { state } = this;
    const { noun, rules, hasVectors } = context;
    const centre = map.scene.rowOf(allPoints, state.get("around"));
    if (hasVectors && centre !== undefined) return this.#listNearest(allPoints, centre, context).then(() => ({}));
    this.#fillBox(state.get("list"));
    const { rows, missing, cut } = parseList(state.get("list"), allPoints);
    if (!rows.length && !missing.length) return {};
    const details = this.#describeMissing(allPoints, rows, missing);
    const found = [message("explorer.list.found", { count: rows.length, noun })];
    if (cut || this.cutList === state.get("list")) found.push(message("explorer.list.cut", { count: MOST_LISTED }));
    const report = (...more) => ({ status: [...found, ...more].join(" "), details });

    const dims = hasVectors && Number(state.get("shape"));
    const picture = { marks: rows.map((row) => ({ word: allPoints.words[row] })) };
    if (!dims) return { ...report(), picture };
    if (rows.length < rules.fewest) return { ...report(message("explorer.list.too_few", { count: rules.fewest })), picture };
    const vectors = await context.vectors(rows);
    const space = await subset(allPoints, rows, vectors, rules);
    const { coords, share } = await principalComponents(space.cosines, dims);
    if (!share) return { ...report(message("explorer.list.identical")), picture };
    const sizes = { count: rows.length, dims: format.number(vectors.index.dims, 0), map_dims: dims };
    const layout = await scoredLayout(space, coords, message("explorer.list.settings", { noun, ...sizes }), context);
    return {
      ...report(message("explorer.list.share", { share: format.percent(share) })),
      title: message("explorer.list.title"),
      reducer: "pca",
      picture: { points: space.points, layout },
    };
  }
}
