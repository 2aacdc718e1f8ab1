/*
 * One live map. Everything that draws a scatter is built on this.
 *
 *   const view = new Flatwords.map.View(stage, config, { choose(word) {}, box(box) {}, camera(camera) {} });
 *   view.show({ points, layout, word: "king" });
 *
 * `stage` is the .map-stage of the macro `stage` in figures/map-parts.html, and `config` is `Payload().config()` of
 * figures/map/payload.py, whose `files` must be published. Load the scripts "map" and the styles "map.css".
 * The view only reports what the reader does: `choose` (a word, or null), `box` ([left, bottom, right, top], or
 * null) and `camera`. The owner decides, and calls `show`. The camera alone moves of its own accord.
 *
 * show(changes, milliseconds = 0) changes these and leaves the rest. Given time, points glide there, matched by word.
 *   points   {words, labels?, groups?, neighbours?, closeness?, metric?}, as in records.py. Without neighbours,
 *            a chosen word is marked alone.
 *   layout   {coords, kept?}: two or three numbers a row, at any scale. null empties the stage.
 *   turn     a square matrix that turns the layout for display, or null
 *   axes     {x: [low end, high end], y: [low end, high end]}: titles, with lines through the origin; or null
 *   word     the chosen word, or null;   spot: one of its neighbours, to put in the spotlight
 *   colour   "group", "placement" or "none";   labels: false hides them, and "few" keeps them off the dots
 *   group    the one group to show;   box: the one region to show
 *   marks    [{word} or {at: [x, y], text}], each with an optional kind: "picked" (the default) or "chosen"
 *   arrows   [[from word, to word]]
 *   camera   see geometry.js; geometry.HOME shows everything
 *
 * To read: view.neighbours ([{row, fate, closeness}] of the chosen word), view.rowsInFocus(), view.camera, view.shown.
 * To call: view.start(await figure.vega()); view.restyle() when the theme changes; view.zoomBy(), view.reset().
 * map.viewport (viewport.js) finds cameras, such as one on the chosen word.
 * Beside it: map.bindSearch (search.js), map.WordPanel (word-panel.js), map.downloads (downloads.js),
 * map.bindViewState (view-state.js), and map.neighbours.nearestOnMap (neighbours.js) to score a layout made in the page.
 */
(function (map) {
  const { geometry } = map;
  const { same, blendCameras } = geometry;
  const ZOOM_MILLISECONDS = 260;
  const PAUSE_MILLISECONDS = 140;
  /** Up to this many points can be redrawn for every frame of a zoom. */
  const MOST_REDRAWN = 1500;

  const ease = (time) => time * time * (3 - 2 * time);

  class View {
    shown = {
      points: null,
      layout: null,
      turn: null,
      axes: null,
      word: null,
      spot: null,
      colour: "group",
      labels: true,
      group: null,
      box: null,
      marks: [],
      arrows: [],
    };
    camera = geometry.HOME;
    neighbours = [];
    scene = null;
    #memos = new Map();
    #frame = 0;
    #pause = 0;
    #cameraMoved = false;

    constructor(stage, config, on = {}) {
      Object.assign(this, { stage, config, on });
      this.layers = new map.Layers(stage);
      this.boxSelect = new map.BoxSelect(this);
      this.hover = new map.Hover(this);
      this.buttons = stage.querySelector(".map-buttons");
      this.onChange = this.buttons && map.gestures.bindButtons(this.buttons, [this]);
      stage.tabIndex = 0;
      stage.setAttribute("role", "application");
      map.gestures.listen(this);
      new ResizeObserver(() => {
        if (stage.clientWidth === this.size) return;
        this.layers.measure();
        this.#draw();
      }).observe(stage);
    }

    get atHome() {
      return same(this.camera, geometry.HOME) && !this.shown.box;
    }

    get size() {
      return this.layers.size;
    }

    /** x, y, z per row, as the camera sees them. */
    get rotated() {
      const { yaw, pitch } = this.camera;
      return this.#memo("rotated", [this.fitted, yaw, pitch], () => geometry.rotate(this.fitted.xyz, this.camera));
    }

    /** The same view laid out afresh at another size, for downloads. */
    sceneAt(size) {
      const font = { ...this.layers.font, size: 12 };
      const frame = { ...this.scene, xyz: this.rotated, camera: this.camera, moving: false };
      return map.scene.compose(this.shown, { ...frame, size, font, dotScale: 1.1, hints: new Map(), taken: [] });
    }

    start(embed) {
      return this.layers.dots.start(embed, this.config.chart);
    }

    restyle() {
      this.#draw();
    }

    show({ camera = this.camera, ...changes }, milliseconds = 0) {
      const before = { ...this.shown, xyz: this.xyz, camera: this.scene?.camera };
      const { points, layout, turn, word } = Object.assign(this.shown, changes);
      this.hover.at(-1);
      if (!layout) return this.#clear();
      this.camera = geometry.constrain(layout.coords[0].length === 3 ? camera : { ...camera, yaw: 0, pitch: 0 });
      this.fitted = this.#memo("fit", [layout.coords, turn], () => geometry.fit(layout.coords, turn));
      const row = map.scene.rowOf(points, word);
      this.neighbours = this.#memo("neighbours", [points.neighbours, layout.coords, row], () =>
        row === undefined || !points.neighbours ? [] : map.neighbours.compare(points, layout, row),
      );
      const sources =
        before.points &&
        before.points.words !== points.words &&
        points.words.map((name) => map.scene.rowOf(before.points, name));
      if (sources) this.layers.renumber(sources);

      const target = this.fitted.xyz;
      const moved = before.xyz !== target;
      const still = !before.camera || !milliseconds || Flatwords.reducedMotion();
      if (still || (!moved && same(before.camera, this.camera))) return this.#draw();
      const start = sources
        ? target.map((value, at) => before.xyz[sources[Math.floor(at / 3)] * 3 + (at % 3)] ?? value)
        : before.xyz;
      this.#animate(milliseconds, (share) => {
        const between = blendCameras(before.camera, this.camera, share);
        if (!moved && points.words.length > MOST_REDRAWN && !this.scene.is3d)
          return this.layers.slide(this.scene.camera, between);
        this.#paint(moved ? target.map((value, at) => start[at] + (value - start[at]) * share) : target, between, true);
      });
      this.onChange?.();
    }

    /** Follow a gesture. A pan or zoom only slides what is already drawn, which costs the same at any size. */
    moveCamera(camera, { thenCommit = false } = {}) {
      if (!this.scene || same(camera, this.camera)) return;
      this.#stop();
      this.hover.at(-1);
      this.camera = camera;
      this.#cameraMoved = true;
      const drawn = this.scene.camera;
      if (camera.yaw === drawn.yaw && camera.pitch === drawn.pitch) this.layers.slide(drawn, camera);
      else this.#frame = requestAnimationFrame(() => this.#paint(this.fitted.xyz, camera, true));
      if (thenCommit || this.shown.points.words.length <= MOST_REDRAWN) {
        this.#pause = setTimeout(() => this.commitCamera(), PAUSE_MILLISECONDS);
      }
    }

    /** End a gesture: draw properly, and tell the owner. */
    commitCamera() {
      if (!this.#cameraMoved) return;
      this.#cameraMoved = false;
      this.#draw();
      this.on.camera?.(this.camera);
    }

    zoomBy(factor) {
      this.flyTo(map.viewport.zoomed(this, factor));
    }

    reset() {
      this.flyTo(geometry.HOME);
      if (this.shown.box) this.on.box?.(null);
    }

    rowsInFocus() {
      const { ofRow } = this.colouring;
      return [...ofRow.keys()].filter((row) => ofRow[row]);
    }

    choose(row) {
      if (row >= 0) this.on.choose?.(this.shown.points.words[row]);
    }

    /** Glide to a camera, and tell the owner. */
    flyTo(camera) {
      this.show({ camera }, ZOOM_MILLISECONDS);
      this.on.camera?.(this.camera);
    }

    pixelOf(row) {
      return [...geometry.toPixels(this.rotated.subarray(row * 3, row * 3 + 3), this.camera, this.size)];
    }

    /** Work something out again only when what it depends on has changed. */
    #memo(name, inputs, work) {
      const known = this.#memos.get(name);
      if (!known?.inputs.every((input, index) => input === inputs[index]))
        this.#memos.set(name, { inputs, value: work() });
      return this.#memos.get(name).value;
    }

    /** Each row's colour; see colouring.js. It is the same object for as long as it holds. */
    get colouring() {
      if (!this.shown.layout) return null;
      const { points, layout, colour, group, box } = this.shown;
      return this.#memo("colouring", [points.words, points.groups, layout, colour, group, String(box)], () => {
        const inside = box ? this.boxSelect.holds(box) : () => true;
        return map.colouring.assign(
          points,
          layout,
          colour,
          (row) => (!group || points.groups?.[row] === group) && inside(row),
          this.config.colours,
        );
      });
    }

    #stop() {
      cancelAnimationFrame(this.#frame);
      clearTimeout(this.#pause);
    }

    #animate(milliseconds, drawAt) {
      this.#stop();
      const began = performance.now();
      const next = () => {
        const time = (performance.now() - began) / milliseconds;
        if (time >= 1) return this.#draw();
        drawAt(ease(time));
        this.#frame = requestAnimationFrame(next);
      };
      next();
    }

    #clear() {
      this.#stop();
      this.scene = null;
      this.neighbours = [];
      this.layers.clear();
    }

    #draw() {
      this.#stop();
      if (!this.shown.layout || !this.size) return;
      this.#paint(this.fitted.xyz, this.camera, false);
      this.onChange?.();
    }

    /** Move the buttons clear of the points, and return the boxes that labels must keep out of. */
    #placeButtons() {
      if (!this.buttons) return [];
      const { fitted, size, config } = this;
      // A solid map is a ball, which leaves every corner free however it is turned.
      const { name, x, y } = this.#memo("corner", [fitted, size], () =>
        this.shown.layout.coords[0].length === 3
          ? map.viewport.CORNERS[0]
          : map.viewport.emptiestCorner(fitted.xyz, size, config.buttons),
      );
      this.buttons.dataset.corner = name;
      return [[x * size, y * size, ...config.buttons]];
    }

    #paint(xyz, camera, moving) {
      const { size, font, dotScale } = this.layers;
      this.xyz = xyz;
      this.scene = map.scene.compose(this.shown, {
        xyz: moving ? geometry.rotate(xyz, camera) : this.rotated,
        camera,
        size,
        font,
        dotScale,
        neighbours: this.neighbours,
        hints: this.layers.hints(moving),
        moving,
        colouring: this.colouring,
        place: this.fitted.place,
        shapes: this.config.shapes,
        taken: this.#placeButtons(),
      });
      this.layers.draw(this.scene);
    }
  }

  map.View = View;
})((Flatwords.map ??= {}));
