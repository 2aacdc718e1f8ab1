/*
 * The dots of a map. At rest they are a Vega-Lite chart. While they move, and until Vega has arrived,
 * the same dots are drawn straight onto a canvas, which is many times quicker.
 */
(function (map) {
  const OPACITY = 0.88;
  /** Beyond this many dots, a moving picture shows an even sample of them, as squares. */
  const MOST_MOVING = 3000;

  /** Nearer dots of a 3-D map are larger. */
  const depthScale = (depth) => 1 + 0.35 * depth;

  /** Rows by their index in the colour key, which puts the faint ones beneath the rest. */
  function drawingOrder(colouring) {
    const { ofRow } = colouring;
    return (colouring.order ??= [...ofRow.keys()].sort((one, other) => ofRow[one] - ofRow[other]));
  }

  /** The rows of the chart in figures/map/spec.py. */
  function chartRows({ xyz, colouring }, fills) {
    return drawingOrder(colouring).map((row) => ({
      x: xyz[row * 3],
      y: xyz[row * 3 + 1],
      relativeArea: depthScale(xyz[row * 3 + 2]) ** 2,
      fill: fills[colouring.ofRow[row]],
    }));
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
      this.holder = element("div", { class: "map-chart" });
      this.element = parent.appendChild(
        element("div", { class: "map-dots", "aria-hidden": "true" }, this.canvas, this.holder),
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
      if (this.chart && !scene.moving) this.#drawChart(scene);
      else this.#drawCanvas(scene);
    }

    async #drawChart(scene) {
      const { chart, charted = {} } = this;
      const { xyz, colouring } = scene;
      const [values, fills] = [chartSignals(scene), fillsOf(scene)];
      const settings = JSON.stringify(values);
      const rowsChanged = xyz !== charted.xyz || colouring !== charted.colouring || fills[0] !== charted.fills[0];
      this.charted = { xyz, colouring, fills, settings };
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

    #drawCanvas({ pixels, colouring, size, radius, moving }) {
      const { canvas } = this;
      const backing = Math.round(size * devicePixelRatio);
      if (canvas.width !== backing || canvas.height !== backing) canvas.width = canvas.height = backing;
      const context = canvas.getContext("2d");
      context.setTransform(backing / size, 0, 0, backing / size, 0, 0);
      context.clearRect(0, 0, size, size);
      context.globalAlpha = OPACITY;
      const stride = moving ? Math.ceil(colouring.ofRow.length / MOST_MOVING) : 1;
      const square = radius < 1.5 || stride > 1;
      const [rows, fills] = [drawingOrder(colouring), fillsOf({ colouring })];
      let fill;
      for (let index = 0; index < rows.length; index += stride) {
        const at = rows[index] * 3;
        const x = pixels[at];
        const y = pixels[at + 1];
        const reach = radius * depthScale(pixels[at + 2]);
        if (x < -reach || y < -reach || x > size + reach || y > size + reach) continue;
        if (fill !== fills[colouring.ofRow[rows[index]]])
          context.fillStyle = fill = fills[colouring.ofRow[rows[index]]];
        if (square) {
          context.fillRect(x - reach * 0.9, y - reach * 0.9, reach * 1.8, reach * 1.8);
        } else {
          context.beginPath();
          context.arc(x, y, reach, 0, 2 * Math.PI);
          context.fill();
        }
      }
      this.element.dataset.drawnBy = "canvas";
    }
  }

  map.dots = { Dots, OPACITY, depthScale, drawingOrder };
})((Flatwords.map ??= {}));
