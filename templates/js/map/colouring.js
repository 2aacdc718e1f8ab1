/* Which colour each dot takes. The colours come from figures/map/style.py. */
(function (map) {
  /**
   * Returns {key, ofRow}: a list of {colour, name?}, and each row's index in it. Index 0 is for the rows that
   * `inFocus` rejects, which are drawn faint and beneath the rest. Index 1 is for rows with no category.
   */
  function assign({ points, layout, colour: by }, inFocus, config) {
    const { faint, plain, ungrouped, placements } = config.colours;
    const key = [{ colour: faint }, { colour: plain }];
    let indexOf = () => 1;
    if (by === "placement" && layout.kept) {
      const perStep = map.neighbours.count(points) / placements.length;
      key.push(...placements.map((colour, step) => ({ colour, name: Flatwords.message(`map.placement.${step}`) })));
      indexOf = (row) => 2 + Math.min(placements.length - 1, Math.floor(layout.kept[row] / perStep));
    } else if (by === "group" && points.groups) {
      key[1].colour = ungrouped;
      const indexes = new Map();
      for (const [name, colour] of config.groupColours) indexes.set(name, key.push({ name, colour }) - 1);
      indexOf = (row) => indexes.get(points.groups[row]) ?? 1;
    }
    return { key, ofRow: Uint16Array.from(points.words, (_, row) => (inFocus(row) ? indexOf(row) : 0)) };
  }

  map.colouring = { assign };
})((Flatwords.map ??= {}));
