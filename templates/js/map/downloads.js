/*
 * A map as it stands, to take away.
 *
 *   figure.offer(Flatwords.map.downloads(figure, () => [{ view, title, subtitle, facets }], columns));
 */
(function (map) {
  const DASHES = { lost: [5, 3], false: [1.5, 2.5] };
  const ALIGNS = { start: "left", middle: "center", end: "right" };
  const MOST_IN_LEGEND = 16;
  const LONE_SIZE = 600;
  const PANEL_SIZE = 400;
  const light = (colour) => colour;
  const rounded = (value) => Number(value.toFixed(5));

  /** The rows and parameters that fill in the chart of figures/map/spec.py. Downloads are always light. */
  function contents(view, size) {
    const scene = view.sceneAt(size);
    const { points } = view.shown;
    const { marks: colours } = view.config.colours;
    const at = ({ x, y }, suffix = "") => {
      const [across, up] = map.geometry.fromPixel([x, y], scene.camera, size).map(rounded);
      return { [`x${suffix}`]: across, [`y${suffix}`]: up };
    };
    const onStage = ({ x, y }) => Math.min(x, y) >= 0 && Math.max(x, y) <= size;
    const line = ({ from, to, kind }) => ({
      ...at(from),
      ...at(to, 2),
      colour: colours[kind] ?? colours.picked,
      dash: DASHES[kind] ?? [],
    });
    // Vega scales a shape by half the root of its size.
    const sized = ({ scale = 1 }) => ({ size: rounded(4 * scale ** 2) });
    const leaders = scene.labels
      .filter(({ leader }) => leader)
      .map(({ x, y, leader }) => ({ from: { x, y }, to: { x: x + leader[0], y: y + leader[1] } }));
    const guides = map.overlay.guides(scene).map((ends) => ({ ...line(ends), colour: view.config.colours.faint }));
    const data = {
      dots: map.dots
        .table(scene)
        .filter(({ row }) => onStage({ x: scene.pixels[row * 3], y: scene.pixels[row * 3 + 1] }))
        .map(({ row, x, y, bulk, key }) => ({
          word: points.words[row],
          x: rounded(x),
          y: rounded(y),
          key,
          bulk: rounded(bulk),
        })),
      lines: [...guides, ...[...scene.links, ...scene.arrows, ...leaders].map(line)],
      heads: scene.arrows
        .filter(({ to }) => onStage(to))
        .map((arrow) => ({ ...at(arrow.to), ...sized(arrow), angle: arrow.angle })),
      marks: scene.marks
        .filter(onStage)
        .reverse()
        .map((mark) => ({ ...at(mark), ...sized(mark), kind: mark.kind })),
      labels: scene.labels.map(({ text, dx, dy, anchor, bold, kind, ...place }) => ({
        ...at(place),
        text,
        dx,
        dy,
        align: ALIGNS[anchor],
        font: scene.font.size,
        weight: bold ? "bold" : "normal",
        colour: colours[kind] ?? (scene.marks.length ? view.config.colours.muted : colours.chosen),
      })),
    };
    const keys = scene.colouring.key.slice(2).map(({ name }) => name);
    const signals = {
      ...map.dots.parameters(scene, light),
      dimming: scene.opacity,
      legendKeys: keys.length <= MOST_IN_LEGEND ? keys : [],
      legendFates: view.neighbours.length ? ["kept", "lost", "false"] : [],
    };
    return { data, signals };
  }

  /** One panel as a Vega-Lite spec that stands alone. Parameters belong to a whole chart, so panels get plain values. */
  function filledSpec(spec, panel, size) {
    const { data, signals } = contents(panel.view, size);
    const { opacity } = spec.layer[0].mark;
    const layers = JSON.parse(JSON.stringify(spec.layer), (_, part) =>
      Object.hasOwn(signals, part?.expr ?? "") ? signals[part.expr] : part,
    );
    Object.assign(layers[0].mark, {
      size: { expr: `${signals.area} * datum.bulk` },
      opacity: { expr: opacity.expr.replace("dimming", signals.dimming) },
    });
    layers[0].encoding.fill.scale.range = signals.colours;
    // Vega gives a chart with an empty legend an infinite size.
    for (const channel of layers.flatMap(({ encoding }) => Object.values(encoding))) {
      if (channel.legend?.values.length === 0) channel.legend = null;
    }
    const layer = layers.map((one) => ({ ...one, data: { values: data[one.data.name] } }));
    return { title: titleOf(panel), width: size, height: size, resolve: spec.resolve, layer };
  }

  const titleOf = ({ title, subtitle }) => ({ text: title, subtitle: subtitle ?? "" });

  async function picture(figure, chart, panel, size) {
    const { data, signals } = contents(panel.view, size);
    const legends = chart.legends.filter(({ values }) => signals[values.signal].length);
    const titled = { ...chart, legends, title: { ...titleOf(panel), anchor: "start", frame: "group", offset: 8 } };
    const embed = await figure.vega();
    const { view } = await embed(Flatwords.element("div"), titled, {
      data,
      signals: { ...signals, width: size, height: size },
    });
    const text = await view.toSVG();
    view.finalize();
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  }

  function downloads(figure, allPanels, columns = 1) {
    const panels = () => allPanels().filter(({ view }) => view.scene);
    const size = columns > 1 ? PANEL_SIZE : LONE_SIZE;
    const charts = () => figure.load(allPanels()[0].view.config.downloadsFile);
    return {
      async svg() {
        const { chart } = await charts();
        const pictures = await Promise.all(panels().map((panel) => picture(figure, chart, panel, size)));
        const [wide, high] = ["width", "height"].map((side) =>
          Math.max(0, ...pictures.map((one) => Number(one.getAttribute(side)))),
        );
        pictures.forEach((one, index) => {
          one.setAttribute("x", (index % columns) * wide);
          one.setAttribute("y", Math.floor(index / columns) * high);
        });
        const [width, height] = [
          Math.min(columns, pictures.length) * wide,
          Math.ceil(pictures.length / columns) * high,
        ];
        const paper = Flatwords.svg("rect", { width, height, fill: allPanels()[0].view.config.colours.paper });
        const sheet = Flatwords.svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, paper, pictures);
        return new XMLSerializer().serializeToString(sheet);
      },
      async spec() {
        const { spec } = await charts();
        const concat = panels().map((panel) => filledSpec(spec, panel, size));
        const scale = { x: "independent", y: "independent", fill: "independent", shape: "independent" };
        const whole = concat.length === 1 ? concat[0] : { columns, concat, resolve: { scale } };
        return {
          $schema: spec.$schema,
          config: { ...spec.config, background: allPanels()[0].view.config.colours.paper },
          ...whole,
        };
      },
      rows: () =>
        panels()
          .filter(
            (panel, index, all) => all.findIndex(({ view }) => view.shown.layout === panel.view.shown.layout) === index,
          )
          .flatMap(({ view, facets }) => {
            const { points, layout } = view.shown;
            return view.rowsInFocus().map((row) => ({
              ...facets,
              word: points.words[row],
              ...(points.labels && { label: points.labels[row] }),
              ...(points.groups && { group: points.groups[row] }),
              ...Object.fromEntries(layout.coords[row].map((value, axis) => ["xyz"[axis], value])),
              ...(layout.kept && { kept: layout.kept[row] }),
            }));
          }),
    };
  }

  map.downloads = downloads;
})((Flatwords.map ??= {}));
