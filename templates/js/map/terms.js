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
