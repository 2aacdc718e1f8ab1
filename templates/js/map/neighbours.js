/* What a map does to one row's neighbours. Points and layouts have the shapes of records.py. */
(function (map) {
  /** How many neighbours count. Saved points state it, as their lists load only once a word is chosen. */
  const count = (points) => points.neighbourCount ?? points.neighbours[0].length;

  /** How many points are drawn nearer to one row than another row is. */
  function countNearer(coords, row, other) {
    const away = (point) => Math.hypot(...point.map((value, axis) => value - coords[row][axis]));
    const reach = away(coords[other]);
    return coords.filter((point, index) => index !== row && away(point) < reach).length;
  }

  /** Cosines come as numbers, and distances as the text to show. Maps saved by release 0.1 lack some. */
  const closenessText = (value) => (typeof value === "number" ? Flatwords.format.number(value) : (value ?? ""));

  /**
   * Returns [{row, fate, closeness}]: the true neighbours, "kept" or "lost", and then the "false" ones.
   * tests/cases/map.json holds this to `compare_neighbours` in records.py.
   */
  function compare(points, layout, row) {
    const truly = new Map(points.neighbours[row].map((other, rank) => [other, points.closeness[row][rank]]));
    const shown = layout.nearest[row];
    for (const tied of layout.ties?.[row] ?? []) {
      const lastLost = [...truly.keys()].filter((other) => !shown.includes(other)).pop();
      truly.set(tied, truly.get(lastLost)).delete(lastLost);
    }
    const falsely = shown.filter((other) => !truly.has(other));
    return [
      ...[...truly].map(([other, closeness]) => [other, shown.includes(other) ? "kept" : "lost", closeness]),
      ...falsely.map((other, rank) => [other, "false", layout.false_closeness?.[row]?.[rank]]),
    ].map(([other, fate, closeness]) => ({ row: other, fate, closeness }));
  }

  map.neighbours = { count, countNearer, closenessText, compare };
})((Flatwords.map ??= {}));
