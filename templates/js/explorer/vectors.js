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
