/* The figures "map" and "map-grid". The reader changes the state, and `render` makes everything agree with it. */
(function (map) {
  const { viewport } = map;
  const { rowOf } = map.scene;
  const { message } = Flatwords;
  const MOVE_MILLISECONDS = 650;
  /** Longer than a double tap, whose second touch must find the map where it was. */
  const SCROLL_DELAY_MILLISECONDS = 380;

  const hasNeighbours = ({ points, layout }) => !layout || Boolean(points.neighbours && layout.nearest);

  class MapFigure {
    /** Every set of points that has loaded, by its files. A link's word counts only if one of them has it. */
    #points = new Map();
    /** The points and layout of each panel. */
    #loaded;
    #scrollTimer;
    renders = 0;

    constructor(figure) {
      const { root, data, state } = figure;
      Object.assign(this, { figure, root, data, state });
      this.anchored = data.panels[0].word !== null;
      this.sets = new Map(
        data.sets.map(([name, words, arrows]) => [name, { marks: words.map((word) => ({ word })), arrows }]),
      );
      this.facets = new map.Facets(figure);
      this.#declare();
      this.panels = [...root.querySelectorAll(".map-stage")].map((stage, index) => this.#panel(stage, index));
      this.#listen();
    }

    async start() {
      this.state.set(this.facets.corrections(new Set()));
      await this.render();
      // The figure is ready without Vega: until it arrives, or if it never does, a plain canvas has the dots.
      const startCharts = async (embed) => {
        for (const { view } of this.panels) {
          await view.start(embed);
          await new Promise((resolve) => setTimeout(resolve));
        }
      };
      this.figure.vega().then(startCharts, () => {});
    }

    /** A subclass overrides this to change what a panel shows. Its second argument is the panel. */
    revise(changes) {
      return changes;
    }

    get active() {
      return this.panels[Number(this.state.get("panel"))];
    }

    #declare() {
      const { state, data } = this;
      const isWord = (word) =>
        !word || !this.#points.size || [...this.#points.values()].some((points) => rowOf(points, word) !== undefined);
      const counted = (list) => list.map((_, index) => String(index));
      state.declare("word", data.start.word, isWord);
      state.declare("spot", data.start.spot, isWord);
      state.declare("group", data.start.group, ["", ...new Map(data.config.groupColours).keys()]);
      state.declare("pick", data.start.pick, ["", ...this.sets.keys()]);
      state.declare("panel", data.start.panel, counted(data.panels));
      state.declare("tour", 0, counted(data.tour));
      // Until the views show the present state, there is no telling what it leaves off the screen.
      const onSomePanel = (test) => () => !this.caughtUp || this.panels.some(({ view }) => test(view));
      const [hasGroup, hasSpot] = [(view) => view.shown.group, (view) => view.spotted];
      state.linkOnlyIf(["group"], onSomePanel(hasGroup));
      state.linkOnlyIf(["spot"], onSomePanel(hasSpot));
    }

    #panel(stage, index) {
      const suffix = index ? String(index + 1) : "";
      const is3d = () => view.scene?.is3d ?? true;
      const link = map.bindViewState(this.state, suffix, this.data.start[`zoom${suffix}`], is3d);
      const choose = (word) => {
        const own = this.anchored ? { spot: word ?? "" } : { word: word ?? "", spot: "" };
        this.state.set({ ...own, panel: index });
        this.#scrollToAnswer(word);
      };
      const box = (drawn) => {
        link.box(drawn);
        // A chosen word outside the box would only fade the words inside. In a grid, other panels still show it.
        const row = rowOf(view.shown.points, view.shown.word);
        if (drawn && !this.data.columns && row !== undefined && !view.boxSelect.holds(drawn)(row)) choose(null);
      };
      const view = new map.View(stage, this.data.config, { choose, camera: link.camera, box });
      stage.closest(".map-panel")?.firstElementChild.addEventListener("click", () => this.state.set("panel", index));
      return { ...this.data.panels[index], stage, view, link };
    }

    #listen() {
      const { root, state, data, figure } = this;
      const views = this.panels.map(({ view }) => view);
      const cameras = (cameraOf) =>
        Object.assign(
          {},
          ...this.panels.filter(({ view }) => view.scene).map(({ view, link }) => link.textOf(cameraOf(view))),
        );
      this.goTo = (word) => {
        if (this.anchored) state.set("spot", word ?? "");
        else state.set({ word: word ?? "", spot: "", ...cameras((view) => viewport.revealing(view, word)) });
        this.#scrollToAnswer(word);
      };
      // A chosen word's marks would take the labels, and a close-up may have none of the group in sight.
      const pickGroup = (group) =>
        state.set({
          group,
          ...(group && { word: "", spot: "", ...cameras((view) => viewport.revealingGroup(view, group)) }),
        });
      for (const entry of root.querySelectorAll(".map-groups button")) {
        entry.addEventListener("click", () => pickGroup(entry.value === state.get("group") ? "" : entry.value));
      }
      root.querySelector(".map-groups select")?.addEventListener("change", ({ target }) => pickGroup(target.value));
      this.wordPanel = new map.WordPanel(root.querySelector(".map-word"), {
        choose: this.goTo,
        spot: (word) =>
          state.set({
            spot: word ?? "",
            ...cameras((view) => (viewport.revealing(view, word) === view.camera ? view.camera : viewport.whole(view))),
          }),
        near: () => state.set(cameras((view) => (view.neighbours.length ? viewport.closeUp(view) : view.camera))),
      });

      const search = root.querySelector(".map-search");
      const points = () => this.active.view.shown.points;
      if (search)
        map.bindSearch(search, { points, choose: this.goTo, expression: (typed) => this.expression?.(typed) });
      const tools = root.querySelector(".map-tools .map-buttons");
      const showTools = tools && map.gestures.bindButtons(tools, views);
      if (tools) views.forEach((view) => (view.onChange = showTools));

      root.querySelector("[data-tour]")?.addEventListener("click", () => {
        const next = (Number(state.get("tour")) + 1) % data.tour.length;
        state.set({ ...data.tour[next], tour: next, turn: null, box: null });
      });
      this.options = root.querySelector(".map-options");
      this.options.addEventListener("toggle", () => this.render());
      // Neighbour lists are fetched at the first sign of interest, and are usually there by the first tap.
      const prefetch = () => Promise.allSettled(this.facets.select().map((entry) => this.#load(entry, true)));
      for (const type of ["pointerover", "focusin"]) root.addEventListener(type, prefetch, { once: true });

      state.onChange((changed) => this.#changed(changed));
      figure.onTheme(() => views.forEach((view) => view.restyle()));
      figure.offer(map.downloads(figure, this.panels));
    }

    /** After a word is chosen, scroll if need be, so that its map and its score are on screen together. */
    #scrollToAnswer(word) {
      clearTimeout(this.#scrollTimer);
      if (!word) return;
      const scroll = () => {
        if (!this.caughtUp) return this.#scrollToAnswer(this.root.dataset.loading !== "failed" && word);
        const { stage } = this.active;
        // A panel of a grid carries its own score, and the grid's lists are too far below to show with it.
        const panel = stage.closest(".map-panel");
        const box = (part) => (panel ?? this.root.querySelector(part)).getBoundingClientRect();
        const [picture, answer, lists] = [".map-stage", ".map-word-head", ".map-word"].map(box);
        const overflow = (...boxes) => Math.max(...boxes.map(({ bottom }) => bottom)) + 8 - innerHeight;
        if (picture.top >= 0 && overflow(picture, answer) <= 0) return;
        // Show as much of the neighbour lists as fits under the map.
        const top = Math.max(overflow(answer), Math.min(picture.top - 8, overflow(picture, lists)));
        window.scrollBy({ top, behavior: Flatwords.reducedMotion() ? "auto" : "smooth" });
      };
      this.#scrollTimer = setTimeout(scroll, SCROLL_DELAY_MILLISECONDS);
    }

    #changed(changed) {
      if (this.panels.some(({ link }) => link.writing)) return;
      if (this.data.controls.some(({ key }) => changed.has(key))) {
        // A box was drawn on the old map, and means nothing on the new one.
        const boxes = this.panels.map(({ link }) => link.boxKey).filter((key) => !changed.has(key));
        this.state.set({ ...this.facets.corrections(changed), ...Object.fromEntries(boxes.map((key) => [key, null])) });
      }
      this.render();
    }

    async #load(entry, withNeighbours) {
      const { load } = this.figure;
      const paths = [entry.points, entry.layout, ...(withNeighbours ? [entry.neighbours, entry.nearest] : [])];
      const [words, layout, neighbours, nearest] = await Promise.all(paths.map((path) => (path ? load(path) : null)));
      // Two spaces may share a file of words, so each gets a copy to hold its neighbours.
      const key = `${entry.points} ${entry.neighbours}`;
      if (!this.#points.has(key)) this.#points.set(key, { ...words });
      return {
        points: Object.assign(this.#points.get(key), neighbours),
        layout: layout && Object.assign(layout, nearest),
      };
    }

    /** Loads what the state asks for, and shows it. */
    async render() {
      this.renders++;
      this.caughtUp = false;
      const entries = this.facets.select();
      const withNeighbours = Boolean(this.state.get("word") || this.anchored || this.options.open);
      const sameMaps = this.panels.every(({ shownEntry }, index) => shownEntry === entries[index]);
      // A tap is answered at once, even if the lists of neighbours have yet to arrive.
      if (sameMaps && withNeighbours && !this.#loaded.every(hasNeighbours)) this.#show(entries);
      const loaded = await this.figure.request(
        () => Promise.all(entries.map((entry) => this.#load(entry, withNeighbours))),
        sameMaps ? { stale: ".map-word, .map-table" } : {},
      );
      if (!loaded) return;
      this.#loaded = loaded;
      this.caughtUp = true;
      this.#show(entries);
    }

    #show(entries) {
      const moved = this.panels.map((panel, index) => this.#showPanel(panel, entries[index], this.#loaded[index]));
      this.facets.markIdle(entries);
      this.#caption();
      this.state.set(Object.assign({}, ...moved));
    }

    /** Shows an entry in a panel. Returns the changes of state, if any, that keep a zoomed view on its subject. */
    #showPanel(panel, entry, { points, layout }) {
      const { state, data } = this;
      const { view, stage, link } = panel;
      const { camera, box } = link.read(view);
      if (view.scene) panel.subject = camera === view.camera && camera.zoom > 1 ? viewport.subject(view) : null;
      const switched = panel.shownEntry !== entry;
      panel.entry = panel.shownEntry = entry;
      const wanted = {
        points,
        layout,
        camera,
        box,
        ...(this.sets.get(state.get("pick")) ?? { marks: [], arrows: [] }),
        word: panel.word ?? (state.get("word") || null),
        spot: state.get("spot") || null,
        colour: state.get("colour"),
        group: points.groups?.includes(state.get("group")) ? state.get("group") : null,
        labels: data.labels,
      };
      const changes = this.revise(wanted, panel);
      const rotation = changes.layout === layout ? entry.rotation : null;
      view.show({ ...changes, rotation }, this.facets.playing ? map.FRAME_MILLISECONDS + 40 : MOVE_MILLISECONDS);

      const { title, failure = "" } = panel.entry;
      Object.assign(stage.querySelector(".map-failure"), { hidden: !failure, textContent: failure });
      const name = message(view.scene?.is3d ? "map.stage_3d" : "map.stage_2d", { title, noun: data.noun });
      stage.setAttribute("aria-label", name);
      // The same region of another layout may well be empty.
      return switched && view.scene && panel.subject ? link.textOf(viewport.centredOn(view, panel.subject)) : {};
    }

    #caption() {
      const { root, state, data } = this;
      const { view, title } = this.active;
      const { captions } = map;
      const each = (selector, show) => root.querySelectorAll(selector).forEach(show);
      root.querySelector(".map").dataset.colour = state.get("colour");
      const subject = this.anchored ? message("map.this_map") : title;
      captions.showVerdict(root, subject, data.noun, view.shown.layout?.summary);
      this.wordPanel.show(view);
      each(".map-panel", (panel, index) =>
        captions.showPanel(panel, this.panels[index].view, this.anchored, this.panels[index] === this.active),
      );
      each(".map-groups", (legend) => captions.showGroups(legend, view.shown.points, state.get("group")));
      each(".map-placements", (legend) => (legend.hidden = state.get("colour") !== "placement"));
      each(".map-isolated", (line) => captions.showIsolated(line, view, data.noun, () => view.reset()));
      each(".map-tour", (tour) => captions.showTour(tour, data.tour, state));
      // Rebuilding the table under a reader who has just chosen a word from it would lose their place.
      if (this.options.open && this.caughtUp && this.tabled !== view.colouring) {
        this.tabled = view.colouring;
        captions.showTable(root.querySelector(".map-table"), view, this.goTo);
      }
    }
  }

  map.Figure = MapFigure;
  Flatwords.widget("map", (figure) => new MapFigure(figure).start());
})((Flatwords.map ??= {}));
