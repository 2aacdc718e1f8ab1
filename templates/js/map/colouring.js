/* Which colour each dot takes. The colours come in the config, from figures/map/look.py. */
(function (map) {
  /** The groups as they first appear. With more groups than colours, the colours repeat. */
  const groupsOf = (points) => [...new Set(points.groups ?? [])].filter(Boolean);

  /**
   * Returns {key, ofRow}: a list of {name, colour}, and each row's place in it. Rows for which `inFocus`
   * is false take the first entry, which is faint, and is drawn first so that it lies beneath the rest.
   */
  function assign(points, layout, colour, inFocus, { faint, plain, ungrouped, groups: palette, placements }) {
    const key = [
      { name: "(set aside)", colour: faint },
      { name: "(no group)", colour: plain },
    ];
    let entry = () => 1;
    if (colour === "placement" && layout.kept) {
      const count = map.neighbours.count(points);
      key.push(...placements.map(([name, colour]) => ({ name, colour })));
      entry = (row) => 2 + Math.min(placements.length - 1, Math.floor((layout.kept[row] * placements.length) / count));
    } else if (colour === "group" && points.groups) {
      key[1].colour = ungrouped;
      const groups = groupsOf(points);
      const places = new Map(groups.map((name, index) => [name, 2 + index]));
      key.push(...groups.map((name, index) => ({ name, colour: palette[index % palette.length] })));
      entry = (row) => places.get(points.groups[row]) ?? 1;
    }
    return { key, ofRow: Uint16Array.from(points.words, (_, row) => (inFocus(row) ? entry(row) : 0)) };
  }

  map.colouring = { groupsOf, assign };
})((Flatwords.map ??= {}));
