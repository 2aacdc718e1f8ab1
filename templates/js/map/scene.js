/* Lays out everything on a view's stage, in pixels. The live map and its downloads both draw this scene. */
(function (map) {
  const { annotations, geometry, labels } = map;
  const AREA_PER_DOT = 600;
  const BEHIND_MARKS = 0.5;
  const indexes = new WeakMap();

  /** A word's row, or undefined. */
  function rowOf(points, word) {
    if (!indexes.has(points.words)) indexes.set(points.words, new Map(points.words.map((name, row) => [name, row])));
    return indexes.get(points.words).get(word);
  }

  const labelOf = (points, row) => (points.labels ?? points.words)[row];

  /** Dots shrink as they crowd, and grow again on zooming in. figures/map/still.py has the same formulas. */
  const dotRadius = (count, zoom) => geometry.clamp(11 * count ** -0.24 * zoom ** 0.35, 1, 4.2);

  /** They fade as they crowd too, so that labels can be read over them. */
  const dotOpacity = (count, zoom) => geometry.clamp(((400 * zoom ** 2) / count) ** 0.2, 0.55, 1);

  /** Marks in order of importance. A word that has two reasons to be marked takes the first. */
  function marksOf({ points, word, spot, marks, arrows }, neighbours, pointAt, pointNear) {
    const found = new Map();
    const add = (row, kind) => {
      if (row === undefined || found.has(row)) return;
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

  /**
   * `frame` holds what the view has worked out: xyz (rotated), camera, size, font, dotScale, colouring, neighbours,
   * place (see geometry.fit), hints and taken (see labels.place), and whether things are `moving`.
   */
  function compose(shown, frame) {
    const { points } = shown;
    const { camera, size, font, colouring, hints, moving } = frame;
    const pixels = geometry.toPixels(frame.xyz, camera, size);
    const pointAt = (row) => ({
      row,
      x: pixels[row * 3],
      y: pixels[row * 3 + 1],
      text: shown.labels ? labelOf(points, row) : "",
    });
    const pointNear = (coords) => {
      const [x, y] = geometry.toPixels(geometry.rotate(frame.place(coords), camera), camera, size);
      return { x, y };
    };
    const marks = marksOf(shown, frame.neighbours, pointAt, pointNear);
    const marked = new Set(marks.map(({ row }) => row));

    // Where only some words have a group, those are what the figure is about, and are labelled first.
    const [grouped, others] = [[], []];
    for (let row = 0; row < points.words.length; row++) {
      const away = Math.max(Math.abs(pixels[row * 3] - size / 2), Math.abs(pixels[row * 3 + 1] - size / 2));
      if (away <= size / 2 && colouring.ofRow[row] && !marked.has(row))
        (points.groups?.[row] ? grouped : others).push(row);
    }
    const visible = grouped.concat(others);
    const crowded = visible.length * AREA_PER_DOT > size * size;
    // In motion only the labels that were already showing are tried, so that the eye can follow them.
    const few = shown.labels === "few";
    const tried =
      !shown.labels || (few && visible.length > labels.MOST_TRIES)
        ? []
        : moving
          ? visible.filter((row) => hints.has(row))
          : visible;
    const plain = tried.slice(0, labels.MOST_TRIES).map(pointAt);
    const spacing = { overDots: crowded && !few, spaced: crowded || few };

    const radius = dotRadius(points.words.length, camera.zoom) * frame.dotScale;
    const titles = shown.axes ? annotations.axisTitles(shown.axes, size, font) : [];
    const arrows = shown.arrows
      .map((pair) => pair.map((word) => rowOf(points, word)))
      .filter((rows) => !rows.includes(undefined))
      .map((rows) => rows.map(pointAt))
      .filter(([tail, head]) => tail.x !== head.x || tail.y !== head.y)
      .map(([tail, head]) => annotations.arrow(tail, head));
    const taken = [...frame.taken, ...titles.map(({ box }) => box), ...arrows.flatMap(({ boxes }) => boxes)];
    const placed = labels.place({ marks, plain, ...spacing, size, font, radius, hints, taken });

    const is3d = shown.layout.coords[0].length === 3;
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
      pixels,
      radius,
      crowded,
      opacity: dotOpacity(points.words.length, camera.zoom) * (marks.length && !shown.group ? BEHIND_MARKS : 1),
      marks,
      is3d,
      lines,
      arrows,
      labels: [...placed, ...titles],
    };
  }

  map.scene = { rowOf, labelOf, compose };
})((Flatwords.map ??= {}));
