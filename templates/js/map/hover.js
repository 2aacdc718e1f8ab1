/* Pointing at a word, by mouse or by keys. A ring and a name move to it, and nothing is redrawn. */
(function (map) {
  const LONGEST_TIP = 160;
  const ON_DOT = 3;
  /** A label is fetched only for a dot that the pointer rests on, and not for all that it crosses. */
  const DWELL_MILLISECONDS = 60;

  const part = (tag, classes, parent) => parent.appendChild(Flatwords.element(tag, { class: classes }));

  class Hover {
    row = -1;

    constructor(view) {
      this.view = view;
      this.ring = part("div", "map-ring", view.stage);
      this.tip = part("div", "map-tip", view.stage);
      this.name = part("bdi", null, this.tip);
      this.note = part("small", null, this.tip);
      this.liveRegion = part("div", "visually-hidden", view.stage);
      this.liveRegion.setAttribute("aria-live", "polite");
      this.ring.hidden = this.tip.hidden = true;
    }

    /** The row whose dot or label is under a pixel, or else the nearest within some distance, or -1. */
    rowNear([x, y], within = Infinity) {
      const { pixels, inFocus, labels } = this.view.scene;
      let [nearest, least] = [-1, within ** 2];
      // This runs at every move of the mouse, over as many as a million dots.
      for (let at = 0; at < inFocus.length; at++) {
        const dx = pixels[inFocus[at] * 3] - x;
        const dy = pixels[inFocus[at] * 3 + 1] - y;
        if (dx * dx + dy * dy < least) [nearest, least] = [inFocus[at], dx * dx + dy * dy];
      }
      const onDot = Math.hypot(pixels[nearest * 3] - x, pixels[nearest * 3 + 1] - y) < ON_DOT;
      const label = labels.find(({ box }) => Math.abs(x - box[0]) < box[2] && Math.abs(y - box[1]) < box[3]);
      // In a crowd every pixel is on some dot, and a label is all that a reader can aim at.
      return onDot && !this.view.scene.crowded ? nearest : (label?.row ?? nearest);
    }

    /** Point at a row, or at nothing with -1. */
    pointAt(row) {
      if (row === this.row) return;
      this.row = row;
      this.ring.hidden = this.tip.hidden = row < 0;
      if (row >= 0) this.#describe(row);
    }

    #describe(row) {
      const { shown, size } = this.view;
      const { points, layout } = shown;
      const [x, y] = this.view.pixelOf(row);
      const kept = layout.kept && map.captions.rowScore(shown, row);
      this.name.textContent = map.labels.shorten(map.scene.labelOf(points, row), LONGEST_TIP);
      const topic = shown.topics && map.topics.ofRow(points, row).pop()?.name;
      this.note.textContent = [points.groups?.[row], topic, kept].filter(Boolean).join(" · ");
      clearTimeout(this.timer);
      if (points.words[row] === undefined) this.timer = setTimeout(() => this.#fetchName(row), DWELL_MILLISECONDS);
      this.ring.style.transform = `translate(${x}px, ${y}px)`;
      // Shifting the tip by a share of its own width keeps it on the stage without measuring it.
      const vertical = y < size / 3 ? `${y + 14}px` : `calc(${y - 14}px - 100%)`;
      this.tip.style.transform = `translate(calc(${x}px - ${(100 * x) / size}%), ${vertical})`;
    }

    async #fetchName(row) {
      if (row !== this.row) return;
      await this.view.on.names([row]).catch(() => {});
      if (row !== this.row || this.view.shown.points.words[row] === undefined) return;
      this.#describe(row);
      if (this.stepped === row) this.#announce();
    }

    #announce() {
      this.liveRegion.textContent = `${this.name.textContent}. ${this.note.textContent}`;
    }

    /** Point at the next word in a direction, favouring those that lie straight ahead, and say its name. */
    step(across, down) {
      const { view } = this;
      const { points, word } = view.shown;
      const { pixels, colouring } = view.scene;
      const from = this.row >= 0 ? this.row : map.scene.rowOf(points, word);
      const cost = (dx, dy, row) => {
        const ahead = dx * across + dy * down;
        return ahead > 0 && colouring.ofRow[row] && row !== from
          ? ahead + 2 * Math.abs(dx * down - dy * across)
          : Infinity;
      };
      const fromMiddle = (dx, dy, row) => (colouring.ofRow[row] ? dx * dx + dy * dy : Infinity);
      const next =
        from === undefined
          ? map.geometry.lowestCost(pixels, [view.size / 2, view.size / 2], Infinity, fromMiddle)
          : map.geometry.lowestCost(pixels, view.pixelOf(from), Infinity, cost);
      if (next < 0) return;
      view.moveCamera(map.viewport.revealingRow(view, next));
      view.commitCamera();
      this.pointAt((this.stepped = next));
      this.#announce();
    }
  }

  map.Hover = Hover;
})((Flatwords.map ??= {}));
