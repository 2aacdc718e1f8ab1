/* Drawing a box on a view to isolate a region. A box is [left, bottom, right, top], in the units of geometry.js. */
(function (map) {
  class BoxSelect {
    /** Whether the next drag draws a box. */
    armed = false;

    constructor(view) {
      this.view = view;
      view.stage.dataset.boxTip = Flatwords.message("map.drag_a_box");
      this.frame = view.stage.appendChild(Flatwords.element("div", { class: "map-box", hidden: "" }));
    }

    arm(armed) {
      this.armed = this.view.stage.classList.toggle("is-boxing", armed);
      this.view.onChange?.();
    }

    /** Show the box between two pixels, or given none, hide it. */
    outline(one, other) {
      this.frame.hidden = !one;
      if (!one) return;
      const [left, top] = [0, 1].map((axis) => `${Math.min(one[axis], other[axis])}px`);
      const [width, height] = [0, 1].map((axis) => `${Math.abs(one[axis] - other[axis])}px`);
      Object.assign(this.frame.style, { left, top, width, height });
    }

    /** Zoom to the box between two pixels (by default, all that is in sight) and report it, unless it is empty. */
    isolate(one = [0, 0], other = [this.view.size, this.view.size]) {
      const { view } = this;
      const { camera, size } = view;
      const [[x1, y1], [x2, y2]] = [one, other].map((pixel) => map.geometry.fromPixel(pixel, camera, size));
      const box = [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
      // A 3-D map's box keeps the angles at which it was drawn, so that it holds the same words as the map turns.
      if (view.scene.is3d) box.push(camera.yaw, camera.pitch);
      this.arm(false);
      const inside = this.holds(box);
      if (!view.colouring.ofRow.some((_, row) => inside(row))) return;
      view.flyTo(map.geometry.framing(camera, box));
      view.on.box?.(box);
    }

    /** Returns a test of whether a row is in a box. */
    holds([left, bottom, right, top, yaw = 0, pitch = 0]) {
      const xyz = map.geometry.rotate(this.view.fitted.xyz, { yaw, pitch });
      return (row) =>
        xyz[row * 3] >= left && xyz[row * 3] <= right && xyz[row * 3 + 1] >= bottom && xyz[row * 3 + 1] <= top;
    }
  }

  map.BoxSelect = BoxSelect;
})((Flatwords.map ??= {}));
