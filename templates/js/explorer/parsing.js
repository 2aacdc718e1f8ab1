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
