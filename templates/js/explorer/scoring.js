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
