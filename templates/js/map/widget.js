/* The figures "map" and "map-grid". The reader changes the state, and `render` makes everything agree with it. */
(function (map) {
  const { viewport } = map;
  const MOVE_MILLISECONDS = 650;

  class MapFigure {
    /** Every set of points that has loaded. A link's word counts only if one of them has it. */
    seen = new Set();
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
      // Everything works from here on, so the figure is ready without waiting for Vega.
      this.figure.vega().then(async (embed) => {
        for (const { view } of this.panels) {
          await view.start(embed);
          await new Promise((resolve) => setTimeout(resolve));
        }
      });
    }

    /** A figure that extends this one overrides this to change what a panel shows. It is also given the panel. */
    revise(changes) {
      return changes;
    }

    get active() {
      return this.panels[Number(this.state.get("panel"))];
    }

    #declare() {
      const { state, data } = this;
      const somewhere = (has) => (value) =>
        !value || !this.seen.size || [...this.seen].some((points) => has(points, value));
      const isWord = somewhere((points, word) => map.scene.rowOf(points, word) !== undefined);
      const counted = (list) => list.map((_, index) => String(index));
      state.declare("word", data.start.word, isWord);
      state.declare("spot", data.start.spot, isWord);
      state.declare(
        "group",
        data.start.group,
        somewhere((points, group) => points.groups?.includes(group)),
      );
      state.declare("pick", data.start.pick, ["", ...this.sets.keys()]);
      state.declare("panel", data.start.panel, counted(data.panels));
      state.declare("tour", 0, counted(data.tour));
    }

    #panel(stage, index) {
      const suffix = index ? String(index + 1) : "";
      const link = map.bindViewState(this.state, suffix, this.data.start[`zoom${suffix}`]);
      const choose = (word) => {
        const own = this.anchored ? { spot: word ?? "" } : { word: word ?? "", spot: "" };
        this.state.set({ ...own, panel: index });
      };
      const box = (drawn) => {
        link.box(drawn);
        // A chosen word outside the box would only fade the words inside. In a grid, other panels still show it.
        const row = map.scene.rowOf(view.shown.points, view.shown.word);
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
      };
      // A chosen word's marks would take the labels, and a close-up may have none of the group in sight.
      this.pickGroup = (group) =>
        state.set({
          group,
          ...(group && { word: "", spot: "", ...cameras((view) => viewport.revealingGroup(view, group)) }),
        });
      this.follow = () => state.set(cameras((view) => viewport.revealing(view, view.shown.word)));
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
      if (search) map.bindSearch(search, { points: () => this.active.view.shown.points, choose: this.goTo });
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
      for (const type of ["pointerover", "focusin"]) {
        root.addEventListener(
          type,
          () => this.facets.entries().forEach((entry) => this.#load(entry, true).catch(() => {})),
          { once: true },
        );
      }

      state.onChange((changed) => this.#changed(changed));
      figure.onTheme(() => views.forEach((view) => view.restyle()));
      const described = () =>
        this.panels.map(({ view, entry, title }) => {
          const summary = view.shown.layout?.summary;
          const subtitle = summary && `Keeps ${summary.kept} ${summary.score}`;
          return {
            view,
            subtitle,
            facets: entry.facets,
            title: data.columns ? `${title} (${entry.title})` : entry.title,
          };
        });
      figure.offer(map.downloads(figure, described, data.columns ?? 1));
    }

    #changed(changed) {
      if (this.panels.some(({ link }) => link.writing)) return;
      const switched = this.data.controls.some(({ key }) => changed.has(key));
      if (switched) {
        // A box was drawn on the old map, and means nothing on the new one.
        const boxes = this.panels.map(({ link }) => link.boxKey).filter((key) => !changed.has(key));
        this.state.set({ ...this.facets.corrections(changed), ...Object.fromEntries(boxes.map((key) => [key, null])) });
      }
      this.render(switched && !changed.has("zoom"));
    }

    async #load(entry, withNeighbours) {
      const { load } = this.figure;
      const paths = [entry.points, entry.layout, withNeighbours && entry.neighbours];
      const [points, layout, neighbours] = await Promise.all(paths.map((path) => (path ? load(path) : null)));
      this.seen.add(points);
      return { points: Object.assign(points, neighbours), layout };
    }

    async render(followWord = false) {
      const { state, data } = this;
      this.renders++;
      const entries = this.facets.entries();
      const withNeighbours = Boolean(state.get("word") || this.anchored || this.options.open);
      // A tap is answered at once, even if the lists of neighbours are still on their way.
      for (const { view, word } of this.panels) {
        if (withNeighbours && view.scene && !word && !view.shown.points.neighbours)
          view.show({ word: state.get("word") || null }, MOVE_MILLISECONDS);
      }
      const sameMaps = this.panels.every(({ view, shownEntry }, index) => view.scene && shownEntry === entries[index]);
      const loaded = await this.figure.request(
        () => Promise.all(entries.map((entry) => this.#load(entry, withNeighbours))),
        sameMaps ? { stale: ".map-word" } : {},
      );
      if (!loaded) return;

      const { marks, arrows } = this.sets.get(state.get("pick")) ?? { marks: [], arrows: [] };
      this.panels.forEach((panel, index) => {
        const entry = (panel.entry = panel.shownEntry = entries[index]);
        const { points, layout } = loaded[index];
        this.#showFailure(panel, entry.failure);
        panel.stage.setAttribute(
          "aria-label",
          `${entry.title}. ${layout?.coords[0].length === 3 ? "Arrow keys turn it, and with Shift" : "Arrow keys"} step between ${data.noun}s. Enter chooses.`,
        );
        const changes = {
          points,
          layout,
          marks,
          arrows,
          turn: entry.turn ?? null,
          word: panel.word ?? (state.get("word") || null),
          spot: state.get("spot") || null,
          colour: state.get("colour"),
          group: points.groups?.includes(state.get("group")) ? state.get("group") : null,
          labels: data.labels,
          ...panel.link.read(panel.view),
        };
        const milliseconds = this.facets.playing ? map.FRAME_MILLISECONDS + 40 : MOVE_MILLISECONDS;
        panel.view.show(this.revise(changes, panel), milliseconds);
      });
      this.facets.markIdle(entries);
      this.#caption();
      if (followWord) this.follow();
    }

    #showFailure({ stage }, message) {
      Object.assign(stage.querySelector(".map-failure"), { hidden: !message, textContent: message ?? "" });
    }

    #caption() {
      const { root, state, data } = this;
      const { view, title } = this.active;
      const { captions } = map;
      const each = (selector, show) => root.querySelectorAll(selector).forEach(show);
      root.querySelector(".map").dataset.colour = state.get("colour");
      captions.showVerdict(root, this.anchored ? "This map" : title, view.shown.layout?.summary);
      this.wordPanel.show(view);
      each(".map-panel", (panel, index) =>
        captions.showPanel(panel, this.panels[index].view, this.anchored, this.panels[index] === this.active),
      );
      each(".map-groups", (legend) =>
        captions.showGroups(legend, view.shown.points, data.config.colours.groups, state.get("group"), this.pickGroup),
      );
      each(".map-placements", (legend) => (legend.hidden = state.get("colour") !== "placement"));
      each(".map-isolated", (line) => captions.showIsolated(line, view, data.noun, () => view.reset()));
      each(".map-tour", (tour) => captions.showTour(tour, data.tour, state));
      // Rebuilding the table under a reader who has just chosen a word from it would lose their place.
      if (this.options.open && this.tabled !== view.colouring) {
        this.tabled = view.colouring;
        captions.showTable(root.querySelector(".map-table"), view, data.noun, this.goTo);
      }
    }
  }

  map.Figure = MapFigure;
  Flatwords.widget("map", (figure) => new MapFigure(figure).start());
})((Flatwords.map ??= {}));
