/* Topics' names on the stage, which give way to finer ones on zooming in. figures/map/topic_labels.py has the rule too. */
(function (map) {
  const LINE_HEIGHT = 1.12;
  const MARGIN = 5;
  const AREA_PER_NAME = 9000;
  const LEAD_FONT = 3;

  /** The chosen topic and its parts; then the coarsest level that has several topics in view; then the next. */
  function candidates({ points, topic }, zoom) {
    const { topics } = map;
    const first = points.topics.findIndex((level) => level.length > zoom ** 2);
    const lead = first < 0 ? points.topics.length - 1 : first;
    const chosen = topics.find(points, topic);
    const own = chosen ? [chosen, ...topics.children(points, chosen)] : [];
    const others = [lead, lead + 1].flatMap((level) => topics.ofLevel(points, level));
    const isApart = (one) => chosen && topics.lineage(points, one)[chosen.level]?.key !== chosen.key;
    return [...own, ...others.filter(({ key }) => !own.some((one) => one.key === key))].map((one) => ({
      ...one,
      isLead: one === chosen || (one.level === lead && (!chosen || isApart(one))),
      isChosen: one === chosen,
      isApart: isApart(one),
    }));
  }

  /** Returns the names that fit, and takes their room in `grid`. `pointNear` gives the pixel of saved coordinates. */
  function place(shown, { camera, size, font }, grid, pointNear) {
    const { clamp } = map.geometry;
    const names = [];
    for (const topic of candidates(shown, camera.zoom)) {
      if (names.length * AREA_PER_NAME >= size * size) break;
      const point = pointNear(shown.layout.placements[topic.level][topic.index].at);
      if (Math.min(point.x, point.y) < 0 || Math.max(point.x, point.y) > size) continue;
      const fontSize = font.size + (topic.isLead ? (shown.labels === "few" ? 0 : LEAD_FONT) : -1);
      const style = `${topic.isLead ? "bold " : ""}${fontSize}px ${font.family}`;
      const wide = Math.ceil(Math.max(0, ...topic.lines.map((line) => map.labels.measure(line, style))) / 2 + MARGIN);
      const high = Math.ceil((topic.lines.length * fontSize * LINE_HEIGHT) / 2 + MARGIN);
      const box = [clamp(point.x, wide, size - wide), clamp(point.y, high, size - high), wide, high];
      if (!grid.isFree(box)) continue;
      grid.take(box);
      const top = box[1] - ((topic.lines.length - 1) * fontSize * LINE_HEIGHT) / 2;
      const lines = topic.lines.map((text, line) => ({ text, x: box[0], y: top + line * fontSize * LINE_HEIGHT }));
      names.push({ ...topic, colour: shown.colour === "topic" ? topic.colour : null, lines, fontSize, box });
    }
    return names;
  }

  /** The name under a pixel, or undefined. */
  const under = (names, [x, y]) =>
    names.find(({ box }) => Math.abs(x - box[0]) < box[2] - MARGIN / 2 && Math.abs(y - box[1]) < box[3]);

  map.topicLabels = { place, under };
})((Flatwords.map ??= {}));
