/*
 * A figure's points and layouts, filled in piece by piece from the files of figures/map/payload.py.
 *
 * Their lists have a place for every row, which is empty until its piece has come. Loaded files are shared by
 * all the figures of a page, so they are copied from and never changed.
 */
(function (map) {
  const copyInto = (target, values, start) => values.forEach((value, at) => (target[start + at] = value));
  const cosines = (values) => values.map((value) => (typeof value === "number" ? value / 100 : value));
  const fromOffsets = (lists, start) => lists.map((offsets, at) => offsets.map((offset) => start + at + offset));

  function addNames(points, { words, labels, unsuggested, ranks = [] }, start) {
    copyInto(points.words, words, start);
    copyInto(points.labels, labels ?? [], start);
    copyInto(points.ranks, ranks, start);
    words.forEach((word, at) => points.rowByName.set(word, start + at));
    points.unsuggested.push(...unsuggested.map((at) => start + at));
  }

  function addClasses(points, { groups, topicOf }, start) {
    groups.forEach((code, at) => (points.groups[start + at] = points.groupNames[code]));
    points.topicOf.set(topicOf, start);
  }

  function addDots(layout, { steps, unit, kept }, start) {
    const { flat, dims } = layout;
    steps.forEach((along, axis) => {
      for (let at = 0, sum = 0; at < along.length; at++) flat[(start + at) * dims + axis] = (sum += along[at]) / unit;
    });
    layout.kept.set(kept, start);
    layout.version++;
  }

  function newPoints(head, neighbourPieces) {
    const { count, names, classes } = head;
    const points = {
      ...head,
      neighbourPieces,
      words: new Array(count),
      labels: head.hasLabels ? new Array(count) : null,
      groups: head.groupNames.length ? new Array(count) : null,
      topicOf: new Uint16Array(count),
      ranks: names ? null : new Uint32Array(count),
      columns: head.columns.map((column) => ({ ...column })),
      rowByName: new Map(),
      absent: new Set(),
      unsuggested: [],
      neighbours: [],
      closeness: [],
      detailsOf: [],
      version: 0,
    };
    if (names) addNames(points, names, 0);
    addClasses(points, classes, 0);
    return points;
  }

  function newLayout(head, { count, opening }, { nearest: nearestPieces, extent }) {
    const dims = head.steps.length;
    const layout = {
      ...head,
      nearestPieces,
      extent,
      dims,
      known: opening,
      flat: new Float64Array(count * dims).fill(NaN),
      kept: new Uint8Array(count),
      nearest: [],
      ties: {},
      false_closeness: [],
      version: 0,
    };
    addDots(layout, head, 0);
    return layout;
  }

  class Store {
    #points = new Map();
    #layouts = new Map();
    /** The files that have been added to each set of points or layout. */
    #added = new WeakMap();

    constructor(load) {
      this.load = load;
    }

    /** Whether a row of this name may exist, for all that has loaded so far. */
    mayHave(word) {
      const mayHave = (points) => points.rowByName.has(word) || (!points.names && !points.absent.has(word));
      return !this.#points.size || [...this.#points.values()].some(mayHave);
    }

    /** Resolves to the {points, layout} of an entry of data.maps, with what a first picture needs. */
    async open(entry) {
      const [head, drawn] = await Promise.all([entry.points, entry.layout].map((path) => path && this.load(path)));
      // Two spaces may share a file of names, and differ in their neighbours.
      const key = `${entry.points} ${entry.neighbours}`;
      if (!this.#points.has(key)) this.#points.set(key, newPoints(head, entry.neighbours));
      if (drawn && !this.#layouts.has(entry)) this.#layouts.set(entry, newLayout(drawn, head, entry));
      const points = this.#points.get(key);
      if (!(points.topics && points.areTexts)) await this.names(points, [0]);
      return { points, layout: this.#layouts.get(entry) ?? null };
    }

    /** Add a file to its owner, unless it has been. Resolves to whether it was new. */
    async #add(owner, path, add) {
      const value = await this.load(path);
      if (!this.#added.has(owner)) this.#added.set(owner, new Set());
      if (this.#added.get(owner).has(path)) return false;
      this.#added.get(owner).add(path);
      add(value);
      return true;
    }

    async #addPieces(owner, stem, size, rows, add) {
      const numbers = new Set(Array.from(rows, (row) => Math.floor(row / size)));
      const adding = [...numbers].map((n) => this.#add(owner, `${stem}-${n}.js`, (piece) => add(piece, n * size)));
      return (await Promise.all(adding)).some(Boolean);
    }

    /** Load some rows' names and labels. Resolves to whether any was new. */
    async names(points, rows) {
      if (points.names) return false;
      return this.#addPieces(points, points.namePieces, points.pieceSize, rows, (piece, start) => {
        addNames(points, piece, start);
        addClasses(points, piece, start);
      });
    }

    /** Load some rows' true neighbours, or by default everyone's. */
    neighbours(points, rows = points.words.keys()) {
      return this.#addPieces(points, points.neighbourPieces, points.pieceSize, rows, (piece, start) => {
        copyInto(points.neighbours, fromOffsets(piece.neighbours, start), start);
        copyInto(points.closeness, piece.closeness.map(cosines), start);
      });
    }

    /** Load some rows' nearest on a map, and their places if the first picture lacks them. */
    nearest({ points, layout }, rows) {
      return this.#addPieces(layout, layout.nearestPieces, points.pieceSize, rows, (piece, start) => {
        copyInto(layout.nearest, fromOffsets(piece.nearest, start), start);
        copyInto(layout.false_closeness, piece.false_closeness.map(cosines), start);
        Object.assign(layout.ties, piece.ties);
        if (piece.steps && layout.known < points.count) addDots(layout, piece, start);
      });
    }

    /** Load some rows' whole texts, links and cells. */
    async details(points, rows) {
      if (!points.details) return;
      const { stem, size } = points.details;
      await this.#addPieces(points, stem, size, rows, ({ texts, links, cells }, start) => {
        for (let at = 0; at < size; at++) {
          points.detailsOf[start + at] = { text: texts?.[at], link: links?.[at], cells: cells.map((all) => all[at]) };
        }
      });
    }

    /** Load what it takes to mark some rows: their names and places. */
    #markable(loaded, rows) {
      const unplaced = rows.filter((row) => row >= loaded.layout.known);
      return Promise.all([this.names(loaded.points, rows), this.nearest(loaded, unplaced)]);
    }

    /** Resolves to the row of a name, or to undefined. */
    async locate(points, word) {
      if (word && !points.names && !points.rowByName.has(word)) {
        const rows = await map.terms.named(this.load, points.index, word);
        await this.names(points, rows);
        if (!rows.length) points.absent.add(word);
      }
      return points.rowByName.get(word);
    }

    /** Load what it takes to mark some words. */
    async mark(loaded, words) {
      const rows = await Promise.all(words.map((word) => this.locate(loaded.points, word)));
      await this.#markable(
        loaded,
        rows.filter((row) => row !== undefined),
      );
    }

    /** Load all that is shown of a chosen word, and of the neighbour in its spotlight. */
    async examine(loaded, word, spot) {
      const { points, layout } = loaded;
      const row = await this.locate(points, word);
      if (row === undefined) return;
      await Promise.all([this.neighbours(points, [row]), this.nearest(loaded, [row]), this.details(points, [row])]);
      await this.#markable(loaded, [...points.neighbours[row], ...layout.nearest[row]]);
      const spotted = await this.locate(points, spot);
      if (spotted !== undefined) await this.truthOf(points, [spotted]);
    }

    /** Load some rows' names, and the names of their three truly nearest. */
    async truthOf(points, rows) {
      await Promise.all([this.names(points, rows), this.neighbours(points, rows)]);
      await this.names(
        points,
        rows.flatMap((row) => points.neighbours[row].slice(0, 3)),
      );
    }

    /** Load each row's bin in a column: for the rows of the first picture, or for `all`. */
    async column(points, column, all) {
      const { rest } = await this.load(column.file);
      const add = (path, start) =>
        this.#add(column, path, ({ codes }) => {
          (column.codes ??= new Int16Array(points.count)).set(codes, start);
          points.version++;
        });
      await Promise.all([add(column.file, 0), all && rest && add(rest, points.opening)]);
    }

    /** Load the dots that the first picture left out. They are added last, once `ready` has their colours. */
    async complete({ points, layout }, ready) {
      if (!layout.rest) return;
      const classes = this.#add(points, points.classes.rest, (rest) => addClasses(points, rest, points.opening));
      await Promise.all([this.load(layout.rest), classes, ready]);
      await this.#add(layout, layout.rest, (rest) => {
        addDots(layout, rest, points.opening);
        layout.known = points.count;
      });
    }
  }

  map.Store = Store;
})((Flatwords.map ??= {}));
