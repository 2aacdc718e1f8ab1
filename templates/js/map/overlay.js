/*
 * Draws what lies over the dots: lines, marks and labels. They are few, so they are plain SVG, styled by the
 * same rules as the still picture, and choosing a word never has to redraw thousands of dots.
 */
(function (map) {
  const { svg } = Flatwords;

  const classesOf = (base, { kind, spot }) => [base, kind && `is-${kind}`, spot && "is-spot"].filter(Boolean).join(" ");
  const at = ({ x, y }) => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

  function name({ key, lines, fontSize, colour, isLead, isChosen, isApart }) {
    const classes = ["map-name", isLead && "is-lead", isChosen && "is-open", isApart && "is-apart"].filter(Boolean);
    const attributes = { class: classes.join(" "), "data-topic": key, "font-size": fontSize, "text-anchor": "middle" };
    const group = svg(
      "g",
      attributes,
      lines.map(({ text, x, y }) => svg("text", { x, y }, text)),
    );
    if (colour) group.style.setProperty("--topic", colour);
    return group;
  }

  function draw(element, { lines, arrows, marks, labels, names, pins, radius, font, size }, shapes) {
    // With a viewBox it scales with the stage when the page is printed, where no script gets to redraw it.
    element.setAttribute("viewBox", `0 0 ${size} ${size}`);
    element.setAttribute("font-size", font.size);
    element.replaceChildren(
      ...pins.map(({ x, y }) => svg("circle", { class: "map-pin", cx: x, cy: y, r: radius })),
      ...names.map(name),
      ...lines.map(({ role, from, to, ...line }) =>
        svg("line", { class: classesOf(`map-${role}`, line), x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
      ),
      ...arrows.map(({ to, angle }) =>
        svg("path", { class: "map-arrow-head", d: shapes.arrow, transform: `${at(to)} rotate(${angle})` }),
      ),
      ...[...marks].reverse().map((mark) => {
        const halo = mark.spot ? svg("circle", { class: classesOf("map-halo", mark), r: 13 }) : [];
        const shape = svg("path", { class: classesOf("map-mark", mark), d: shapes[mark.kind] });
        return svg("g", { transform: at(mark) }, halo, shape);
      }),
      ...labels.map(({ x, y, dx, dy, anchor, text, ...label }) =>
        svg("text", { class: classesOf("map-label", label), x: x + dx, y: y + dy, "text-anchor": anchor }, text),
      ),
    );
  }

  map.overlay = { draw };
})((Flatwords.map ??= {}));
