/*
 * What lies over the dots: marks, lines, arrows and labels. They are few, so they are plain SVG, styled by
 * the same rules as the still picture, and choosing a word never has to redraw thousands of dots.
 */
(function (map) {
  const { svg } = Flatwords;
  const ARROW_GAP = 6;
  /** A shorter arrow is drawn in miniature, dots and all, or it would be all head. As in figures/map/still.py. */
  const FULL_ARROW = 28;
  const LEAST_ARROW_SCALE = 0.35;
  /** The box at each end of an arrow that labels keep out of, as in figures/map/labels.py. */
  const ARROW_END = { reach: 11, half: 4 };
  const RING_POINTS = 48;

  const line = (classes, from, to) => svg("line", { class: classes, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  const classesOf = (base, { kind, spot }) => [base, kind && `is-${kind}`, spot && "is-spot"].filter(Boolean).join(" ");

  /** Two greatCircles around a solid map, as on a globe, so that the eye can tell how it is turned. */
  function greatCircles({ camera, size }) {
    const { rotate, toPixels } = map.geometry;
    return [(cos, sin) => [cos, 0.3 * sin, 0.954 * sin], (cos, sin) => [0.3 * sin, cos, 0.954 * sin]].map((hoop) => {
      const angles = Array.from({ length: RING_POINTS }, (_, step) => (2 * Math.PI * step) / RING_POINTS);
      const xyz = Float32Array.from(angles.flatMap((angle) => hoop(Math.cos(angle), Math.sin(angle))));
      const pixels = toPixels(rotate(xyz, camera), camera, size);
      const corners = angles.map((_, step) => `${pixels[step * 3].toFixed(1)},${pixels[step * 3 + 1].toFixed(1)}`);
      return svg("polygon", { class: "map-guide", points: corners.join(" ") });
    });
  }

  /** The shaft of an arrow stops short of the point, and `angle` is the way that its head faces. */
  function arrowBetween(from, to) {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const scale = map.geometry.clamp(length / FULL_ARROW, LEAST_ARROW_SCALE, 1);
    const share = Math.max(0, 1 - (ARROW_GAP * scale) / length);
    const tip = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    const [across, down] = [to.x - from.x, to.y - from.y].map((part) => (part * ARROW_END.reach) / length);
    const { half } = ARROW_END;
    const ends = [
      [from.x + across, from.y + down, half, half],
      [to.x - across, to.y - down, half, half],
    ];
    const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    return { from, to: tip, rows: [from.row, to.row], ends, angle, scale };
  }

  /** Titles for the four ends of two axes, each with the box that it takes. */
  function axisTitles({ x = [], y = [] }, size, font) {
    const ends = [
      [x[0], -1, 0],
      [x[1], 1, 0],
      [y[0], 0, 1],
      [y[1], 0, -1],
    ];
    return ends
      .filter(([text]) => text)
      .map(([title, across, down]) => {
        const word = map.labels.shorten(title);
        const text = across < 0 ? `← ${word}` : `${word} ${across > 0 ? "→" : down < 0 ? "↑" : "↓"}`;
        const wide = map.labels.measure(text, `bold ${font.size}px ${font.family}`) / 2 + 4;
        const box = [size / 2 + across * (size / 2 - wide), size / 2 + down * (size / 2 - font.size), wide, font.size];
        return { kind: "axis", text, x: box[0], y: box[1], dx: 0, dy: 0, anchor: "middle", box };
      });
  }

  /** The two lines through the origin, where a map has axes. */
  function guides({ origin, size }) {
    if (!origin) return [];
    return [
      { from: { x: 0, y: origin.y }, to: { x: size, y: origin.y } },
      { from: { x: origin.x, y: 0 }, to: { x: origin.x, y: size } },
    ];
  }

  function draw(element, scene) {
    const { shapes } = scene;
    const parts = scene.is3d ? greatCircles(scene) : [];
    for (const { from, to } of guides(scene)) parts.push(line("map-guide", from, to));
    for (const link of scene.links) parts.push(line(classesOf("map-link", link), link.from, link.to));
    for (const { from, to, angle, scale } of scene.arrows) {
      const transform = `translate(${to.x} ${to.y}) rotate(${angle}) scale(${scale})`;
      parts.push(line("map-arrow", from, to), svg("path", { class: "map-arrow-head", d: "M1 0L-8 4V-4Z", transform }));
    }
    for (const { x, y, leader, kind } of scene.labels) {
      if (leader) parts.push(line(classesOf("map-leader", { kind }), { x, y }, { x: x + leader[0], y: y + leader[1] }));
    }
    for (const mark of [...scene.marks].reverse()) {
      const transform = `translate(${mark.x.toFixed(1)} ${mark.y.toFixed(1)}) scale(${mark.scale ?? 1})`;
      const halo = mark.spot ? svg("circle", { class: classesOf("map-halo", mark), r: 13 }) : [];
      parts.push(
        svg("g", { transform }, halo, svg("path", { class: classesOf("map-mark", mark), d: shapes[mark.kind] })),
      );
    }
    for (const label of scene.labels) {
      const place = { x: label.x + label.dx, y: label.y + label.dy, "text-anchor": label.anchor };
      parts.push(svg("text", { class: classesOf("map-label", label), ...place }, label.text));
    }
    element.replaceChildren(...parts);
  }

  map.overlay = { draw, arrowBetween, axisTitles, guides };
})((Flatwords.map ??= {}));
