/* Points and layouts made in the page, with the same score as those that the build makes. */
/* global breathe, cosineTable, highest */
/* exported scoredLayout, subset */

/** On whole numbers, ties are exact. */
const STEPS = 1e5;

/** Some rows as points of their own, whose neighbours are the nearest among them. Also returns their cosines. */
async function subset(points, rows, vectors, rules) {
  const cosines = await cosineTable(rows.map((row) => vectors.unit(row)));
  // This follows `headline_count` in analysis/scores.py.
  const count = rows.length >= rules.neighbours + 2 ? rules.neighbours : Math.floor((rows.length - 1) / 2);
  const neighbours = cosines.map((line, row) => highest(line, count, (other) => other !== row));
  const own = (column) => column && rows.map((row) => column[row]);
  return {
    cosines,
    points: {
      words: own(points.words),
      labels: own(points.labels),
      groups: own(points.groups),
      metric: "cosine",
      neighbours,
      closeness: neighbours.map((near, row) => near.map((other) => cosines[row][other])),
    },
  };
}

/**
 * Each row's nearest rows on the map, nearest first.
 * To avoid comparing all pairs, this sorts the rows from left to right and looks sideways only as far as it must.
 */
async function nearestOnMap(steps, count) {
  const order = Uint32Array.from(steps.keys()).sort((one, other) => steps[one][0] - steps[other][0]);
  const [xs, ys, zs] = [0, 1, 2].map((axis) => Float64Array.from(order, (row) => steps[row][axis] ?? 0));
  // The last place is spare: it takes whatever falls off the end.
  const [squares, nearest] = [new Float64Array(count + 1), new Uint32Array(count + 1)];
  const beats = (square, row, rank) => square < squares[rank] || (square === squares[rank] && row < nearest[rank]);

  function look(place, way) {
    for (let other = place + way; other >= 0 && other < order.length; other += way) {
      const dx = xs[other] - xs[place];
      const dy = ys[other] - ys[place];
      const dz = zs[other] - zs[place];
      if (dx * dx > squares[count - 1]) return;
      const square = dx * dx + dy * dy + dz * dz;
      let rank = count;
      for (; rank > 0 && beats(square, order[other], rank - 1); rank--) {
        squares[rank] = squares[rank - 1];
        nearest[rank] = nearest[rank - 1];
      }
      squares[rank] = square;
      nearest[rank] = order[other];
    }
  }

  const found = [];
  for (let place = 0; place < order.length; place++) {
    squares.fill(Infinity);
    look(place, 1);
    look(place, -1);
    found[order[place]] = [...nearest.subarray(0, count)];
    if (place % 100 === 0) await breathe();
  }
  return found;
}

/** A layout for `view.show`, with the summary that figures/map/verdict.py would give it. */
async function scoredLayout(points, coords, settings, { noun, rules }) {
  const steps = coords.map((point) => point.map((value) => Math.round(value * STEPS)));
  const count = points.neighbours[0].length;
  const nearest = await nearestOnMap(steps, count);
  const kept = points.neighbours.map((truly, row) => truly.filter((other) => nearest[row].includes(other)).length);
  const mean = kept.reduce((sum, value) => sum + value) / kept.length;
  const chance = count ** 2 / (kept.length - 1);
  const gain = (mean - chance) / (count - chance);
  const { format, message } = Flatwords;
  const grade = ["mostly", "partly"].find((_, step) => gain >= rules.marks[step]) ?? "no";
  const falsely = format.number(count - format.rounded(mean, 1), 1);
  const finding = {
    topic: message("map.verdict.neighbours"),
    grade,
    answer: message(`map.grade.${grade}`),
    reason: message("map.verdict.false_neighbours", { count, noun, false: falsely }),
  };
  return {
    coords: steps.map((point) => point.map((value) => value / STEPS)),
    kept,
    nearest,
    summary: { kept: format.number(mean, 1), count, chance: format.smallNumber(chance), findings: [finding], settings },
  };
}
