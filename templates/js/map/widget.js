/* The figures "map" and "map-grid". The reader changes the state, and `render` makes everything agree with it. */
(function (map) {
  const { viewport } = map;
  const { rowOf } = map.scene;
  const { message } = Flatwords;
  const MOVE_MILLISECONDS = 650;
  /** Longer than a double tap, whose second touch must find the map where it was. */
  const SCROLL_DELAY_MILLISECONDS = 380;

  /** A view labels its rows from no more pieces than this. */
  const MOST_LABEL_PIECES = 12;
  const WORD_PARTS = [".map-word-head", ".map-word"];
  const TOPIC_PARTS = [".map-topic .map-findings", ".map-topic"];

  /** One row from each of the pieces that hold most of some rows. */
  function fromFullestPieces(rows, { pieceSize }) {
    const counts = new Map();
    for (const row of rows) counts.set(row - (row % pieceSize), (counts.get(row - (row % pieceSize)) ?? 0) + 1);
    const fullest = [...counts].sort((one, other) => other[1] - one[1]);
    return fullest.slice(0, MOST_LABEL_PIECES).map(([first]) => first);
  }

  class MapFigure {
    /** Whether the reader has asked for something that takes every dot, and not just the opening sample. */
    #complete = false;
    /** The last search of each set of points. */
    #searches = new Map();
    /** The points and layout of each panel. */
    #loaded;
    #scrollTimer;
    renders = 0;

    constructor(figure) {
      const { root, data, state } = figure;
      Object.assign(this, { figure, root, data, state });
      this.store = new map.Store(figure.load);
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
      if (!this.data.charted) return;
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
      const isWord = (word) => !word || this.store.mayHave(word);
      this.searchable = Boolean(this.root.querySelector(".map-matches") && this.root.querySelector(".map .map-search"));
      const counted = (list) => list.map((_, index) => String(index));
      state.declare("word", data.start.word, isWord);
      state.declare("spot", data.start.spot, isWord);
      state.declare("group", data.start.group, ["", ...new Map(data.config.groupColours).keys()]);
      state.declare("pick", data.start.pick, ["", ...this.sets.keys()]);
      state.declare("panel", data.start.panel, counted(data.panels));
      state.declare("topic", "", () => data.topics);
      state.declare("find", "", () => this.searchable);
      state.declare("filter", "", (text) => map.filters.parse(text).length > 0);
      state.declare("tour", 0, counted(data.tour));
      // Until the views show the present state, there is no telling what it leaves off the screen.
      const onSomePanel = (test) => () => !this.caughtUp || this.panels.some(({ view }) => test(view));
      const [hasGroup, hasSpot] = [(view) => view.shown.group, (view) => view.spotted];
      state.linkOnlyIf(["group"], onSomePanel(hasGroup));
      state.linkOnlyIf(["spot"], onSomePanel(hasSpot));
      state.linkOnlyIf(
        ["topic"],
        onSomePanel((view) => view.shown.topic),
      );
      state.linkOnlyIf(
        ["filter"],
        onSomePanel(({ shown }) => map.filters.resolve(shown.points, shown.filter).length),
      );
    }

    #panel(stage, index) {
      const suffix = index ? String(index + 1) : "";
      const is3d = () => view.scene?.is3d ?? true;
      const link = map.bindViewState(this.state, suffix, this.data.start[`zoom${suffix}`], is3d);
      const choose = (word) => {
        const own = this.anchored ? { spot: word ?? "" } : { word: word ?? "", spot: "" };
        this.state.set({ ...own, panel: index });
        this.#scrollToAnswer(word && WORD_PARTS);
      };
      const box = (drawn) => {
        link.box(drawn);
        // A chosen word outside the box would only fade the words inside. In a grid, other panels still show it.
        const row = rowOf(view.shown.points, view.shown.word);
        if (drawn && !this.data.columns && row !== undefined && !view.boxSelect.holds(drawn)(row)) choose(null);
      };
      const view = new map.View(stage, this.data.config, {
        choose,
        box,
        camera: link.camera,
        topic: (key) => this.#openTopic(key, { panel: index }),
        names: (rows) => this.store.names(view.shown.points, rows),
        unnamed: (row) => this.#onceNamed(view, row, choose),
        drawn: () => {
          this.#explainDashes();
          this.#fillIn(view, link);
        },
      });
      stage.closest(".map-panel")?.firstElementChild.addEventListener("click", () => this.state.set("panel", index));
      return { ...this.data.panels[index], stage, view, link };
    }

    #explainDashes() {
      const hasDashes = ({ view }) => view.scene?.arrows.some(({ kind }) => kind === "lengthened");
      this.root.querySelector(".map-dashes")?.classList.toggle("is-shown", this.panels.some(hasDashes));
    }

    /** The changes of state that give each panel a camera. */
    #cameras(cameraOf) {
      const drawn = this.panels.filter(({ view }) => view.scene);
      return Object.assign({}, ...drawn.map(({ view, link }) => link.textOf(cameraOf(view))));
    }

    #openTopic(key, more) {
      const cameras = this.#cameras((view) => viewport.revealingTopic(view, key));
      this.state.set({ topic: key, ...(key && { word: "", spot: "", ...cameras }), ...more });
      this.#scrollToAnswer(key && TOPIC_PARTS);
    }

    /** Links know a row by its name, which may have yet to load. */
    async #onceNamed(view, row, choose) {
      const { points } = view.shown;
      if (points.words[row] === undefined) {
        const load = () => Promise.all([this.store.names(points, [row]), this.store.nearest(view.shown, [row])]);
        if (!(await this.figure.request(load, { stale: ".map-word" }))) return;
      }
      choose(points.words[row]);
      // That request may have replaced one for the map, and choosing the same row again would not renew it.
      if (!this.caughtUp) this.render();
    }

    /** Once a view is at rest, fetch the dots and labels that it has room for. It is right without them too. */
    async #fillIn(view, link) {
      const { points, layout } = view.shown;
      // A gesture reports its camera just after it is drawn.
      await null;
      if (layout.known < points.count && link.isMoved() && !this.#complete) this.showAll();
      if (!points.namePieces || !view.scene) return;
      const rows = fromFullestPieces(view.scene.wanted, points);
      if (await this.store.names(points, rows).catch(() => false)) view.redraw();
    }

    /** Load all that a CSV download holds. */
    async #loadRows() {
      if (this.#loaded.some(({ points, layout }) => layout?.known < points.count)) await this.showAll();
      const load = ({ view }) => {
        const rows = [...view.rowsInFocus(), ...view.neighbours.map(({ row }) => row)];
        const { points } = view.shown;
        return points.namePieces || points.details
          ? [this.store.names(points, rows), this.store.details(points, rows)]
          : [];
      };
      await Promise.all(this.panels.filter(({ view }) => view.scene).flatMap(load));
    }

    /** Fetch and draw the dots that the opening picture left out. */
    showAll() {
      this.#complete = true;
      return this.render();
    }

    /** The panels for topics, matches and columns, where the figure has them. */
    #listenToRows() {
      const { root, state, data, store } = this;
      const on = {
        topic: (key) => this.#openTopic(key),
        near: () => state.set(this.#cameras(viewport.closeUpOfFocus)),
        names: (rows) => store.names(this.active.view.shown.points, rows),
        chooseRow: (row) => {
          map.lists.takeFocus(root.querySelector(".map-word"));
          this.#onceNamed(this.active.view, row, this.goTo);
        },
        find: (typed) =>
          state.set({ find: typed, ...(typed && { word: "", spot: "", ...this.#cameras(viewport.whole) }) }),
        submit: async (typed) => {
          const { points } = this.active.view.shown;
          const row = points.names ? map.search.find(points, typed) : await store.locate(points, typed).catch(() => -1);
          // A text's name is only its number, which is not what a reader who types a number is looking for.
          if (row >= 0 && (points.names || !points.labels)) this.goTo(points.words[row]);
        },
      };
      const filter = (heading, names) => state.set("filter", map.filters.changed(state.get("filter"), heading, names));
      if (data.topics) this.topicPanel = new map.TopicPanel(root, data.noun, on);
      if (this.searchable) this.matches = new map.Matches(root, on);
      if (root.querySelector(".map-column")) this.columnPanel = new map.ColumnPanel(root, data.noun, filter);
      root.querySelector(".map-sample button").addEventListener("click", () => this.showAll());
    }

    #listen() {
      const { root, state, data, figure } = this;
      const views = this.panels.map(({ view }) => view);
      const cameras = (cameraOf) => this.#cameras(cameraOf);
      this.#listenToRows();
      this.goTo = (word) => {
        if (this.anchored) state.set("spot", word ?? "");
        else state.set({ word: word ?? "", spot: "", ...cameras((view) => viewport.revealing(view, word)) });
        this.#scrollToAnswer(word && WORD_PARTS);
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
        topic: (key) => this.topicPanel.choose(key),
        spot: (word) =>
          state.set({
            spot: word ?? "",
            ...cameras((view) => (viewport.revealing(view, word) === view.camera ? view.camera : viewport.whole(view))),
          }),
        near: () => state.set(cameras((view) => (view.neighbours.length ? viewport.closeUp(view) : view.camera))),
      });

      const search = root.querySelector(".map-search");
      const points = () => this.active.view.shown.points;
      if (search && !this.searchable)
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
      const prefetch = async (entry) => {
        const loaded = await this.store.open(entry);
        if (loaded.layout && loaded.points.pieceSize >= loaded.points.count)
          await Promise.all([this.store.neighbours(loaded.points), this.store.nearest(loaded, [0])]);
      };
      const prefetchAll = () => Promise.allSettled(this.facets.select().map(prefetch));
      for (const type of ["pointerover", "focusin"]) root.addEventListener(type, prefetchAll, { once: true });

      // An answer can be slow to load, and the page must not scroll under a reader who has moved on.
      for (const type of ["pointerdown", "keydown", "wheel"])
        addEventListener(type, () => clearTimeout(this.#scrollTimer), { capture: true, passive: true });

      state.onChange((changed) => this.#changed(changed));
      figure.onTheme(() => views.forEach((view) => view.redraw()));
      figure.offer(map.downloads(figure, this.panels, () => this.#loadRows()));
    }

    /** Scroll if need be, so that the map and an answer are on screen together. `parts` are its gist and its whole. */
    #scrollToAnswer(parts) {
      clearTimeout(this.#scrollTimer);
      if (!parts) return;
      const scroll = () => {
        if (!this.caughtUp) return this.#scrollToAnswer(this.root.dataset.loading !== "failed" && parts);
        const { stage } = this.active;
        // A panel of a grid carries its own score, and the grid's lists are too far below to show with it.
        const panel = stage.closest(".map-panel");
        const box = (part) => (panel ?? this.root.querySelector(part) ?? stage).getBoundingClientRect();
        const [picture, answer, lists] = [".map-stage", ...parts].map(box);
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
      // Another space has other topics, which the same key would stand for.
      if (changed.has("space") && !changed.has("topic")) this.state.set("topic", null);
      if (this.data.controls.some(({ key }) => changed.has(key))) {
        // A box was drawn on the old map, and means nothing on the new one.
        const boxes = this.panels.map(({ link }) => link.boxKey).filter((key) => !changed.has(key));
        this.state.set({ ...this.facets.corrections(changed), ...Object.fromEntries(boxes.map((key) => [key, null])) });
      }
      this.render(changed);
    }

    async #search(points, typed) {
      if (!typed) return null;
      if (this.#searches.get(points)?.typed !== typed) {
        const matches = await map.terms.matching(this.figure.load, points, typed);
        this.#searches.set(points, { typed, matches });
      }
      return this.#searches.get(points).matches;
    }

    /** Load what the state asks of one panel. Resolves to its {points, layout, matches, find}. */
    async #load(entry, panel) {
      const { state, store } = this;
      const [find, filter, colour, spot] = ["find", "filter", "colour", "spot"].map(state.get);
      const loaded = await store.open(entry);
      const { points, layout } = loaded;
      if (!layout) return { ...loaded, matches: null, find };
      const coloured = map.filters.colouredColumn(points, colour);
      const columns = [coloured, ...map.filters.resolve(points, filter).map(({ column }) => column)].filter(Boolean);
      // Whatever gives a count must count every row, and zooming in is asking for more.
      const counts = find || filter || spot || state.get(panel.link.boxKey) || this.options.open;
      const narrowsColumn = coloured && (state.get("topic") || state.get("group"));
      this.#complete ||= Boolean(counts || narrowsColumn || panel.link.isMoved());
      const { marks = [], arrows = [] } = this.sets.get(state.get("pick")) ?? {};
      const coded = Promise.all(columns.map((column) => store.column(points, column, this.#complete)));
      const [matches] = await Promise.all([
        this.#search(points, find),
        coded,
        this.#complete && store.complete(loaded, coded),
        store.examine(loaded, panel.word ?? state.get("word"), spot),
        store.mark(loaded, [...marks.map(({ word }) => word), ...arrows.flat()]),
      ]);
      return { ...loaded, matches, find };
    }

    /** The parts that are out of date while the same maps catch up with some changed keys. */
    #staleParts(changed) {
      if (["colour", "filter", "pick"].some((key) => changed.has(key))) return {};
      if (changed.has("find")) return { stale: ".map-matches" };
      return { stale: changed.has("word") || changed.has("spot") ? ".map-word" : ".map-sample, .map-table" };
    }

    /** Loads what the state asks for, and shows it. */
    async render(changed = new Set()) {
      this.renders++;
      this.caughtUp = false;
      this.matches?.showTyped(this.state.get("find"));
      const entries = this.facets.select();
      const sameMaps = this.panels.every(({ shownEntry }, index) => shownEntry === entries[index]);
      const lacksLists = ({ points, layout }) => layout && !layout.nearest[rowOf(points, this.state.get("word"))];
      // A tap is answered at once, even if the lists of neighbours have yet to arrive.
      const tapped =
        changed.has("word") && rowOf(this.#loaded?.[0].points ?? { words: [] }, this.state.get("word")) >= 0;
      if (sameMaps && tapped && this.#loaded.some(lacksLists)) this.#show(entries);
      const loaded = await this.figure.request(
        () => Promise.all(entries.map((entry, index) => this.#load(entry, this.panels[index]))),
        sameMaps ? this.#staleParts(changed) : {},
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
    #showPanel(panel, entry, { points, layout, matches, find }) {
      const { state, data } = this;
      const { view, stage, link } = panel;
      const { camera, box } = link.read(view);
      const switched = panel.shownEntry !== entry;
      if (view.scene && switched)
        panel.subject = camera === view.camera && camera.zoom > 1 ? viewport.subject(view) : null;
      const hasTopic =
        points === this.#loaded[state.get("panel")].points && map.topics.find(points, state.get("topic"));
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
        group: points.groupNames.includes(state.get("group")) ? state.get("group") : null,
        labels: data.labels,
        topics: data.topics,
        topic: hasTopic ? state.get("topic") : null,
        filter: state.get("filter"),
        matches,
        find,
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
      const { points, layout } = view.shown;
      if (layout?.summary !== this.judged?.summary || subject !== this.judged?.subject)
        captions.showVerdict(root, subject, data.noun, layout?.summary);
      this.judged = { summary: layout?.summary, subject };
      root.querySelector(".map").classList.toggle("has-word", view.neighbours.length > 0);
      root.querySelector(".map-sample").hidden = !(layout?.known < points.count);
      this.wordPanel.show(view);
      this.topicPanel?.show(view.shown);
      this.matches?.show(view);
      this.columnPanel?.show(view);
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
        captions.showTable(
          root.querySelector(".map-table"),
          view,
          this.goTo,
          async (rows) => points.neighbourPieces && this.store.truthOf(points, rows),
        );
      }
    }
  }

  map.Figure = MapFigure;
  Flatwords.widget("map", (figure) => new MapFigure(figure).start());
})((Flatwords.map ??= {}));
