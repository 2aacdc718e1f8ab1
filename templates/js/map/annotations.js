/* The geometry of arrows, axes and guides, in pixels. scene.js gathers them. */
(function (map) {
  // As in figures/map/still.py: an arrow under the first length is drawn dashed at the second.
  const SHORT_ARROW = 30;
  const LENGTHENED_ARROW = 46;
  const ARROW_GAP = 6;
  const ARROW_BOX = 5;
  const CIRCLE_SEGMENTS = 48;

  /** An arrow between two distinct points, with the `angle` of its head and the `boxes` that labels keep out of. */
  function arrow(from, head) {
    const length = Math.hypot(head.x - from.x, head.y - from.y);
    const along = (pixels) => ({
      x: from.x + ((head.x - from.x) * pixels) / length,
      y: from.y + ((head.y - from.y) * pixels) / length,
    });
    const isShort = length < SHORT_ARROW;
    return {
      role: "arrow",
      kind: isShort ? "lengthened" : null,
      from,
      to: along(isShort ? LENGTHENED_ARROW : length - ARROW_GAP),
      angle: (Math.atan2(head.y - from.y, head.x - from.x) * 180) / Math.PI,
      boxes: (isShort ? [11, 21, 31, 41] : [11, length - 11])
        .map(along)
        .map(({ x, y }) => [x, y, ARROW_BOX, ARROW_BOX]),
    };
  }

  /** Two great circles around a 3-D map, as line segments. They show how it is rotated. */
  function greatCircles({ camera, size }) {
    const { rotate, toPixels } = map.geometry;
    const circles = [(cos, sin) => [cos, 0.3 * sin, 0.954 * sin], (cos, sin) => [0.3 * sin, cos, 0.954 * sin]];
    return circles.flatMap((circle) => {
      const corner = (step) => {
        const angle = (2 * Math.PI * step) / CIRCLE_SEGMENTS;
        const [x, y] = toPixels(rotate(circle(Math.cos(angle), Math.sin(angle)), camera), camera, size);
        return { x, y };
      };
      return Array.from({ length: CIRCLE_SEGMENTS }, (_, step) => ({
        role: "guide",
        from: corner(step),
        to: corner(step + 1),
      }));
    });
  }

  /** The two lines through the origin. */
  const axisLines = ({ x, y }, size) => [
    { role: "guide", from: { x: 0, y }, to: { x: size, y } },
    { role: "guide", from: { x, y: 0 }, to: { x, y: size } },
  ];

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

  map.annotations = { arrow, greatCircles, axisLines, axisTitles };
})((Flatwords.map ??= {}));
