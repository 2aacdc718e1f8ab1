/* Axes made from pairs of words. A word's place on one is its cosine to the arrow from one end to the other. */
/* global TIE, TYPING_PAUSE_MS, absentMessage, dot, element, highest, map, message, missingNote, parseList,
   scoredLayout, shortLabel, subset, wordList */
/* exported AxesTool */

const ENDS = ["left", "right", "bottom", "top"];
const FURTHEST_LISTED = 8;
const FURTHEST_MARKED = 4;
const FEWEST_TO_MARK = 200;

class AxesTool {
  keys = [...ENDS, "listed", "list"];

  constructor(root, explorer) {
    const { state, data } = explorer;
    Object.assign(this, { root, explorer, state });
    state.linkOnlyIf([...ENDS, "listed"], () => state.get("tool") === "axes");
    for (const end of ENDS) {
      const choose = (word) => state.set({ [end]: word, zoom: null, box: null });
      state.declare(end, data.axes[end]);
      explorer.bindSearch(this.#box(end), { choose });
      // A whole word counts as soon as the typing pauses.
      let timer;
      this.#box(end).addEventListener("input", ({ target }) => {
        clearTimeout(timer);
        timer = setTimeout(() => {
          const row = target.value.trim() ? map.search.find(explorer.allPoints, target.value) : -1;
          if (row >= 0) choose(explorer.allPoints.words[row]);
        }, TYPING_PAUSE_MS);
      });
    }
  }

  /** The reader's list, if enough of it is found to plot. */
  #list() {
    const { allPoints, data } = this.explorer;
    const list = allPoints && parseList(this.state.get("list"), allPoints);
    return list?.rows.length >= data.rules.fewest ? list : null;
  }

  get plotsList() {
    return this.state.get("tool") === "axes" && this.state.get("listed") === "1" && Boolean(this.#list());
  }

  #box(end) {
    return this.root.querySelector(`[data-end="${end}"]`);
  }

  #showEnd(end, word) {
    const input = this.#box(end).querySelector("input");
    const title = message(`explorer.axes.end.${end}`);
    this.#box(end).classList.toggle("is-set", Boolean(word));
    input.placeholder = word || title;
    input.setAttribute("aria-label", word ? message("explorer.axes.end_set", { end: title, word }) : title);
  }

  async answer(allPoints, context) {
    const { state } = this;
    const { noun, rules } = context;
    const words = ENDS.map(state.get);
    const ends = words.map((word) => map.scene.rowOf(allPoints, word));
    const names = words.map((word) => shortLabel(allPoints, word));
    ENDS.forEach((end, place) => this.#showEnd(end, names[place]));
    this.root.querySelector(".controls").hidden = !this.#list();
    const { rows = null, missing = [] } = this.plotsList ? this.#list() : {};

    const absent = absentMessage(allPoints, words.filter(Boolean));
    if (absent || words.includes("")) return { status: absent || message("explorer.axes.hint", { noun }) };
    const [vectors] = await Promise.all([context.vectors(rows && [...rows, ...ends]), rows || context.neighbours()]);
    const directions = [0, 2].map((low) => vectors.sum([ends[low + 1]], [ends[low]]));
    if (directions.includes(null)) return { status: message("explorer.axes.same_ends") };

    const along = (direction) => rows?.map((row) => dot(vectors.unit(row), direction)) ?? vectors.cosines(direction);
    const [xs, ys] = [await along(directions[0]), await along(directions[1])];
    // Among all the rows, ties are sought only between duplicates, which these axes put in one place.
    const isTied = (row, other) => {
      const last = allPoints.neighbours[row][allPoints.neighbours[row].length - 1];
      return xs[other] === xs[last] && dot(vectors.unit(other), vectors.unit(last)) > 1 - TIE;
    };
    const space = rows
      ? await subset(allPoints, rows, vectors, rules)
      : { points: allPoints, isTied, chance: context.chance };
    const { points } = space;
    const [left, right, bottom, top] = names;
    const settings = message("explorer.axes.settings", { count: xs.length, noun, left, right, bottom, top });
    const layout = await scoredLayout(space, Array.from(xs, (x, row) => [x, ys[row]]), settings, context);

    const negated = (values) => values.map((value) => -value);
    const furthest = [negated(xs), xs, negated(ys), ys].map((values) =>
      highest(values, FURTHEST_LISTED, (row) => values[row] > 0 && !words.includes(points.words[row])),
    );
    // A crowded map labels its first rows, which mostly lie in the middle, where the axes say least.
    const marked = xs.length < FEWEST_TO_MARK ? [] : furthest.flatMap((far) => far.slice(0, FURTHEST_MARKED));
    const choose = (row) => this.explorer.goTo(points.words[row]);
    const lists = furthest.map((far, place) =>
      wordList(message("explorer.axes.towards", { word: names[place] }), points, far, choose),
    );
    const summary = element("summary", {}, message("explorer.axes.furthest"));
    return {
      details: [...missingNote(missing), element("details", { class: "explorer-ends" }, summary, lists)],
      title: message("explorer.axes.title"),
      reducer: "axes",
      picture: {
        points,
        layout,
        axes: { x: [left, right], y: [bottom, top] },
        marks: marked.map((row) => ({ word: points.words[row] })),
      },
    };
  }
}
