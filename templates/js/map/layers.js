/* The two layers of a live map, dots and overlay, which replace the still picture. */
(function (map) {
  class Layers {
    /** The slots that labels had when the map was last at rest, by row. */
    #hints = new Map();

    constructor(stage, config) {
      Object.assign(this, { stage, config });
      this.element = Flatwords.element("div", { class: "map-layers" });
      stage.prepend(this.element);
      this.dots = new map.dots.Dots(this.element);
      this.overlay = this.element.appendChild(Flatwords.svg("svg", { class: "map-overlay", "aria-hidden": "true" }));
      this.measure();
      for (const label of stage.querySelectorAll("[data-slot]")) {
        if (label.getClientRects().length) this.#hints.set(Number(label.dataset.row), Number(label.dataset.slot));
      }
    }

    get #still() {
      return this.stage.querySelector(".map-still");
    }

    measure() {
      const { tiers } = this.config;
      this.size = this.stage.clientWidth;
      const tier = tiers.find(({ widest }) => this.size < widest) ?? tiers[tiers.length - 1];
      this.font = { size: tier.font, family: getComputedStyle(this.overlay).fontFamily };
      this.dotScale = tier.dot_scale;
    }

    /**
     * Labels keep their places while things move, and as the still picture gives way. Otherwise the most
     * important come first, so that a view looks the same however the reader came to it.
     */
    hints(moving) {
      return moving || this.#still ? this.#hints : new Map();
    }

    /** Follow a change of points. `sources` holds each new row's old row. */
    renumber(sources) {
      const hints = this.#hints;
      this.#hints = new Map(sources.flatMap((old, now) => (hints.has(old) ? [[now, hints.get(old)]] : [])));
    }

    draw(scene) {
      const { classList } = this.stage;
      this.element.hidden = false;
      this.element.style.transform = "";
      classList.toggle("has-marks", scene.marks.length > 0);
      classList.toggle(
        "has-spot",
        scene.marks.some(({ spot }) => spot),
      );
      classList.toggle("is-3d", scene.is3d);
      classList.toggle("is-movable", scene.is3d || scene.camera.zoom > 1);
      this.stage.dataset.tip = scene.is3d ? Flatwords.message("map.drag_to_turn") : "";
      this.dots.draw(scene);
      map.overlay.draw(this.overlay, scene, this.config.shapes);
      if (scene.moving) return;
      this.#hints = new Map(scene.labels.filter(({ row }) => row >= 0).map(({ row, slot }) => [row, slot]));
      this.#still?.remove();
    }

    /** Shift and scale what was drawn for one camera, to stand in for another. */
    slide(drawn, camera) {
      const scale = map.geometry.pixelsPerUnit(camera, this.size);
      const shift = `${(drawn.x - camera.x) * scale}px, ${(camera.y - drawn.y) * scale}px`;
      this.element.style.transform = `translate(${shift}) scale(${camera.zoom / drawn.zoom})`;
    }

    clear() {
      this.element.hidden = true;
      this.#still?.remove();
    }
  }

  map.Layers = Layers;
})((Flatwords.map ??= {}));
