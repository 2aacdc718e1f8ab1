/* What a map does to one row's neighbours. Points and layouts have the shapes of records.py. */
(function (map) {
  /** How many neighbours count. Saved points state it, as their lists load only once a word is chosen. */
  const count = (points) => points.neighbourCount ?? points.neighbours[0].length;

  /** How many points are drawn nearer to one row than another row is. */
  function countNearer({ flat, dims }, row, other) {
    const away = (one) => {
      let squares = 0;
      for (let axis = 0; axis < dims; axis++) squares += (flat[one * dims + axis] - flat[row * dims + axis]) ** 2;
      return squares;
    };
    const reach = away(other);
    let nearer = 0;
    for (let one = 0; one < flat.length / dims; one++) if (one !== row && away(one) < reach) nearer++;
    return nearer;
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
