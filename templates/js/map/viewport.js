/* What a view has in its viewport, and cameras that bring things into it. Nothing here changes the view. */
(function (map) {
  const { geometry } = map;
  const { rowOf } = map.scene;
  const CLOSE_UP_MARGIN = 0.6;
  const MOST_MEASURED = 5000;
  const STRAYS = 0.03;
  /** Where the buttons may sit, best first, in stage widths across and down. */
  const CORNERS = [
    { name: "bottom right", x: 1, y: 1 },
    { name: "bottom left", x: 0, y: 1 },
    { name: "top right", x: 1, y: 0 },
    { name: "top left", x: 0, y: 0 },
  ];

  const isVisible = ({ size }, [x, y]) => Math.min(x, y) >= 0 && Math.max(x, y) <= size;
  const middleOf = ({ size }) => [size / 2, size / 2];

  const whole = ({ camera }) => ({ ...camera, zoom: 1, x: 0, y: 0 });

  /** Zoom, drawing the chosen word towards the middle if it is in sight. */
  function zoomed(view, factor) {
    const middle = middleOf(view);
    const row = rowOf(view.shown.points, view.shown.word);
    const word = row === undefined ? middle : view.pixelOf(row);
    return geometry.panZoom(
      view.camera,
      view.size,
      factor > 1 && isVisible(view, word) ? word : middle,
      middle,
      factor,
    );
  }

  /** Frame the chosen word and its nearest on the map. */
  function closeUp({ neighbours, shown, rotated, camera }) {
    const near = neighbours.filter(({ fate }) => fate !== "lost").map(({ row }) => row);
    const rows = [rowOf(shown.points, shown.word), ...near];
    const [xs, ys] = [0, 1].map((axis) => rows.map((row) => rotated[row * 3 + axis]));
    const framed = geometry.framing(camera, [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]);
    return geometry.constrain({ ...framed, zoom: framed.zoom * CLOSE_UP_MARGIN });
  }

  /** Frame the rows in focus, leaving out the outermost, which may be strays. */
  function closeUpOfFocus(view) {
    const rows = map.dots.thinned(view.rowsInFocus(), MOST_MEASURED);
    if (!rows.length) return view.camera;
    const [xs, ys] = [0, 1].map((axis) => Float32Array.from(rows, (row) => view.rotated[row * 3 + axis]).sort());
    const low = Math.floor(rows.length * STRAYS);
    const high = rows.length - 1 - low;
    return geometry.framing(view.camera, [xs[low], ys[low], xs[high], ys[high]]);
  }

  const centredOnRow = (view, row) => geometry.panZoom(view.camera, view.size, view.pixelOf(row), middleOf(view));

  /** The present camera if a row is in sight, or else one moved to it. If its place has yet to load, the whole map. */
  function revealingRow(view, row) {
    if (view.pixelOf(row).some(Number.isNaN)) return whole(view);
    return isVisible(view, view.pixelOf(row)) ? view.camera : centredOnRow(view, row);
  }

  function revealing(view, word) {
    const row = view.scene ? rowOf(view.shown.points, word) : undefined;
    return row === undefined ? view.camera : revealingRow(view, row);
  }

  /** The present camera if the place of a topic's name is in sight, or else the whole map. */
  function revealingTopic(view, key) {
    const topic = map.topics.find(view.shown.points, key);
    const at = topic && view.shown.layout.placements?.[topic.level][topic.index].at;
    if (!at) return view.camera;
    const pixel = geometry.toPixels(geometry.rotate(view.fitted.place(at), view.camera), view.camera, view.size);
    return isVisible(view, pixel) ? view.camera : whole(view);
  }

  /** The word that a zoomed view is looking at: the chosen one, or else the nearest to its middle. */
  function subject(view) {
    const { points, word } = view.shown;
    if (rowOf(points, word) !== undefined) return word;
    const pixels = geometry.toPixels(view.rotated, view.camera, view.size);
    const cost = (dx, dy, row) => (points.words[row] === undefined ? Infinity : dx * dx + dy * dy);
    return points.words[geometry.lowestCost(pixels, middleOf(view), Infinity, cost)];
  }

  /** The present zoom, centred on a word, or the whole map if it lacks that word. */
  function centredOn(view, word) {
    const row = rowOf(view.shown.points, word);
    return row === undefined || view.pixelOf(row).some(Number.isNaN) ? whole(view) : centredOnRow(view, row);
  }

  /** The present camera if all of a group is in sight, or the reader has drawn a box, or else the whole map. */
  function revealingGroup(view, group) {
    const { points, box } = view.shown;
    const cut = points.groups?.some((name, row) => name === group && !isVisible(view, view.pixelOf(row)));
    return cut && !box ? whole(view) : view.camera;
  }

  /** The corner in which buttons of some size hide the fewest points of the whole map. */
  function emptiestCorner(xyz, size, [wide, high]) {
    const pixels = geometry.toPixels(xyz, geometry.HOME, size);
    const hidden = CORNERS.map(({ x, y }) => {
      let count = 0;
      for (let at = 0; at < pixels.length; at += 3)
        if (Math.abs(pixels[at] - x * size) < wide && Math.abs(pixels[at + 1] - y * size) < high) count++;
      return count;
    });
    return CORNERS[hidden.indexOf(Math.min(...hidden))];
  }

  map.viewport = {
    CORNERS,
    whole,
    zoomed,
    closeUp,
    closeUpOfFocus,
    subject,
    centredOn,
    revealing,
    revealingRow,
    revealingGroup,
    revealingTopic,
    emptiestCorner,
  };
})((Flatwords.map ??= {}));
