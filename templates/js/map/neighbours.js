/* What a map does to one word's neighbours. figures/map/neighbours.py does the same for the still picture. */
(function (map) {
  /** Coordinates are saved to five decimals. As whole numbers their ties are exact, and break as in Python. */
  const GRID = 1e5;

  /** A figure states how many neighbours count, as their lists load only when a word is chosen. */
  const count = (points) => points.neighbourCount ?? points.neighbours[0].length;

  /** The rows nearest to one row of `coords`, nearest first. A tie goes to the lower row. */
  function nearestOnMap(coords, row, wanted) {
    const origin = coords[row].map((value) => Math.round(value * GRID));
    const nearest = [];
    for (let other = 0; other < coords.length; other++) {
      let square = 0;
      for (let axis = 0; axis < origin.length; axis++) {
        square += (Math.round(coords[other][axis] * GRID) - origin[axis]) ** 2;
      }
      if (other === row || (nearest.length === wanted && square >= nearest[wanted - 1].square)) continue;
      const before = nearest.findIndex((found) => found.square > square);
      nearest.splice(before < 0 ? nearest.length : before, 0, { other, square });
      nearest.length = Math.min(nearest.length, wanted);
    }
    return nearest.map((found) => found.other);
  }

  /** How many points are drawn nearer to one row than another row is. */
  function countNearer(coords, row, other) {
    const away = (point) => Math.hypot(...point.map((value, axis) => value - coords[row][axis]));
    const reach = away(coords[other]);
    return coords.filter((point, index) => index !== row && away(point) < reach).length;
  }

  function closeness(points, row, other) {
    for (const [one, two] of [
      [row, other],
      [other, row],
    ]) {
      const rank = points.neighbours[one].indexOf(two);
      if (rank >= 0) return Flatwords.format.number(points.closeness[one][rank]);
    }
    // Each is beyond the last on the other's list, so the tighter of the two bounds holds.
    const ends = [row, other].map((one) => points.closeness[one].at(-1));
    const { number } = Flatwords.format;
    return points.metric === "euclidean" ? `>${number(Math.max(...ends))}` : `<${number(Math.min(...ends))}`;
  }

  /** [{row, fate, closeness}]: the true neighbours, "kept" or "lost", and then the "false" ones. */
  function compare(points, layout, row) {
    const truly = points.neighbours[row].slice(0, count(points));
    const shown = nearestOnMap(layout.coords, row, count(points));
    return [
      ...truly.map((other) => [other, shown.includes(other) ? "kept" : "lost"]),
      ...shown.filter((other) => !truly.includes(other)).map((other) => [other, "false"]),
    ].map(([other, fate]) => ({ row: other, fate, closeness: closeness(points, row, other) }));
  }

  map.neighbours = { count, nearestOnMap, countNearer, compare };
})((Flatwords.map ??= {}));
