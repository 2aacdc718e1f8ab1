/*
 * The dots of a map. At rest they are a Vega-Lite chart. While they move, and until Vega has arrived,
 * the same dots are sketched straight onto a canvas, which is many times quicker.
 */
(function (map) {
  const OPACITY = 0.88;
  /** Beyond this many dots, a moving picture shows an even sample of them, as squares. */
  const MOST_MOVING = 3000;

  /** Nearer dots of a solid map are larger. */
  const depthScale = (depth) => 1 + 0.35 * depth;

  /** Rows in the order of drawing, grouped by their place in the key. */
  function batches({ key, ofRow }) {
    const rows = key.map(() => []);
    ofRow.forEach((entry, row) => rows[entry].push(row));
    return rows;
  }

  /** The chart's rows. */
  function table({ xyz, colouring }) {
    return batches(colouring).flatMap((rows, entry) =>
      rows.map((row) => ({
        row,
        x: xyz[row * 3],
        y: xyz[row * 3 + 1],
        bulk: depthScale(xyz[row * 3 + 2]) ** 2,
        key: colouring.key[entry].name,
      })),
    );
  }

  /** The values of the chart's parameters. */
  function parameters({ camera, colouring, radius }, colourOf = Flatwords.colour) {
    const half = map.geometry.HALF_EXTENT / camera.zoom;
    return {
      across: [camera.x - half, camera.x + half],
      up: [camera.y - half, camera.y + half],
      keys: colouring.key.map(({ name }) => name),
      colours: colouring.key.map(({ colour }) => colourOf(colour)),
      area: (2 * radius) ** 2,
    };
  }

  class Dots {
    constructor(parent) {
      const { element } = Flatwords;
      this.canvas = element("canvas", { class: "map-canvas" });
      this.holder = element("div", { class: "map-chart" });
      this.element = parent.appendChild(
        element("div", { class: "map-dots", "aria-hidden": "true" }, this.canvas, this.holder),
      );
    }

    /** Hand over to Vega. */
    async start(embed, spec) {
      this.chart = (await embed(this.holder, spec, { renderer: "canvas" })).view;
      if (this.scene && !this.scene.moving) await this.#chart(this.scene);
    }

    draw(scene) {
      this.scene = scene;
      this.element.style.opacity = scene.opacity;
      if (this.chart && !scene.moving) this.#chart(scene);
      else this.#drawCanvas(scene);
    }

    async #chart(scene) {
      const { chart, charted = {} } = this;
      const values = { ...parameters(scene), width: scene.size, height: scene.size };
      const settings = JSON.stringify(values);
      const rowsChanged = scene.xyz !== charted.xyz || scene.colouring !== charted.colouring;
      this.charted = { xyz: scene.xyz, colouring: scene.colouring, settings };
      if (rowsChanged || settings !== charted.settings) {
        // Queued behind any run that is under way: Vega must not be changed in the middle of one.
        this.running = chart.runAsync(undefined, () => {
          for (const [name, value] of Object.entries(values)) {
            if (String(chart.signal(name)) !== String(value)) chart.signal(name, value);
          }
          if (rowsChanged) chart.data("dots", table(scene));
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
      (colouring.batches ??= batches(colouring)).forEach((rows, entry) => {
        if (!rows.length) return;
        context.fillStyle = Flatwords.colour(colouring.key[entry].colour);
        for (let index = 0; index < rows.length; index += stride) {
          const at = rows[index] * 3;
          const x = pixels[at];
          const y = pixels[at + 1];
          const reach = radius * depthScale(pixels[at + 2]);
          if (x < -reach || y < -reach || x > size + reach || y > size + reach) continue;
          if (square) {
            context.fillRect(x - reach * 0.9, y - reach * 0.9, reach * 1.8, reach * 1.8);
          } else {
            context.beginPath();
            context.arc(x, y, reach, 0, 2 * Math.PI);
            context.fill();
          }
        }
      });
      this.element.dataset.drawnBy = "canvas";
    }
  }

  map.dots = { Dots, table, parameters };
})((Flatwords.map ??= {}));
