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
