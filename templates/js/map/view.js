/*
 * One live scatter. It reports what the reader does; its owner decides what follows, and calls `show`.
 *
 *   const view = new Flatwords.map.View(stage, config, { choose(word) {}, box(box) {}, camera(camera) {} });
 *   view.show({ points, layout, word: "king" });
 *
 * `stage` comes from the macro `stage` in figures/map-parts.html, and `config` from figures/map/payload.py.
 * Only the camera moves without the owner's say. Points from store.js need three more handlers: `topic(key)`,
 * `names(rows)`, which loads their names, and `unnamed(row)`, which chooses a row whose name has yet to load.
 * `drawn()` is called whenever the view comes to rest.
 *
 * show(changes, milliseconds = 0) changes these and leaves the rest. Given time, points glide there, matched by word.
 *   points    {words, labels?, groups?, neighbours?, closeness?, metric?}, as in records.py
 *   layout    {coords, kept?, nearest?, ties?, false_closeness?}, likewise, at any scale. null empties the stage.
 *             Without `neighbours` and `nearest`, a chosen word is marked alone.
 *   rotation  an orthogonal matrix that is applied to the layout for display, or null
 *   axes      {x: [low end, high end], y: [low end, high end]}: titles, with lines through the origin; or null
 *   word      the chosen word, or null;   spot: one of its neighbours, to emphasise
 *   topics    whether to write topics' names;   topic: the key of the one topic to show
 *   matches   1 for each row that a search found, or null;   filter: see filters.js
 *   colour    "topic", "group", "placement", "none" or "by:HEADING"
 *   labels    false hides them, and "few" keeps them off the dots
 *   group     the one group to show;   box: the one region to show, as [left, bottom, right, top]
 *   marks     [{word} or {at: [x, y], text}], each with an optional kind: "picked" (the default) or "chosen"
 *   arrows    [[from word, to word]]
 *   camera    see geometry.js; viewport.js finds useful ones
 */
(function (map) {
  const { geometry } = map;
  const { same, blendCameras } = geometry;
  const ZOOM_MILLISECONDS = 260;
  const PAUSE_MILLISECONDS = 140;
  /** Up to this many points can be redrawn for every frame of a zoom. */
  const MOST_REDRAWN = 1500;
  /** Up to this many glide from one layout to the next. */
  const MOST_GLIDING = 30_000;

  const ease = (time) => time * time * (3 - 2 * time);

  class View {
    shown = {
      points: null,
      layout: null,
      rotation: null,
      axes: null,
      word: null,
      spot: null,
      colour: "group",
      labels: true,
      group: null,
      box: null,
      topics: false,
      topic: null,
      matches: null,
      filter: "",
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
    #animating = false;

    constructor(stage, config, on = {}) {
      Object.assign(this, { stage, config, on });
      this.layers = new map.Layers(stage, config);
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

    /** The neighbour that `spot` names, if it is one. */
    get spotted() {
      return this.neighbours.find(({ row }) => this.shown.points.words[row] === this.shown.spot);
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
      const projected = map.scene.project(this.rotated, this.colouring.ofRow.length, this.camera, size);
      const inFocus = map.scene.focus(projected, size, this.colouring);
      const frame = { ...this.scene, ...projected, inFocus, xyz: this.rotated, camera: this.camera, moving: false };
      return map.scene.compose(this.shown, { ...frame, size, font, dotScale: 1.1, hints: new Map(), taken: [] });
    }

    start(embed) {
      return this.layers.dots.start(embed, this.config.chart);
    }

    /** Draw again, for a new theme or new labels. A view in motion will do so when it comes to rest. */
    redraw() {
      if (!this.#animating && !this.#cameraMoved) this.#draw();
    }

    show({ camera = this.camera, ...changes }, milliseconds = 0) {
      const before = { ...this.shown, xyz: this.xyz, camera: this.scene?.camera };
      const { points, layout, rotation, word } = Object.assign(this.shown, changes);
      this.hover.pointAt(-1);
      if (!layout) return this.#clear();
      geometry.packed(layout);
      // Data may arrive in the middle of a gesture, whose camera the owner has yet to hear of.
      if (!this.#cameraMoved) this.camera = camera;
      this.camera = geometry.constrain(layout.dims === 3 ? this.camera : { ...this.camera, yaw: 0, pitch: 0 });
      this.fitted = this.#memo("fit", [layout.flat, layout.version, rotation], () => geometry.fit(layout, rotation));
      const row = map.scene.rowOf(points, word);
      const lists = [points.neighbours?.[row], layout.nearest?.[row]];
      const listed = lists.every((list) => list?.every((other) => points.words[other] !== undefined));
      this.neighbours = this.#memo("neighbours", [...lists, listed], () =>
        listed ? map.neighbours.compare(points, layout, row) : [],
      );
      const renamed = before.points && before.points.words !== points.words;
      const glides = points.words.length <= MOST_GLIDING && !layout.rest && !(renamed && points.namePieces);
      const sources = renamed && glides && points.words.map((name) => map.scene.rowOf(before.points, name));
      if (sources) this.layers.renumber(sources);

      const target = this.fitted.xyz;
      const moved = before.xyz !== target;
      const instant =
        !before.camera || !milliseconds || (moved && !glides) || this.#cameraMoved || Flatwords.reducedMotion();
      if (instant || (!moved && same(before.camera, this.camera))) return this.#draw();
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
      clearTimeout(this.#pause);
      this.hover.pointAt(-1);
      this.camera = camera;
      this.#cameraMoved = true;
      const drawn = this.scene.camera;
      if (camera.yaw === drawn.yaw && camera.pitch === drawn.pitch) this.layers.slide(drawn, camera);
      else this.#frame = requestAnimationFrame(() => this.#paint(this.fitted.xyz, camera, true));
      if (thenCommit || this.shown.points.words.length <= MOST_REDRAWN) {
        this.#pause = setTimeout(() => this.commitCamera(), PAUSE_MILLISECONDS);
      }
    }

    /** End a gesture: redraw, and report the camera. */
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
      const rows = [];
      for (let row = 0; row < ofRow.length; row++) if (ofRow[row]) rows.push(row);
      return rows;
    }

    choose(row) {
      if (row < 0) return;
      const word = this.shown.points.words[row];
      if (word !== undefined) return this.on.choose?.(word);
      this.hover.pointAt(row);
      this.on.unnamed(row);
    }

    /** Animate to a camera, and report it. */
    flyTo(camera) {
      // `show` ignores a new camera during a gesture, so end the gesture first.
      this.commitCamera();
      this.show({ camera }, ZOOM_MILLISECONDS);
      this.on.camera?.(this.camera);
    }

    pixelOf(row) {
      return [...geometry.toPixels(this.rotated.subarray(row * 3, row * 3 + 3), this.camera, this.size)];
    }

    /** Recomputes a value only when one of its inputs has changed. */
    #memo(name, inputs, work) {
      const known = this.#memos.get(name);
      if (!known?.inputs.every((input, index) => input === inputs[index]))
        this.#memos.set(name, { inputs, value: work() });
      return this.#memos.get(name).value;
    }

    /** Each row's colour; see colouring.js. It is the same object for as long as it holds. */
    get colouring() {
      if (!this.shown.layout) return null;
      const { points, layout, colour, group, box, topic, matches, filter } = this.shown;
      const data = [points.words, points.groups, points.version, layout, layout.known];
      return this.#memo("colouring", [...data, colour, group, String(box), topic, matches, filter], () =>
        map.colouring.assign(this.shown, box && this.boxSelect.holds(box), this.config),
      );
    }

    #stop() {
      this.#animating = false;
      cancelAnimationFrame(this.#frame);
    }

    #animate(milliseconds, drawAt) {
      this.#stop();
      this.#animating = true;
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
      this.on.drawn?.();
    }

    /** Move the buttons clear of the points, and return the boxes that labels must keep out of. */
    #placeButtons() {
      if (!this.buttons) return [];
      const { fitted, size, config } = this;
      const { points, layout, rotation } = this.shown;
      // A 3-D map fits a sphere, which leaves every corner free however it is turned.
      const { name, x, y } = this.#memo("corner", [layout.flat, rotation, size], () =>
        layout.dims === 3
          ? map.viewport.CORNERS[0]
          : map.viewport.emptiestCorner(fitted.xyz.subarray(0, 3 * (points.opening ?? Infinity)), size, config.buttons),
      );
      this.stage.dataset.corner = name;
      return [[x * size, y * size, ...config.buttons]];
    }

    #paint(xyz, camera, moving) {
      const { size, font, dotScale } = this.layers;
      this.xyz = xyz;
      const { colouring } = this;
      const rotated = moving ? geometry.rotate(xyz, camera) : this.rotated;
      const count = colouring.ofRow.length;
      const projected = this.#memo("projected", [rotated, count, size, moving, ...Object.values(camera)], () =>
        map.scene.project(rotated, count, camera, size),
      );
      this.scene = map.scene.compose(this.shown, {
        ...projected,
        inFocus: this.#memo("focus", [projected, colouring], () => map.scene.focus(projected, size, colouring)),
        xyz: rotated,
        camera,
        size,
        font,
        dotScale,
        neighbours: this.neighbours,
        hints: this.layers.hints(moving),
        moving,
        colouring,
        place: this.fitted.place,
        taken: this.#placeButtons(),
      });
      this.layers.draw(this.scene);
    }
  }

  map.View = View;
})((Flatwords.map ??= {}));
