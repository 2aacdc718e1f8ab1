(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {"explorer.your_map":"Your map","explorer.title":"{title}, in {space}","explorer.absent":"Sorry, this model doesn’t have {words}.","explorer.or":" or ","explorer.vectors.progress":"Fetching the vectors, once only: {done} of {total} MB.","explorer.vectors.provisional":"The answers may change until all have come.","explorer.vectors.failed":"The vectors could not be loaded. Check your connection.","explorer.offer.nearest":"Map the {count} nearest to “{word}” on their own","explorer.offer.these":"Map these {count} {noun.plural} on their own","explorer.offer.first":"Map the first {count} {noun.plural} on their own","explorer.sum.hint":"Add and subtract any {noun.plural}, and see what lies nearest to the result.","explorer.sum.work_out":"Work out {sum}","explorer.sum.add_instead":"Add {word} instead","explorer.sum.subtract_instead":"Subtract {word} instead","explorer.sum.remove":"Remove {word}","explorer.sum.clear":"Clear","explorer.sum.cancels":"These cancel out, which leaves nothing to be near.","explorer.sum.nothing_left":"There is nothing left to answer with.","explorer.sum.nearest":"Nearest: {word}.","explorer.sum.nearest_if_barred":"Nearest: {word}, if “{input}” is barred.","explorer.sum.more":"More answers","explorer.sum.fewer":"Fewer","explorer.sum.own_map":"Give these their own map","explorer.sum.inputs.barred":"Inputs barred","explorer.sum.inputs.allowed":"Inputs allowed","explorer.axes.title":"Your axes","explorer.axes.end.left":"Left end","explorer.axes.end.right":"Right end","explorer.axes.end.bottom":"Bottom end","explorer.axes.end.top":"Top end","explorer.axes.end_set":"{end}: {word}","explorer.axes.hint":"Choose {noun.a} for each end of two axes. Opposites work well.","explorer.axes.same_ends":"The two ends of an axis must be different.","explorer.axes.settings":"Each of the {count} {noun.plural} is placed by its cosine to the arrow from “{left}” to “{right}”, and to the one from “{bottom}” to “{top}”. These axes were chosen for what they mean, and not to keep neighbours together.","explorer.axes.furthest":"What lies furthest each way","explorer.axes.towards":"Towards “{word}”:","explorer.list.title":"PCA of your list","explorer.list.found":{"=1":"Found {count} {noun}.","other":"Found {count} {noun.plural}."},"explorer.list.cut":"A list can hold {count}, so the rest are left out.","explorer.list.too_few":"A map of their own needs at least {count}.","explorer.list.identical":"They all have the same vector, so there is nothing to lay out.","explorer.list.share":"Their PCA map shows {share} of how they differ.","explorer.list.settings":"PCA of {count} {noun.plural}, from {dims} dimensions to {map_dims}, worked out on this device. Only the {noun.plural} in your list count as neighbours.","explorer.list.missing":"Not here: {words}.","explorer.list.missing_more":"Not here: {words}, and {count} more.","explorer.list.respell":"For “{typed}”, did you mean","figure.retry":"Try again","map.quoted":"“{text}”","map.grade.mostly":"Mostly","map.grade.partly":"Partly","map.grade.no":"No","map.grade.unknown":"Can’t tell","map.verdict.neighbours":"Neighbours?","map.verdict.false_neighbours":"Of the {count} {noun.plural} drawn nearest to each, {false} on average do not belong there."});
/* Linear algebra on whole vectors. tests/browser/test_explorer.py holds them to Python's. */
/* exported cosineTable, dot, highest, principalComponents, wordSum, yieldToPage */

const SLICE_MILLISECONDS = 20;
const MOST_ITERATIONS = 2000;
const TOLERANCE = 1e-8;
let sliceBegan = 0;

/** Awaited inside a long loop, this lets the page draw and answer the reader every so often. */
async function yieldToPage() {
  if (performance.now() - sliceBegan < SLICE_MILLISECONDS) return;
  await new Promise((resolve) => setTimeout(resolve));
  sliceBegan = performance.now();
}

function dot(one, other) {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}

/** Add some unit vectors and subtract others. Returns a unit vector, or null if they cancel out. */
function wordSum(plus, minus) {
  const total = new Float64Array((plus[0] ?? minus[0]).length);
  for (const vector of plus) vector.forEach((value, at) => (total[at] += value));
  for (const vector of minus) vector.forEach((value, at) => (total[at] -= value));
  const length = Math.sqrt(dot(total, total));
  return length < 1e-6 ? null : total.map((value) => value / length);
}

/** The places of the highest values, highest first. A tie goes to the lower place. */
function highest(values, count, allowed = () => true) {
  const best = [];
  for (let place = 0; place < values.length; place++) {
    if ((best.length === count && values[place] <= values[best[count - 1]]) || !allowed(place)) continue;
    const before = best.findIndex((other) => values[other] < values[place]);
    best.splice(before < 0 ? best.length : before, 0, place);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/** The cosine of every pair of some unit vectors. */
async function cosineTable(units) {
  const table = units.map(() => new Float64Array(units.length));
  for (let one = 0; one < units.length; one++) {
    for (let other = 0; other <= one; other++) table[one][other] = table[other][one] = dot(units[one], units[other]);
    await yieldToPage();
  }
  return table;
}

/**
 * PCA from the table of cosines, which is smaller than the covariances when words are fewer than dimensions.
 * Returns `coords`, a row per word, and `share`, how much of the spread they hold.
 */
async function principalComponents(cosines, dims) {
  const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const means = cosines.map(average);
  const mean = average(means);
  let table = cosines.map((row, one) => row.map((value, other) => value - means[one] - means[other] + mean));
  const spread = table.reduce((sum, row, place) => sum + row[place], 0);
  const axes = [];
  while (axes.length < dims) {
    const axis = await firstComponent(table, axes.length);
    axes.push(axis);
    table = table.map((row, one) => row.map((value, other) => value - axis[one] * axis[other]));
  }
  return {
    coords: cosines.map((_, row) => axes.map((axis) => axis[row])),
    share: spread > 1e-12 ? axes.reduce((sum, axis) => sum + dot(axis, axis), 0) / spread : 0,
  };
}

/** Each word's place on the first principal component of a centred Gram matrix, by power iteration. */
async function firstComponent(table, seed) {
  // A fixed pseudo-random start, so that every reader of a link gets the same map.
  let vector = Float64Array.from(table, (_, row) => Math.sin((row + 1) ** 2 * (seed + 1)));
  let eigenvalue = 0;
  for (let step = 0, change = Infinity; step < MOST_ITERATIONS && change > TOLERANCE; step++) {
    const before = vector;
    vector = before.map((_, row) => dot(table[row], before));
    eigenvalue = Math.sqrt(dot(vector, vector));
    if (eigenvalue < 1e-12) return vector.fill(0);
    vector = vector.map((value) => value / eigenvalue);
    change = vector.reduce((most, value, row) => Math.max(most, Math.abs(value - before[row])), 0);
    await yieldToPage();
  }
  const scale = Math.sqrt(eigenvalue);
  return vector.map((value) => value * scale);
}

/* Elements and sentences that the tools share. */
/* exported absentMessage, button, element, format, link, map, message, missingNote, shortLabel, wordList */

const { element, format, map, message } = Flatwords;
const MOST_NAMED = 40;

function button(children, onClick, attributes) {
  const made = element("button", { type: "button", ...attributes }, children);
  made.addEventListener("click", onClick);
  return made;
}

const link = (text, onClick) => button(text, onClick, { class: "explorer-link" });

/** A word's label, or the word itself if the points lack it, short enough for a sentence or a button. */
function shortLabel(points, word) {
  const row = map.scene.rowOf(points, word);
  return map.labels.shorten(row === undefined ? word : map.scene.labelOf(points, row), 60);
}

/** A sentence that names those of some words that the points lack, or "" if they have them all. */
function absentMessage(points, words) {
  const absent = [...new Set(words)].filter((word) => map.scene.rowOf(points, word) === undefined);
  const quoted = absent.map((word) => message("map.quoted", { text: map.labels.shorten(word) }));
  return absent.length ? message("explorer.absent", { words: quoted.join(message("explorer.or")) }) : "";
}

/** A list of one paragraph that names the texts of a list that were not found, or of none. */
function missingNote(missing) {
  const words = missing.slice(0, MOST_NAMED).map((text) => map.labels.shorten(text)).join(", ");
  const count = missing.length - MOST_NAMED;
  const sentence = message(count > 0 ? "explorer.list.missing_more" : "explorer.list.missing", { words, count });
  return missing.length ? [element("p", { class: "explorer-missing" }, sentence)] : [];
}

/** A heading and then a button for each row. */
function wordList(heading, points, rows, choose) {
  const items = rows.map((row) => button(element("bdi", {}, shortLabel(points, points.words[row])), () => choose(row)));
  return element("ul", { class: "explorer-words" }, [heading, ...items].map((item) => element("li", {}, item)));
}

/* Parsing the lists and sums that a reader types or pastes. */
/* global map */
/* exported MOST_LISTED, parseList, parseSum, writeList */

/** More would keep a phone waiting, and make a link too long to share. */
const MOST_LISTED = 500;
const MOST_MISSING = 500;

const SPACES = /\s+/;
/** Tried in turn on a piece that is not itself a word. Spaces come late, since a row may be a phrase. */
const SEPARATORS = [/[\t;|；]/, /[,，、،]/, SPACES, /[/\\:•·]|\.(?=\p{L})/u];
const NUMBERING = /^\s*(?:\d+[.)]|[-*•–])\s+/;
const WITHOUT_PUNCTUATION = /[\p{L}\p{N}\p{S}](?:.*[\p{L}\p{N}\p{S}\p{M}])?/u;
const QUOTED = /^["'“‘[(]+(.*?)["'”’\])]*$/;

/** "*ing" stands for all that end so, and "un*" for all that begin so. */
function wildcardRows(points, piece) {
  const [, before, stem, after] = piece.toLowerCase().match(/^(\*?)([^*]+)(\*?)$/) ?? [];
  if (!stem || before === after) return [];
  const texts = points.labels ?? points.words;
  return [...texts.keys()].filter((row) => texts[row].toLowerCase()[before ? "endsWith" : "startsWith"](stem));
}

/** Returns the `rows` found, in the order given, the texts that are `missing`, and whether it was `cut` short. */
function parseList(text, points) {
  const { search, scene } = map;
  const known = new Map();

  function rowsOf(typed) {
    if (!known.has(typed)) {
      const row = scene.rowOf(points, typed) ?? search.find(points, typed);
      known.set(typed, row >= 0 ? [row] : wildcardRows(points, typed));
    }
    return known.get(typed);
  }

  /** Yields a row for whatever is found, and the text of whatever is not. */
  function* read(piece, depth) {
    const bare = piece.match(WITHOUT_PUNCTUATION)?.[0];
    const forms = [piece, piece.replace(NUMBERING, ""), piece.match(QUOTED)?.[1], bare];
    const found = forms.find((form) => form && rowsOf(form).length);
    if (found) return yield* rowsOf(found);
    if (depth === SEPARATORS.length) return bare && (yield bare);
    const finer = readEach(forms[1].split(SEPARATORS[depth]), depth + 1);
    if (!(points.labels && bare && SEPARATORS[depth] === SPACES)) return yield* finer;
    // Among sentences, one that is not there is better named whole than word by word.
    const items = [...finer];
    yield* items.every((item) => typeof item === "string") ? [bare] : items;
  }

  function* readEach(pieces, depth) {
    for (const piece of pieces) if (piece.trim()) yield* read(piece.trim(), depth);
  }

  const [rows, missing] = [new Set(), new Set()];
  const result = (cut) => ({ rows: [...rows], missing: [...missing], cut });
  for (const item of readEach(text.split(/[\r\n]+/), 0)) {
    const [list, most] = typeof item === "string" ? [missing, MOST_MISSING] : [rows, MOST_LISTED];
    if (list.size === most && !list.has(item)) return result(true);
    list.add(item);
  }
  return result(false);
}

/** Text that `parseList` reads as these rows, and these further texts. */
function writeList(points, rows, more = []) {
  const { search, scene } = map;
  const texts = rows.map((row) => {
    const label = scene.labelOf(points, row);
    // A label that repeats needs its row's own name.
    return !points.labels || search.find(points, label) === row ? label : points.words[row];
  });
  texts.push(...more);
  return texts.join(texts.some((text) => SEPARATORS.slice(0, 3).some((cut) => cut.test(text))) ? "\n" : ", ");
}

/** The terms of a sum such as "king - man + woman", each a sign and a word, or null if the text is no sum. */
function parseSum(text, points) {
  const typed = text.replace(/\s*=[\s?]*$/, "").replace(/[−–]/g, "-");
  // A hyphen alone, as in "well-known", makes no sum.
  if (!/\S\s*\+|\S\s+-|\S-\s/.test(typed)) return null;
  const find = (piece) => points.words[map.search.find(points, piece)];
  // Signs with spaces around them split first, so that a word of the points may hold a sign.
  const pieces = ` ${typed} `
    .split(/\s([+-])\s/)
    .flatMap((piece, place) => (place % 2 || find(piece) ? [piece] : piece.split(/([+-])/)));
  const terms = pieces.flatMap((piece, place) =>
    place % 2 || !piece.trim() ? [] : [{ sign: pieces[place - 1] ?? "+", word: find(piece), piece }],
  );
  // Among texts, a dash is far more likely to be punctuation.
  if (!terms.length || (points.labels && !terms.every(({ word }) => word))) return null;
  return terms.map(({ sign, word, piece }) => sign + (word ?? piece.trim()));
}

/* Scores for maps made in the page. tests/cases/neighbours.json holds them to those of flatwords.metrics. */
/* global cosineTable, format, highest, message, yieldToPage */
/* exported TIE, scoredLayout, subset */

/** Saved coordinates have five decimals. As whole numbers, their distances compare exactly. */
const GRID = 1e5;
/** Cosines that differ by less than this are tied. */
const TIE = 1e-9;

/** How many neighbours a random map keeps of a row that has `nearer` rows before, and `tied` at, its last place. */
function keptByChance(nearer, tied, others, count) {
  // The hypergeometric distribution of the number of tied rows among `count` drawn.
  let chances = [1];
  for (let drawn = 0; drawn < count; drawn++) {
    const hit = (hits) => Math.max(0, tied - hits) / (others - drawn);
    chances = [...chances, 0].map((same, hits, all) => same * (1 - hit(hits)) + (all[hits - 1] ?? 0) * hit(hits - 1));
  }
  return chances.reduce((sum, each, hits) => sum + each * Math.min(hits, count - nearer), (count * nearer) / others);
}

/** Some rows as `points` of their own, whose neighbours are the nearest among them, and what scoring needs. */
async function subset(points, rows, vectors, rules) {
  const cosines = await cosineTable(rows.map((row) => vectors.unit(row)));
  // As `headline_count` in metrics/truth.py.
  const count = rows.length >= rules.neighbours + 2 ? rules.neighbours : Math.floor((rows.length - 1) / 2);
  const neighbours = cosines.map((line, row) => highest(line, count, (other) => other !== row));
  const isTied = (row, other) => other !== row && Math.abs(cosines[row][other] - closeness[row][count - 1]) < TIE;
  const closeness = neighbours.map((near, row) => near.map((other) => cosines[row][other]));
  const chances = neighbours.map((near, row) => {
    const nearer = near.filter((other) => !isTied(row, other)).length;
    return keptByChance(nearer, rows.filter((_, other) => isTied(row, other)).length, rows.length - 1, count);
  });
  const [words, labels, groups] = [points.words, points.labels, points.groups].map(
    (column) => column && rows.map((row) => column[row]),
  );
  return {
    points: { words, labels, groups, metric: "cosine", neighbourCount: count, neighbours, closeness },
    cosines,
    isTied,
    chance: chances.reduce((sum, value) => sum + value) / rows.length / count,
  };
}

/** Each row's nearest rows on the map. Sorts the rows by x, and searches outwards from each only as far as it must. */
async function nearestOnMap(grid, count) {
  const order = Uint32Array.from(grid.keys()).sort((one, other) => grid[one][0] - grid[other][0]);
  const [xs, ys, zs] = [0, 1, 2].map((axis) => Float64Array.from(order, (row) => grid[row][axis] ?? 0));
  // The extra place at the end takes whatever an insertion pushes out.
  const [squares, nearest] = [new Float64Array(count + 1), new Uint32Array(count + 1)];

  function scan(place, step) {
    for (let other = place + step; other >= 0 && other < order.length; other += step) {
      const dx = xs[other] - xs[place];
      const dy = ys[other] - ys[place];
      const dz = zs[other] - zs[place];
      if (dx * dx >= squares[count - 1]) return;
      const square = dx * dx + dy * dy + dz * dz;
      let rank = count;
      for (; rank > 0 && square < squares[rank - 1]; rank--) {
        squares[rank] = squares[rank - 1];
        nearest[rank] = nearest[rank - 1];
      }
      squares[rank] = square;
      nearest[rank] = order[other];
    }
  }

  const found = new Array(order.length);
  for (let place = 0; place < order.length; place++) {
    squares.fill(Infinity);
    scan(place, 1);
    scan(place, -1);
    found[order[place]] = Array.from(nearest.subarray(0, count));
    if (place % 100 === 0) await yieldToPage();
  }
  return found;
}

/**
 * A layout for `view.show`, with the summary that figures/map/verdict.py would give it.
 * `isTied(row, other)` says whether `other` is exactly as near to `row` as its last true neighbour is, and `chance`
 * is the share that a random map keeps. With `cosines`, false neighbours get their closeness.
 */
async function scoredLayout({ points, isTied, chance, cosines }, coords, settings, { noun, rules }) {
  const grid = coords.map((point) => point.map((value) => Math.round(value * GRID)));
  const count = points.neighbours[0].length;
  const nearest = await nearestOnMap(grid, count);
  const ties = {};
  const falseRows = nearest.map((shown, row) => {
    const truly = points.neighbours[row];
    const others = shown.filter((other) => !truly.includes(other));
    const tied = others.filter((other) => isTied(row, other));
    if (!tied.length) return others;
    // A tied row can stand in only for a lost neighbour that is tied too.
    ties[row] = tied.slice(0, truly.filter((other) => !shown.includes(other) && isTied(row, other)).length);
    return others.filter((other) => !ties[row].includes(other));
  });
  const kept = falseRows.map((rows) => count - rows.length);
  const mean = kept.reduce((sum, value) => sum + value) / kept.length;
  const gain = (mean / count - chance) / (1 - chance);
  const grade = chance > 1 - TIE ? "unknown" : (["mostly", "partly"].find((_, n) => gain >= rules.marks[n]) ?? "no");
  const wrong = format.number(count - format.rounded(mean, 1), 1);
  const finding = {
    topic: message("map.verdict.neighbours"),
    grade,
    answer: message(`map.grade.${grade}`),
    reason: message("map.verdict.false_neighbours", { count, noun, false: wrong }),
  };
  return {
    coords: grid.map((point) => point.map((value) => value / GRID)),
    kept,
    nearest,
    ties,
    false_closeness: cosines ? falseRows.map((rows, row) => rows.map((other) => cosines[row][other])) : [],
    summary: {
      kept: format.smallNumber(mean),
      count,
      chance: format.smallNumber(chance * count),
      runs: 1,
      findings: [finding],
      settings,
    },
  };
}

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

/* Word arithmetic. The key "sum" holds one term on each line: a sign and then a word. */
/* global absentMessage, button, element, format, highest, link, map, message, parseSum, shortLabel, writeList */
/* exported SumTool */

const ANSWER_COUNTS = ["5", "20", "100"];
const MOST_TERMS = 50;

class SumTool {
  keys = ["sum", "answers"];

  constructor(root, explorer) {
    const { state } = explorer;
    Object.assign(this, { explorer, state, line: root.querySelector(".explorer-terms") });
    const isSum = (text) => text.split("\n").every((term, n) => /^[+-]./s.test(term) && n < MOST_TERMS);
    state.declare("sum", "", (text) => !text || isSum(text));
    state.declare("answers", ANSWER_COUNTS[0], ANSWER_COUNTS);
    state.linkOnlyIf(this.keys, () => state.get("tool") === "sum");
    for (const box of root.querySelectorAll("[data-sign]")) {
      explorer.bindSearch(box, {
        choose: (word) => this.#setTerms([...this.#terms(), box.dataset.sign + word]),
        expression: (typed) => this.expression(typed),
      });
    }
  }

  /** A search box's option for a typed sum such as "king - man + woman", if the text is one. */
  expression(typed) {
    const { allPoints } = this.explorer;
    const terms = parseSum(typed, allPoints)?.slice(0, MOST_TERMS);
    if (!terms) return undefined;
    const written = terms.map((term) => `${term[0].replace("-", "−")} ${shortLabel(allPoints, term.slice(1))}`);
    return {
      text: message("explorer.sum.work_out", { sum: written.join(" ").replace(/^\+ /, "") }),
      run: () => this.explorer.open("sum", { sum: terms.join("\n") }),
    };
  }

  #terms() {
    return this.state.get("sum").split("\n").filter(Boolean);
  }

  #setTerms(terms) {
    this.state.set({ sum: terms.slice(-MOST_TERMS).join("\n"), word: null, spot: null });
  }

  /** Shows each term with buttons that flip its sign and remove it. */
  #showTerms(points) {
    const terms = this.#terms();
    const edit = (next) => {
      this.line.focus({ preventScroll: true }); // The pressed button is about to be replaced.
      this.#setTerms(next);
    };
    const chips = terms.map((term, place) => {
      const [adds, word] = [term[0] === "+", shortLabel(points, term.slice(1))];
      const replace = (...others) => edit([...terms.slice(0, place), ...others, ...terms.slice(place + 1)]);
      const flip = message(adds ? "explorer.sum.subtract_instead" : "explorer.sum.add_instead", { word });
      return element(
        "span",
        { class: `explorer-term${adds ? "" : " is-subtracted"}` },
        button(adds ? "+" : "−", () => replace((adds ? "-" : "+") + term.slice(1)), { "aria-label": flip }),
        element("bdi", {}, word),
        button("×", () => replace(), { "aria-label": message("explorer.sum.remove", { word }) }),
      );
    });
    if (terms.length) chips.push(link(message("explorer.sum.clear"), () => edit([])));
    this.line.replaceChildren(...chips);
  }

  async answer(points, context) {
    this.#showTerms(points);
    const terms = this.#terms();
    if (!terms.length) return { status: message("explorer.sum.hint", { noun: context.noun }) };
    const absent = absentMessage(points, terms.map((term) => term.slice(1)));
    if (absent) return { status: absent };
    const [plus, minus] = ["+", "-"].map((sign) =>
      terms.filter((term) => term[0] === sign).map((term) => map.scene.rowOf(points, term.slice(1))),
    );
    const vectors = await context.vectors([...plus, ...minus]);
    const direction = vectors.sum(plus, minus);
    if (!direction) return { status: message("explorer.sum.cancels") };
    const rankLoaded = async () => this.#rank(points, vectors, await vectors.cosines(direction), plus, minus);
    await context.vectors(null, rankLoaded);
    return rankLoaded();
  }

  #rank(points, vectors, cosines, plus, minus) {
    const { state, explorer } = this;
    const word = (row) => points.words[row];
    const name = (row) => shortLabel(points, word(row));
    const inputs = [...plus, ...minus];
    const count = Number(state.get("answers"));
    const allowed = highest(cosines, count, (row) => vectors.has(row));
    const barred = highest(cosines, count, (row) => vectors.has(row) && !inputs.includes(row));
    const columns = Object.entries({ barred, allowed }).map(([rule, rows]) => {
      const heading = message(`explorer.sum.inputs.${rule}`);
      const items = rows.map((row) => {
        const label = element("bdi", { class: inputs.includes(row) && "is-input" }, name(row));
        const parts = [label, " ", element("small", {}, format.number(cosines[row]))];
        return element("li", {}, button(parts, () => explorer.goTo(word(row))));
      });
      const list = element("ol", { "aria-label": heading }, items);
      return element("div", { "data-rule": rule }, element("p", {}, heading), list);
    });

    const more = ANSWER_COUNTS[ANSWER_COUNTS.indexOf(state.get("answers")) + 1];
    const list = writeList(points, [...new Set([...inputs, ...barred])]);
    const links = [
      more && points.words.length > count && link(message("explorer.sum.more"), () => state.set("answers", more)),
      count > ANSWER_COUNTS[0] && link(message("explorer.sum.fewer"), () => state.set("answers", null)),
      link(message("explorer.sum.own_map"), () => explorer.open("list", { list, around: null, shape: null })),
    ].filter(Boolean);

    const [best] = barred;
    const nearest = () =>
      Flatwords.messageParts(allowed[0] === best ? "explorer.sum.nearest" : "explorer.sum.nearest_if_barred", {
        word: element("b", {}, element("bdi", {}, name(best))),
        input: name(allowed[0]),
      });
    // In king − man + woman, man is to king as woman is to the answer.
    const isAnalogy = plus.length === 2 && minus.length === 1 && best !== undefined;
    return {
      status: best === undefined ? message("explorer.sum.nothing_left") : nearest(),
      details: [element("div", { class: "explorer-answers" }, columns), element("p", { class: "explorer-links" }, links)],
      picture: {
        marks: [
          ...barred.slice(0, 1).map((row) => ({ word: word(row), kind: "chosen" })),
          ...inputs.map((row) => ({ word: word(row) })),
        ],
        arrows: isAnalogy ? [[minus[0], plus[0]].map(word), [plus[1], best].map(word)] : [],
      },
      rows: Object.entries({ barred, allowed }).flatMap(([rule, rows]) =>
        rows.map((row, rank) => ({ inputs: rule, rank: rank + 1, word: word(row), cosine: format.rounded(cosines[row], 5) })),
      ),
    };
  }
}

/* A space's rounded vectors, fetched a part at a time. pipeline/quantise.py rounds them. */
/* global dot, wordSum, yieldToPage */
/* exported Vectors */

const PARALLEL_FETCHES = 4;

class Vectors {
  /** For each part that has loaded: a code for every number, and one over each row's length. */
  #parts = [];

  constructor(index, load) {
    Object.assign(this, { index, load });
    for (const name of ["levels", "centres", "spreads"]) this[name] = Float64Array.from(index[name]);
  }

  /** Whether a row's vector has loaded. */
  has(row) {
    return Boolean(this.#parts[this.#partOf(row)]);
  }

  /** Fetch the parts that hold some rows, or all of them, for as long as `onProgress(bytes, of)` returns true. */
  async fetch(rows, onProgress) {
    const { parts, dims, bits, part_rows: partRows } = this.index;
    const wanted = rows ? [...new Set(rows.map((row) => this.#partOf(row)))] : [...parts.keys()];
    const queue = wanted.filter((part) => !this.#parts[part]);
    const bytes = (part) => (Math.min(partRows, this.index.rows - part * partRows) * dims * bits) / 8;
    const total = wanted.reduce((sum, part) => sum + bytes(part), 0);
    let done = queue.reduce((sum, part) => sum - bytes(part), total);
    const fetchInTurn = async () => {
      while (queue.length && onProgress(done, total)) {
        const part = queue.shift();
        const text = await this.load(parts[part]);
        await yieldToPage();
        this.#parts[part] ??= this.#unpack(text, (bytes(part) * 8) / bits);
        done += bytes(part);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_FETCHES }, fetchInTurn));
  }

  /** One row, at length 1. */
  unit(row) {
    const { levels, centres, spreads } = this;
    const { dims, part_rows: partRows } = this.index;
    const { codes, scales } = this.#parts[this.#partOf(row)];
    const line = row % partRows;
    const unit = new Float64Array(dims);
    for (let at = 0; at < dims; at++) {
      unit[at] = (centres[at] + spreads[at] * levels[codes[line * dims + at]]) * scales[line];
    }
    return unit;
  }

  /** The direction of some rows less some others, or null if they cancel out. */
  sum(plus, minus = []) {
    return wordSum(...[plus, minus].map((rows) => rows.map((row) => this.unit(row))));
  }

  /** Every row's cosine to a unit vector. Rows that have not loaded get 0. */
  async cosines(unit) {
    const { centres, spreads } = this;
    const { rows, part_rows: partRows } = this.index;
    // The rows stay as codes, an eighth of the memory, so the vector is rescaled to suit them.
    const weights = unit.map((value, at) => value * spreads[at]);
    const offset = dot(unit, centres);
    const cosines = new Float64Array(rows);
    for (const [number, part] of this.#parts.entries()) {
      if (part) this.#dotRows(part, weights, offset, cosines.subarray(number * partRows));
      await yieldToPage();
    }
    return cosines;
  }

  #partOf(row) {
    return Math.floor(row / this.index.part_rows);
  }

  #dotRows({ codes, scales }, weights, offset, cosines) {
    const { levels } = this;
    for (let line = 0, next = 0; line < scales.length; line++) {
      let sum = offset;
      for (let at = 0; at < weights.length; at++) sum += weights[at] * levels[codes[next++]];
      cosines[line] = sum * scales[line];
    }
  }

  #unpack(text, count) {
    const { levels, centres, spreads } = this;
    const { dims, bits } = this.index;
    const bytes = atob(text);
    const codes = new Uint8Array(count);
    const scales = new Float64Array(count / dims);
    const mask = 2 ** bits - 1;
    for (let line = 0, next = 0; line < scales.length; line++) {
      let square = 0;
      for (let at = 0; at < dims; at++, next++) {
        const bit = next * bits;
        const code = (bytes.charCodeAt(bit >> 3) >> (8 - bits - (bit & 7))) & mask;
        const value = centres[at] + spreads[at] * levels[code];
        codes[next] = code;
        square += value * value;
      }
      scales[line] = square ? 1 / Math.sqrt(square) : 0;
    }
    return { codes, scales };
  }
}

/*
 * The figure "explorer": a map, and tools that mark it or put a map of their own in its place.
 *
 * A tool has `keys`, the state that its answer depends on, and `answer(points, context)`, which resolves to any of:
 *   status    a sentence, which is also spoken;   details: elements to show below it
 *   picture   changes for `view.show`. With a `layout` of its own it needs a `title` and a `reducer`.
 *   rows      what the CSV download holds in place of the map's points
 */
/* global AROUND, AxesTool, ListTool, MOST_LISTED, SumTool, Vectors, element, format, link, map, message, shortLabel,
   writeList */

const INTERIM_MILLISECONDS = 1000;
const FRESH_VIEW = { word: null, spot: null, zoom: null, turn: null, box: null, group: null, topic: null, filter: null };

/** Thrown into a tool's work once the reader has asked something else. */
const SUPERSEDED = Symbol("superseded");
const LOAD_FAILED = Symbol("load failed");

const megabytes = (bytes) => format.number(bytes / 1e6, 1);

class Explorer extends map.Figure {
  /** The points of the big map, whichever map is showing. */
  allPoints = null;
  answer = {};
  #question = null;
  #vectors = new Map();
  #shownEdition = null;

  constructor(figure) {
    super(figure);
    const { root, state } = this;
    const kinds = { sum: SumTool, axes: AxesTool, list: ListTool };
    this.frame = root.querySelector(".explorer");
    this.forms = [...root.querySelectorAll(".explorer-tool")];
    this.tools = new Map(
      this.forms.map((form) => [
        form.dataset.tool,
        kinds[form.dataset.tool] && new kinds[form.dataset.tool](form, this),
      ]),
    );
    this.examples = [...root.querySelectorAll("[data-example]")].map((button) => {
      const { words, state: wanted } = JSON.parse(button.dataset.example);
      button.addEventListener("click", () =>
        wanted.word ? this.goTo(wanted.word) : state.set({ ...FRESH_VIEW, ...wanted }),
      );
      return { button, words };
    });
    for (const tab of root.querySelectorAll(".explorer-tabs button, .explorer-submit .segments button")) {
      tab.addEventListener("click", () => state.set(FRESH_VIEW));
    }
    this.offers = root.querySelector(".map-side").appendChild(element("p", { class: "explorer-links" }));
    state.declare("edition", "1");
    state.linkOnlyIf(["edition"], () => this.#edition() !== "1" && this.#namesPlace());
  }

  /** The first picture has only the commonest words, so that it comes as soon for a large vocabulary. */
  async start() {
    await super.start();
    if (!this.data.maps.some((entry) => entry.extent)) return;
    // The reader has not asked for the rest, so neither the wait nor a failure is shown. Zooming asks again.
    const rest = this.store.open(this.facets.select()[0]).then((loaded) => this.store.complete(loaded));
    rest.then(() => this.showAll()).catch(() => {});
  }

  /** Which drawing of the chosen space's maps this is. */
  #edition() {
    return String(this.facets.select()[0].edition);
  }

  /** Whether the state holds coordinates on the big map, which mean nothing on another drawing of it. */
  #namesPlace() {
    const { state } = this;
    const onBigMap = ["find", "sum"].includes(state.get("tool"));
    return onBigMap && (this.panels[0].link.isMoved() || state.get("box") !== "");
  }

  part(name) {
    return this.root.querySelector(`.explorer-${name}`);
  }

  bindSearch(holder, options) {
    map.bindSearch(holder.querySelector(".map-search"), { points: () => this.allPoints, takesOnBlur: true, ...options });
  }

  /** The map's own search box asks for this, so that a sum can be typed there too. */
  expression(typed) {
    return this.tools.get("sum")?.expression(typed);
  }

  /** Move to a tool, with a fresh view of its map. */
  open(tool, more) {
    const arriving = tool !== this.state.get("tool");
    this.state.set({ ...FRESH_VIEW, tool, ...more });
    if (!arriving) return;
    this.part(`tabs [value="${tool}"]`).focus({ preventScroll: true });
    this.part("tabs").scrollIntoView({ block: "nearest" });
  }

  revise(changes, panel) {
    const { state } = this;
    const name = state.get("tool");
    const tool = this.tools.get(name);
    const [subject, text] = [
      `${name} ${panel.entry.points} ${panel.entry.neighbours}`,
      JSON.stringify(tool?.keys.map(state.get)),
    ];
    this.allPoints = changes.points;
    if (subject !== this.#question?.subject) this.#show({});
    if (subject !== this.#question?.subject || text !== this.#question.text) {
      this.#showForm(name);
      this.#ask(tool, (this.#question = { subject, text }), panel.entry);
    }

    const { picture, title, reducer } = this.answer;
    const revised = { ...changes, axes: null, ...picture };
    panel.title = title ? message("explorer.your_map") : this.data.panels[0].title;
    if (!title) return revised;
    const { spaceTitle, facets } = panel.entry;
    panel.entry = {
      title: message("explorer.title", { title, space: spaceTitle }),
      facets: { ...(facets.space && { space: facets.space }), reducer },
    };
    const group = picture.points.groups?.includes(changes.group) ? changes.group : null;
    return { marks: [], arrows: [], ...revised, group };
  }

  /** A link from another drawing keeps its words, and opens on the whole map in place of some unrelated region. */
  #checkEdition() {
    const [linked, edition] = [this.state.get("edition"), this.#edition()];
    const outdated = linked !== edition && linked !== this.#shownEdition && this.#namesPlace();
    this.#shownEdition = edition;
    this.state.set({ edition, ...(outdated && { zoom: null, box: null }) });
  }

  async render() {
    this.#checkEdition();
    const turn = this.renders + 1;
    this.frame.removeAttribute("data-answered");
    await super.render();
    if (turn !== this.renders || !this.allPoints) return;
    // Of the big map's switches, only the model applies to a map made here.
    for (const { facet, key } of this.data.controls) {
      if (this.answer.title && facet !== "space") {
        this.root.querySelector(`.map [data-key="${CSS.escape(key)}"]`)?.setAttribute("inert", "");
      }
    }
    this.#showOffers();
    this.frame.toggleAttribute("data-answered", this.#question.answered === true);
  }

  #showForm(name) {
    this.frame.dataset.tool = name;
    for (const form of this.forms) form.hidden = form.dataset.tool !== name;
    for (const { button, words } of this.examples) {
      button.hidden = words.some((word) => map.scene.rowOf(this.allPoints, word) === undefined);
      button.parentElement.hidden = !button.parentElement.querySelector("button:not([hidden])");
    }
  }

  #show(answer) {
    this.answer = answer;
    this.part("status").replaceChildren(...[answer.status ?? []].flat());
    this.#showDetails(answer);
  }

  #showDetails({ details = [] }) {
    const holder = this.part("details");
    const hadFocus = holder.contains(document.activeElement);
    holder.replaceChildren(...details);
    holder.tabIndex = -1;
    if (hadFocus) holder.focus({ preventScroll: true });
  }

  async #ask(tool, question, entry) {
    this.part("progress").hidden = true;
    if (!tool) return void (question.answered = true);
    let answer;
    try {
      answer = await tool.answer(this.allPoints, this.#context(question, entry));
    } catch (error) {
      if (error === SUPERSEDED) return;
      if (error !== LOAD_FAILED) throw error;
      const again = link(message("figure.retry"), () =>
        this.#ask(tool, (this.#question = { ...question, answered: false }), entry),
      );
      answer = { status: message("explorer.vectors.failed"), details: [again] };
    }
    if (question !== this.#question) return;
    question.answered = true;
    this.part("progress").hidden = true;
    this.#show(answer);
    this.render();
  }

  /** What a tool may ask for. `vectors(rows, interim)` fetches some rows, or with null all of them. */
  #context(question, entry) {
    const load = (path) => this.figure.load(path).catch(() => Promise.reject(LOAD_FAILED));
    const { allPoints } = this;
    const current = () => question === this.#question && !question.answered;
    const progress = this.part("progress");
    const vectors = async (rows, interim) => {
      let lastInterim = performance.now();
      let fetching = true;
      const onProgress = (bytes, total) => {
        if (!current()) return false;
        if (progress.hidden) this.#show({ ...this.answer, status: [], details: [] });
        progress.hidden = false;
        Object.assign(progress.firstElementChild, { max: total, value: bytes });
        const sentence = message("explorer.vectors.progress", { done: megabytes(bytes), total: megabytes(total) });
        progress.lastElementChild.textContent = `${sentence} ${interim ? message("explorer.vectors.provisional") : ""}`;
        if (interim && performance.now() - lastInterim > INTERIM_MILLISECONDS) {
          lastInterim = performance.now();
          interim().then((answer) => fetching && current() && this.#showDetails(answer));
        }
        return true;
      };
      const index = await load(entry.vectors);
      if (!this.#vectors.has(index)) this.#vectors.set(index, new Vectors(index, load));
      await this.#vectors.get(index).fetch(rows, onProgress);
      fetching = false;
      if (current()) progress.hidden = true;
      if (!current()) throw SUPERSEDED;
      return this.#vectors.get(index);
    };
    return {
      noun: this.data.noun,
      rules: this.data.rules,
      chance: entry.chance,
      hasVectors: Boolean(entry.vectors),
      vectors,
      neighbours: () =>
        this.store.neighbours(allPoints).then(
          () => allPoints,
          () => Promise.reject(LOAD_FAILED),
        ),
    };
  }

  /** Links that map the chosen word's nearest, or the boxed rows. They sit below the map, so as not to move it. */
  #showOffers() {
    const { view } = this.panels[0];
    const { points, word } = view.shown;
    const offers = [];
    if (this.tools.has("sum") && view.scene) {
      const row = map.scene.rowOf(points, word);
      const rows = view.colouring.narrowed ? view.rowsInFocus() : [];
      if (row !== undefined && this.allPoints.words.length > AROUND + 1) {
        const text = message("explorer.offer.nearest", { count: AROUND, word: shortLabel(points, word) });
        offers.push([text, () => ({ around: word, word })]);
      }
      if (rows.length >= this.data.rules.fewest) {
        const values = { count: Math.min(rows.length, MOST_LISTED), noun: this.data.noun };
        const list = () => ({ around: null, list: writeList(points, rows.slice(0, MOST_LISTED)) });
        offers.push([message(rows.length > MOST_LISTED ? "explorer.offer.first" : "explorer.offer.these", values), list]);
      }
    }
    this.offers.replaceChildren(
      ...offers.map(([text, wanted]) => link(text, () => this.open("list", { shape: null, ...wanted() }))),
    );
  }
}

Flatwords.widget("explorer", (figure) => {
  const offer = (offers) => figure.offer({ ...offers, rows: () => explorer.answer.rows ?? offers.rows() });
  const explorer = new Explorer({ ...figure, offer });
  return explorer.start();
});

})();
