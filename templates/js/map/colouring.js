/* Which colour each dot takes. The colours come from figures/map/style.py. */
(function (map) {
  /** Returns {entries, codeOf}: the colours in use, and each row's index among them, or -1 if it has no category. */
  function categories({ points, layout, colour: by }, { colours, groupColours }) {
    const column = map.filters.colouredColumn(points, by);
    if (column?.codes) {
      const entries = column.bins.map((name, bin) => ({ name, colour: column.colours[bin] }));
      return { entries, codeOf: (row) => column.codes[row], ordered: column.kind !== "category" };
    }
    if (by === "placement" && layout.kept) {
      const { placements } = colours;
      const perStep = map.neighbours.count(points) / placements.length;
      return {
        entries: placements.map((colour, step) => ({ colour, name: Flatwords.message(`map.placement.${step}`) })),
        codeOf: (row) => Math.min(placements.length - 1, Math.floor(layout.kept[row] / perStep)),
      };
    }
    if (by === "topic" && points.topics) {
      const entries = points.topics[points.topics.length - 1].map(({ colour }) => ({ colour }));
      return { entries, codeOf: (row) => points.topicOf[row] };
    }
    if ((by === "group" || by === "topic") && points.groups) {
      const codes = new Map(groupColours.map(([name], code) => [name, code]));
      const entries = groupColours.map(([name, colour]) => ({ name, colour }));
      return { entries, codeOf: (row) => codes.get(points.groups[row]) ?? -1 };
    }
    return { entries: [], codeOf: () => -1 };
  }

  /** The tests that a row must pass to be in focus, besides matching any search. */
  function testsOf({ points, group, topic, filter }, inBox) {
    const chosen = map.topics.find(points, topic);
    const filters = map.filters.resolve(points, filter).filter(({ column }) => column.codes);
    return [
      group && ((row) => points.groups?.[row] === group),
      chosen && map.topics.holds(points, chosen),
      ...filters.map(
        ({ column: { codes }, allows }) =>
          (row) =>
            codes[row] >= 0 && allows[codes[row]],
      ),
      inBox,
    ].filter(Boolean);
  }

  /**
   * Returns {key, ofRow, inFocus, leftOut, narrowed}: a list of {colour, name?}, each drawn row's index in it, how
   * many rows are in focus, how many fail a test, and whether anything narrows the focus. Index 0 is for the rows
   * out of focus, which are drawn faint and beneath the rest. Index 1 is for rows with no category.
   */
  function assign(shown, inBox, config) {
    const { faint, plain, ungrouped } = config.colours;
    const { entries, codeOf, ordered } = categories(shown, config);
    const [{ matches }, tests] = [shown, testsOf(shown, inBox)];
    const ofRow = new Uint16Array(shown.layout.known ?? shown.points.words.length);
    let [inFocus, leftOut] = [0, 0];
    for (let row = 0; row < ofRow.length; row++) {
      if (matches && !matches[row]) continue;
      let passed = 0;
      while (passed < tests.length && tests[passed](row)) passed++;
      if (passed < tests.length) leftOut++;
      else {
        ofRow[row] = 2 + codeOf(row);
        inFocus++;
      }
    }
    const key = [{ colour: faint }, { colour: entries.length ? ungrouped : plain }, ...entries];
    return { key, ofRow, inFocus, leftOut, ordered, narrowed: Boolean(matches) || tests.length > 0 };
  }

  /** Counts the rows in focus by their codes, which run from 0 up to `kinds`. */
  function tally({ ofRow }, codes, kinds) {
    const counts = new Array(kinds).fill(0);
    for (let row = 0; row < ofRow.length; row++) if (ofRow[row] && codes[row] >= 0) counts[codes[row]]++;
    return counts;
  }

  map.colouring = { assign, tally };
})((Flatwords.map ??= {}));
