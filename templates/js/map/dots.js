/*
 * The dots of a map. At rest they are a Vega-Lite chart. While they move, until Vega has arrived, and on maps
 * too large for it, the same dots are drawn straight onto a canvas, which is many times quicker.
 */
(function (map) {
  const OPACITY = 0.88;
  /** Beyond this many dots in sight, a moving picture shows an even sample, and a resting one sets pixels itself. */
  const MOST_SHAPES = 3000;
  /** Pixels that are set directly have no soft edges, so there are this many to each of the page's. */
  const SUPERSAMPLING = 2;
  const WASH_CELLS = 72;

  /** Nearer dots of a 3-D map are larger. */
  const depthScale = (depth) => 1 + 0.35 * depth;

  /** A row's radius, as a share of the scene's. */
  const relativeRadius = ({ xyz, colouring, focusScale }, row) =>
    depthScale(xyz[row * 3 + 2]) * (colouring.ofRow[row] ? focusScale : 1);

  /** Some rows as they are to be drawn: the faint ones, then those with no category, then the rest. */
  function drawingOrder({ ofRow }, rows) {
    const order = new Uint32Array(rows.length);
    let next = 0;
    for (const layer of [0, 1, 2]) {
      for (let at = 0; at < rows.length; at++) if (Math.min(ofRow[rows[at]], 2) === layer) order[next++] = rows[at];
    }
    return order;
  }

  /** Every so many of some rows, so that there are at most `most`. */
  function thinned(rows, most) {
    const stride = Math.ceil(rows.length / most);
    return stride > 1
      ? Uint32Array.from({ length: Math.ceil(rows.length / stride) }, (_, at) => rows[at * stride])
      : rows;
  }

  /** The rows of the chart in figures/map/spec.py. */
  function chartRows(scene, fills) {
    const { xyz, colouring } = scene;
    return Array.from(drawingOrder(colouring, [...colouring.ofRow.keys()]), (row) => ({
      x: xyz[row * 3],
      y: xyz[row * 3 + 1],
      relativeArea: relativeRadius(scene, row) ** 2,
      fill: fills[colouring.ofRow[row]],
    }));
  }

  function drawShapes(context, scene, fills) {
    const { pixels, colouring, size, radius, inSight } = scene;
    const scale = context.canvas.width / size;
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.clearRect(0, 0, size, size);
    context.globalAlpha = OPACITY;
    const square = scene.moving && (radius < 1.5 || inSight.length > MOST_SHAPES);
    let fill;
    for (const row of drawingOrder(colouring, thinned(inSight, MOST_SHAPES))) {
      const [x, y, reach] = [pixels[row * 3], pixels[row * 3 + 1], radius * relativeRadius(scene, row)];
      if (fill !== fills[colouring.ofRow[row]]) context.fillStyle = fill = fills[colouring.ofRow[row]];
      if (square) {
        context.fillRect(x - reach * 0.9, y - reach * 0.9, reach * 1.8, reach * 1.8);
      } else {
        context.beginPath();
        context.arc(x, y, reach, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /** The offsets of the pixels of a disc, in a picture of some width. */
  function disc(radius, width) {
    const offsets = [];
    const reach = Math.floor(radius);
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        if (Math.hypot(across, down) <= radius) offsets.push(down * width + across);
      }
    }
    return Int32Array.from(offsets);
  }

  /** Stamp dots into a square picture's pixels, which takes a fiftieth of the time of drawing each as a shape. */
  function stamp(picture, { pixels, size }, rows, radius, colourOf) {
    const width = Math.sqrt(picture.length);
    const scale = width / size;
    const [offsets, edge] = [disc(radius * scale, width), Math.floor(radius * scale)];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const x = Math.floor(pixels[row * 3] * scale);
      const y = Math.floor(pixels[row * 3 + 1] * scale);
      // A disc across a side would come round on the other.
      if (x < edge || x >= width - edge || y < edge || y >= width - edge) continue;
      const colour = colourOf(row);
      for (let at = 0; at < offsets.length; at++) picture[y * width + x + offsets[at]] = colour;
    }
    return picture;
  }

  /** Colours as the pixels of a canvas hold them. */
  function packedColours(fills) {
    const bytes = fills.flatMap((hex) => [...hex.match(/\w\w/g).map((part) => parseInt(part, 16)), 255 * OPACITY]);
    return new Uint32Array(Uint8Array.from(bytes).buffer);
  }

  const differ = (inputs, before) => inputs.some((input, at) => input !== before?.[at]);

  /** A coarse picture of the dots in focus, which the style sheet blurs into a tint for each region. */
  function drawWash(context, { pixels, colouring, inFocus, size }) {
    const scale = WASH_CELLS / size;
    context.clearRect(0, 0, WASH_CELLS, WASH_CELLS);
    context.globalAlpha = 0.6;
    for (const row of thinned(inFocus, MOST_SHAPES / 2)) {
      context.fillStyle = colouring.key[colouring.ofRow[row]].colour;
      context.fillRect(pixels[row * 3] * scale - 1, pixels[row * 3 + 1] * scale - 1, 2, 2);
    }
  }

  function chartSignals({ camera: { x, y, zoom }, radius, size }) {
    const half = map.geometry.HALF_EXTENT / zoom;
    const domains = { xDomain: [x - half, x + half], yDomain: [y - half, y + half] };
    return { ...domains, area: (2 * radius) ** 2, width: size, height: size };
  }

  /** The key's colours in the theme now in force. A style sheet cannot reach into a canvas. */
  const fillsOf = ({ colouring }) => colouring.key.map(({ colour }) => Flatwords.colour(colour));

  class Dots {
    constructor(parent) {
      const { element } = Flatwords;
      this.canvas = element("canvas", { class: "map-canvas" });
      this.wash = element("canvas", { class: "map-wash", width: WASH_CELLS, height: WASH_CELLS });
      this.holder = element("div", { class: "map-chart" });
      this.element = parent.appendChild(
        element("div", { class: "map-dots", "aria-hidden": "true" }, this.wash, this.canvas, this.holder),
      );
    }

    /** From now on, Vega draws the dots whenever they are at rest. */
    async start(embed, spec) {
      this.chart = (await embed(this.holder, spec, { renderer: "canvas" })).view;
      if (this.scene && !this.scene.moving) await this.#drawChart(this.scene);
    }

    draw(scene) {
      this.scene = scene;
      this.element.style.opacity = scene.opacity;
      this.wash.hidden = !scene.washed || scene.moving;
      if (!this.wash.hidden && scene.inFocus !== this.washed) drawWash(this.wash.getContext("2d"), scene);
      if (!this.wash.hidden) this.washed = scene.inFocus;
      if (this.chart && !scene.moving) this.#drawChart(scene);
      else this.#drawCanvas(scene);
    }

    async #drawChart(scene) {
      const { chart, charted = {} } = this;
      const { xyz, colouring, focusScale } = scene;
      const [values, fills] = [chartSignals(scene), fillsOf(scene)];
      const settings = JSON.stringify(values);
      const inputs = [xyz, colouring, focusScale, fills[0]];
      const rowsChanged = differ(inputs, charted.inputs);
      this.charted = { inputs, settings };
      if (rowsChanged || settings !== charted.settings) {
        // Queued behind any run that is under way: Vega must not be changed in the middle of one.
        this.running = chart.runAsync(undefined, () => {
          for (const [name, value] of Object.entries(values)) {
            if (String(chart.signal(name)) !== String(value)) chart.signal(name, value);
          }
          if (rowsChanged) chart.data("dots", chartRows(scene, fills));
        });
      }
      await this.running;
      if (this.scene === scene) this.element.dataset.drawnBy = "vega";
    }

    #drawPixels(scene, colours, width) {
      const { pixels, radius, focusScale, inSight, inFocus, colouring } = scene;
      // Every dot in faint lies under those in focus, and stays the same from one search to the next.
      const inputs = [pixels, radius, colours[0]];
      if (colouring.narrowed && differ(inputs, this.faint?.inputs))
        this.faint = { inputs, picture: stamp(new Uint32Array(width ** 2), scene, inSight, radius, () => colours[0]) };
      const picture = colouring.narrowed ? this.faint.picture.slice() : new Uint32Array(width ** 2);
      const { ofRow } = colouring;
      stamp(picture, scene, drawingOrder(colouring, inFocus), radius * focusScale, (row) => colours[ofRow[row]]);
      this.canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(picture.buffer), width), 0, 0);
    }

    #drawCanvas(scene) {
      const { canvas } = this;
      const fills = fillsOf(scene);
      // Choosing a row changes none of these, and must not cost a million dots.
      const inputs = [scene.inFocus, scene.radius, scene.focusScale, fills[0]];
      if (differ(inputs, this.painted)) {
        const stamped = !scene.moving && scene.inSight.length > MOST_SHAPES;
        const backing = Math.round(scene.size * (stamped ? SUPERSAMPLING : devicePixelRatio));
        if (canvas.width !== backing || canvas.height !== backing) canvas.width = canvas.height = backing;
        if (stamped) this.#drawPixels(scene, packedColours(fills), backing);
        else drawShapes(canvas.getContext("2d"), scene, fills);
        this.painted = inputs;
      }
      this.element.dataset.drawnBy = "canvas";
    }
  }

  map.dots = { Dots, OPACITY, relativeRadius, drawingOrder, thinned };
})((Flatwords.map ??= {}));
