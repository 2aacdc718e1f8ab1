/* Labels that never overlap. Words are tried in order, so zooming in makes room for the later ones. */
(function (map) {
  // A slot is a direction from the point and a ring around it, numbered as in figures/map/labels.py.
  // tests/cases/map.json holds the two to the same placement.
  const DIRECTIONS = [
    [1, 0],
    [-1, 0],
    [0, -1],
    [0, 1],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ];
  const RINGS = 5;
  const RING_STEP = 13;
  const MARK_RADIUS = 6;
  const LONGEST_LABEL = 26;
  const MOST_TRIES = 600;
  const MOST_MARKS = 80;
  const AREA_PER_LABEL = 2600;
  const LABEL_MARGIN = 7;
  const PIXELS_PER_RING = 74;
  const CELL = 40;

  const textContext = document.createElement("canvas").getContext("2d");
  const widths = new Map();

  function measure(text, font) {
    const key = `${font}\n${text}`;
    if (!widths.has(key)) {
      if (textContext.font !== font) textContext.font = font;
      widths.set(key, textContext.measureText(text).width);
    }
    return widths.get(key);
  }

  function shorten(text, longest = LONGEST_LABEL) {
    if (text.length <= longest) return text;
    const letters = [...text];
    return letters.length <= longest
      ? text
      : `${letters
          .slice(0, longest - 1)
          .join("")
          .trimEnd()}…`;
  }

  /** Boxes that are taken, as [x, y, half width, half height], filed by the cells of a grid that they touch. */
  class CollisionGrid {
    cells = new Map();

    constructor(size) {
      this.size = size;
    }

    someCell([x, y, wide, high], test) {
      for (let column = Math.floor((x - wide) / CELL); column * CELL <= x + wide; column++) {
        for (let line = Math.floor((y - high) / CELL); line * CELL <= y + high; line++) {
          if (test(column * 1000 + line)) return true;
        }
      }
      return false;
    }

    take(box) {
      this.someCell(box, (cell) => {
        if (!this.cells.has(cell)) this.cells.set(cell, []);
        this.cells.get(cell).push(box);
      });
    }

    isFree(box) {
      const [x, y, wide, high] = box;
      if (x < wide || y < high || x > this.size - wide || y > this.size - high) return false;
      const meets = (other) => Math.abs(other[0] - x) < other[2] + wide && Math.abs(other[1] - y) < other[3] + high;
      return !this.someCell(box, (cell) => this.cells.get(cell)?.some(meets));
    }
  }

  /**
   * Label the marks, then as many plain points as fit. Both are lists of {row, x, y, text}.
   * `hints` maps rows to the slots that they had a moment ago, which they keep if they can.
   * Plain labels may lie `overDots`, and may be `spaced` well apart.
   * `taken` lists boxes to stay out of. `between(grid)` may take room after the marks, and before the rest.
   */
  function place({ marks, plain, overDots, spaced, size, font, radius, hints, taken, between, longest }) {
    const grid = new CollisionGrid(size);
    const labels = [];
    const onStage = ({ x, y }) => x >= 0 && y >= 0 && x <= size && y <= size;
    taken.forEach((box) => grid.take(box));
    marks = marks.filter(onStage);
    marks.forEach(({ x, y }) => grid.take([x, y, MARK_RADIUS - 1, MARK_RADIUS - 1]));

    function placeLabel(point, gap, rings, margin = 0) {
      const slots = rings * DIRECTIONS.length;
      const text = shorten(point.text, longest);
      const wide = measure(text, `${point.bold ? "bold " : ""}${font.size}px ${font.family}`) / 2 + 1;
      const high = font.size * 0.6;
      for (let attempt = hints.has(point.row) ? -1 : 0; attempt < slots; attempt++) {
        const slot = attempt < 0 ? hints.get(point.row) % slots : attempt;
        const ring = Math.floor(slot / DIRECTIONS.length);
        const [across, down] = DIRECTIONS[slot % DIRECTIONS.length];
        const reach = (gap + ring * RING_STEP) * (across && down ? 0.75 : 1);
        const box = [point.x + across * (reach + wide), point.y + down * (reach + high), wide, high];
        if (!grid.isFree(box)) continue;
        grid.take([box[0], box[1], wide + 2 * margin, high + 2 * margin]);
        const anchor = ["end", "middle", "start"][across + 1];
        const leader = ring ? { x: point.x + across * reach, y: point.y + down * reach } : null;
        labels.push({ ...point, text, slot, dx: across * (reach + 1), dy: box[1] - point.y, anchor, leader, box });
        return;
      }
    }

    for (const mark of marks.filter(({ text }) => text).slice(0, MOST_MARKS)) {
      const rings = mark.bold || mark.kind === "picked" ? RINGS : Math.min(RINGS, Math.floor(size / PIXELS_PER_RING));
      placeLabel(mark, MARK_RADIUS + 1.5, Math.max(1, rings));
    }
    between?.(grid);
    if (!overDots) plain.forEach(({ x, y }) => grid.take([x, y, radius * 0.6, radius * 0.6]));
    const hinted = (point) => hints.has(point.row);
    for (const point of [...plain.filter(hinted), ...plain.filter((point) => !hinted(point))]) {
      if (labels.length * AREA_PER_LABEL >= size * size) break;
      placeLabel(point, radius + 1.5, 1, spaced ? LABEL_MARGIN : 0);
    }
    return labels;
  }

  map.labels = { place, shorten, measure, MOST_TRIES };
})((Flatwords.map ??= {}));
