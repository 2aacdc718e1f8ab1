/* Lays out everything on a view's stage, in pixels. The live map and its downloads both draw this scene. */
(function (map) {
  const { annotations, geometry, labels } = map;
  const AREA_PER_DOT = 600;
  const BEHIND_MARKS = 0.5;
  const BEHIND_NAMES = 0.85;
  /** Where labels come in pieces, they are fetched for views that hold no more rows than this. */
  const MOST_FETCHED = 1500;
  /** Once there is room, a text's label is this many characters long. */
  const LONGEST_TEXT = 44;
  const EDGE = 6;
  const indexes = new WeakMap();

  /** A word's row, or undefined. */
  function rowOf(points, word) {
    if (points.rowByName) return points.rowByName.get(word);
    if (!indexes.has(points.words)) indexes.set(points.words, new Map(points.words.map((name, row) => [name, row])));
    return indexes.get(points.words).get(word);
  }

  /** A row's label, which is empty until its piece has loaded. */
  const labelOf = (points, row) => (points.labels ?? points.words)[row] ?? "";

  /** Dots shrink as they crowd, and grow again on zooming in. figures/map/still.py has the same formulas. */
  const dotRadius = (count, zoom) => geometry.clamp(11 * count ** -0.24 * zoom ** 0.45, 0.5, 4.2);

  /** They fade as they crowd too, so that labels can be read over them. */
  const dotOpacity = (count, zoom) => geometry.clamp(((400 * zoom ** 2) / count) ** 0.2, 0.55, 1);

  /** Marks in order of importance. A word that has two reasons to be marked takes the first. */
  function marksOf({ points, word, spot, marks, arrows }, neighbours, pointAt, pointNear) {
    const found = new Map();
    const add = (row, kind) => {
      if (row === undefined || found.has(row) || Number.isNaN(pointAt(row).x)) return;
      const spotted = points.words[row] === spot && kind !== "chosen";
      found.set(row, { ...pointAt(row), kind, spot: spotted, bold: spotted || kind === "chosen" });
    };
    add(rowOf(points, word), "chosen");
    for (const { row, fate } of neighbours) if (points.words[row] === spot) add(row, fate);
    for (const { row, fate } of neighbours) add(row, fate);
    for (const mark of marks) {
      if (mark.at) found.set(mark, { ...pointNear(mark.at), text: mark.text, kind: mark.kind ?? "picked" });
      else add(rowOf(points, mark.word), mark.kind ?? "picked");
    }
    for (const end of arrows.flat()) add(rowOf(points, end), "picked");
    return [...found.values()];
  }

  const isWithin = (pixels, row, size, margin) =>
    Math.max(Math.abs(pixels[row * 3] - size / 2), Math.abs(pixels[row * 3 + 1] - size / 2)) <= size / 2 + margin;

  /** Returns the `pixels` of the first so many rows, and the rows whose dots are `inSight`. */
  function project(xyz, count, camera, size) {
    const pixels = geometry.toPixels(xyz.subarray(0, count * 3), camera, size);
    const inSight = new Uint32Array(count);
    let sighted = 0;
    for (let row = 0; row < count; row++) if (isWithin(pixels, row, size, EDGE)) inSight[sighted++] = row;
    return { pixels, inSight: inSight.subarray(0, sighted) };
  }

  /** The rows that are on the stage and in focus. */
  function focus({ pixels }, size, { ofRow }) {
    const rows = new Uint32Array(ofRow.length);
    let found = 0;
    for (let row = 0; row < ofRow.length; row++) if (ofRow[row] && isWithin(pixels, row, size, 0)) rows[found++] = row;
    return rows.subarray(0, found);
  }

  /**
   * The rows that a view would label, given their pieces: all those in view if they are few, or else those of
   * the opening sample, or else those of the first piece. See figures/map/rows.py.
   */
  function labellable({ namePieces, count, opening, pieceSize }, inFocus) {
    if (!namePieces) return inFocus;
    const end = [count, opening].find((limit) => !(inFocus[MOST_FETCHED] < limit)) ?? pieceSize;
    return inFocus.subarray(0, Math.max(MOST_FETCHED, pieceSize)).filter((row) => row < end);
  }

  /** The rows to try labels for, best first. Where only some have a group, those are what the figure is about. */
  function byImportance({ words, groups, ranks }, rows, skip) {
    const [grouped, others] = [[], []];
    for (const row of rows) if (words[row] !== undefined && !skip(row)) (groups?.[row] ? grouped : others).push(row);
    return [grouped, others].flatMap((some) => (ranks ? some.sort((one, other) => ranks[one] - ranks[other]) : some));
  }

  /**
   * `frame` holds what the view has worked out: xyz (rotated), what `project` returns, inFocus, camera, size, font,
   * dotScale, colouring, neighbours, place (see geometry.fit), hints and taken (see labels.place), and `moving`.
   */
  function compose(shown, frame) {
    const { points, layout } = shown;
    const { camera, size, font, colouring, hints, moving, inFocus } = frame;
    const pixelOf = (xyz) => {
      const [x, y] = geometry.toPixels(xyz, camera, size);
      return { x, y };
    };
    const pointAt = (row) => ({
      row,
      ...pixelOf(frame.xyz.subarray(row * 3, row * 3 + 3)),
      text: shown.labels ? labelOf(points, row) : "",
    });
    const pointNear = (coords) => pixelOf(geometry.rotate(frame.place(coords), camera));
    const marks = marksOf(shown, frame.neighbours, pointAt, pointNear);
    const marked = new Set(marks.map(({ row }) => row));

    const crowded = (inFocus.length - marked.size) * AREA_PER_DOT > size * size;
    const named = Boolean(shown.labels && shown.topics && points.topics && layout.placements);
    // Texts wait for room where topics have names. So do a chosen one's neighbours, which its lists name anyway.
    const waiting = named && points.areTexts && frame.inSight.length * AREA_PER_DOT > size * size;
    if (waiting) marks.forEach((mark) => !mark.bold && mark.kind !== "picked" && (mark.text = ""));
    const few = shown.labels === "few";
    const unlabelled = !shown.labels || waiting || (few && inFocus.length > labels.MOST_TRIES);
    const wanted = unlabelled ? [] : labellable(points, inFocus);
    // In motion only the labels that were already showing are tried, so that the eye can follow them.
    const tried = byImportance(points, wanted, (row) => marked.has(row) || (moving && !hints.has(row)));
    const plain = tried.slice(0, labels.MOST_TRIES).map(pointAt);
    const roomy = named && points.areTexts;
    const spacing = { overDots: (crowded || roomy) && !few, spaced: crowded || few || roomy };
    const longest = roomy && size > 500 ? LONGEST_TEXT : undefined;

    const drawn = colouring.ofRow.length;
    const radius = dotRadius(drawn, camera.zoom) * frame.dotScale;
    // A search's matches are as large and as strong as they would be alone, so that a few stand out in a crowd.
    const counted = shown.matches ? colouring.inFocus : drawn;
    const titles = shown.axes ? annotations.axisTitles(shown.axes, size, font) : [];
    const arrows = shown.arrows
      .map((pair) => pair.map((word) => rowOf(points, word)))
      .filter((rows) => !rows.includes(undefined))
      .map((rows) => rows.map(pointAt))
      .filter(([tail, head]) => tail.x !== head.x || tail.y !== head.y)
      .map(([tail, head]) => annotations.arrow(tail, head));
    const taken = [...frame.taken, ...titles.map(({ box }) => box), ...arrows.flatMap(({ boxes }) => boxes)];
    let names = [];
    const between = (grid) => named && (names = map.topicLabels.place(shown, frame, grid, pointNear));
    const placed = labels.place({ marks, plain, ...spacing, size, font, radius, hints, taken, between, longest });

    const is3d = layout.dims === 3;
    const related = new Set(frame.neighbours.map(({ row }) => row));
    const lines = [
      ...(is3d ? annotations.greatCircles(frame) : []),
      ...(shown.axes ? annotations.axisLines(pointNear([0, 0]), size) : []),
      ...marks
        .filter(({ row }) => related.has(row))
        .map((mark) => ({ ...mark, role: "link", from: marks[0], to: mark })),
      ...arrows,
      ...placed
        .filter(({ leader }) => leader)
        .map(({ x, y, kind, leader }) => ({ role: "leader", kind, from: { x, y }, to: leader })),
    ];
    return {
      ...frame,
      radius,
      focusScale: (dotRadius(counted, camera.zoom) * frame.dotScale) / radius,
      crowded,
      wanted,
      names,
      // Long labels lie across many dots, so each has a ring around its own.
      pins: roomy ? placed.filter(({ kind }) => !kind) : [],
      washed: waiting && shown.colour === "topic" && !shown.matches,
      opacity:
        (roomy ? BEHIND_NAMES : dotOpacity(counted, camera.zoom)) * (marks.length && !shown.group ? BEHIND_MARKS : 1),
      marks,
      is3d,
      lines,
      arrows,
      labels: [...placed, ...titles],
    };
  }

  map.scene = { rowOf, labelOf, project, focus, compose };
})((Flatwords.map ??= {}));
