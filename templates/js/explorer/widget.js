/*
 * The figure "explorer": a map, and tools that mark it or put a map of their own in its place.
 *
 * A tool has `keys`, the state that its answer depends on, and `answer(points, context)`, which resolves to any of:
 *   status    a sentence, which is also spoken;   details: elements to show below it
 *   picture   changes for `view.show`. With a `layout` of its own it needs a `title` and a `reducer`.
 *   rows      what the CSV download holds in place of the map's points
 */
/* global AROUND, AxesTool, ListTool, MOST_LISTED, SumTool, Vectors, element, format, link, map, message, shortLabel,
   writeList */

const INTERIM_MILLISECONDS = 1000;
const FRESH_VIEW = { word: null, spot: null, zoom: null, turn: null, box: null, group: null, topic: null, filter: null };

/** Thrown into a tool's work once the reader has asked something else. */
const SUPERSEDED = Symbol("superseded");
const LOAD_FAILED = Symbol("load failed");

const megabytes = (bytes) => format.number(bytes / 1e6, 1);

class Explorer extends map.Figure {
  /** The points of the big map, whichever map is showing. */
  allPoints = null;
  answer = {};
  #question = null;
  #vectors = new Map();
  #shownEdition = null;

  constructor(figure) {
    super(figure);
    const { root, state } = this;
    const kinds = { sum: SumTool, axes: AxesTool, list: ListTool };
    this.frame = root.querySelector(".explorer");
    this.forms = [...root.querySelectorAll(".explorer-tool")];
    this.tools = new Map(
      this.forms.map((form) => [
        form.dataset.tool,
        kinds[form.dataset.tool] && new kinds[form.dataset.tool](form, this),
      ]),
    );
    this.examples = [...root.querySelectorAll("[data-example]")].map((button) => {
      const { words, state: wanted } = JSON.parse(button.dataset.example);
      button.addEventListener("click", () =>
        wanted.word ? this.goTo(wanted.word) : state.set({ ...FRESH_VIEW, ...wanted }),
      );
      return { button, words };
    });
    for (const tab of root.querySelectorAll(".explorer-tabs button, .explorer-submit .segments button")) {
      tab.addEventListener("click", () => state.set(FRESH_VIEW));
    }
    this.offers = root.querySelector(".map-side").appendChild(element("p", { class: "explorer-links" }));
    state.declare("edition", "1");
    state.linkOnlyIf(["edition"], () => this.#edition() !== "1" && this.#namesPlace());
  }

  /** The first picture has only the commonest words, so that it comes as soon for a large vocabulary. */
  async start() {
    await super.start();
    if (!this.data.maps.some((entry) => entry.extent)) return;
    // The reader has not asked for the rest, so neither the wait nor a failure is shown. Zooming asks again.
    const rest = this.store.open(this.facets.select()[0]).then((loaded) => this.store.complete(loaded));
    rest.then(() => this.showAll()).catch(() => {});
  }

  /** Which drawing of the chosen space's maps this is. */
  #edition() {
    return String(this.facets.select()[0].edition);
  }

  /** Whether the state holds coordinates on the big map, which mean nothing on another drawing of it. */
  #namesPlace() {
    const { state } = this;
    const onBigMap = ["find", "sum"].includes(state.get("tool"));
    return onBigMap && (this.panels[0].link.isMoved() || state.get("box") !== "");
  }

  part(name) {
    return this.root.querySelector(`.explorer-${name}`);
  }

  bindSearch(holder, options) {
    map.bindSearch(holder.querySelector(".map-search"), { points: () => this.allPoints, takesOnBlur: true, ...options });
  }

  /** The map's own search box asks for this, so that a sum can be typed there too. */
  expression(typed) {
    return this.tools.get("sum")?.expression(typed);
  }

  /** Move to a tool, with a fresh view of its map. */
  open(tool, more) {
    const arriving = tool !== this.state.get("tool");
    this.state.set({ ...FRESH_VIEW, tool, ...more });
    if (!arriving) return;
    this.part(`tabs [value="${tool}"]`).focus({ preventScroll: true });
    this.part("tabs").scrollIntoView({ block: "nearest" });
  }

  revise(changes, panel) {
    const { state } = this;
    const name = state.get("tool");
    const tool = this.tools.get(name);
    const [subject, text] = [
      `${name} ${panel.entry.points} ${panel.entry.neighbours}`,
      JSON.stringify(tool?.keys.map(state.get)),
    ];
    this.allPoints = changes.points;
    if (subject !== this.#question?.subject) this.#show({});
    if (subject !== this.#question?.subject || text !== this.#question.text) {
      this.#showForm(name);
      this.#ask(tool, (this.#question = { subject, text }), panel.entry);
    }

    const { picture, title, reducer } = this.answer;
    const revised = { ...changes, axes: null, ...picture };
    panel.title = title ? message("explorer.your_map") : this.data.panels[0].title;
    if (!title) return revised;
    const { spaceTitle, facets } = panel.entry;
    panel.entry = {
      title: message("explorer.title", { title, space: spaceTitle }),
      facets: { ...(facets.space && { space: facets.space }), reducer },
    };
    const group = picture.points.groups?.includes(changes.group) ? changes.group : null;
    return { marks: [], arrows: [], ...revised, group };
  }

  /** A link from another drawing keeps its words, and opens on the whole map in place of some unrelated region. */
  #checkEdition() {
    const [linked, edition] = [this.state.get("edition"), this.#edition()];
    const outdated = linked !== edition && linked !== this.#shownEdition && this.#namesPlace();
    this.#shownEdition = edition;
    this.state.set({ edition, ...(outdated && { zoom: null, box: null }) });
  }

  async render() {
    this.#checkEdition();
    const turn = this.renders + 1;
    this.frame.removeAttribute("data-answered");
    await super.render();
    if (turn !== this.renders || !this.allPoints) return;
    // Of the big map's switches, only the model applies to a map made here.
    for (const { facet, key } of this.data.controls) {
      if (this.answer.title && facet !== "space") {
        this.root.querySelector(`.map [data-key="${CSS.escape(key)}"]`)?.setAttribute("inert", "");
      }
    }
    this.#showOffers();
    this.frame.toggleAttribute("data-answered", this.#question.answered === true);
  }

  #showForm(name) {
    this.frame.dataset.tool = name;
    for (const form of this.forms) form.hidden = form.dataset.tool !== name;
    for (const { button, words } of this.examples) {
      button.hidden = words.some((word) => map.scene.rowOf(this.allPoints, word) === undefined);
      button.parentElement.hidden = !button.parentElement.querySelector("button:not([hidden])");
    }
  }

  #show(answer) {
    this.answer = answer;
    this.part("status").replaceChildren(...[answer.status ?? []].flat());
    this.#showDetails(answer);
  }

  #showDetails({ details = [] }) {
    const holder = this.part("details");
    const hadFocus = holder.contains(document.activeElement);
    holder.replaceChildren(...details);
    holder.tabIndex = -1;
    if (hadFocus) holder.focus({ preventScroll: true });
  }

  async #ask(tool, question, entry) {
    this.part("progress").hidden = true;
    if (!tool) return void (question.answered = true);
    let answer;
    try {
      answer = await tool.answer(this.allPoints, this.#context(question, entry));
    } catch (error) {
      if (error === SUPERSEDED) return;
      if (error !== LOAD_FAILED) throw error;
      const again = link(message("figure.retry"), () =>
        this.#ask(tool, (this.#question = { ...question, answered: false }), entry),
      );
      answer = { status: message("explorer.vectors.failed"), details: [again] };
    }
    if (question !== this.#question) return;
    question.answered = true;
    this.part("progress").hidden = true;
    this.#show(answer);
    this.render();
  }

  /** What a tool may ask for. `vectors(rows, interim)` fetches some rows, or with null all of them. */
  #context(question, entry) {
    const load = (path) => this.figure.load(path).catch(() => Promise.reject(LOAD_FAILED));
    const { allPoints } = this;
    const current = () => question === this.#question && !question.answered;
    const progress = this.part("progress");
    const vectors = async (rows, interim) => {
      let lastInterim = performance.now();
      let fetching = true;
      const onProgress = (bytes, total) => {
        if (!current()) return false;
        if (progress.hidden) this.#show({ ...this.answer, status: [], details: [] });
        progress.hidden = false;
        Object.assign(progress.firstElementChild, { max: total, value: bytes });
        const sentence = message("explorer.vectors.progress", { done: megabytes(bytes), total: megabytes(total) });
        progress.lastElementChild.textContent = `${sentence} ${interim ? message("explorer.vectors.provisional") : ""}`;
        if (interim && performance.now() - lastInterim > INTERIM_MILLISECONDS) {
          lastInterim = performance.now();
          interim().then((answer) => fetching && current() && this.#showDetails(answer));
        }
        return true;
      };
      const index = await load(entry.vectors);
      if (!this.#vectors.has(index)) this.#vectors.set(index, new Vectors(index, load));
      await this.#vectors.get(index).fetch(rows, onProgress);
      fetching = false;
      if (current()) progress.hidden = true;
      if (!current()) throw SUPERSEDED;
      return this.#vectors.get(index);
    };
    return {
      noun: this.data.noun,
      rules: this.data.rules,
      chance: entry.chance,
      hasVectors: Boolean(entry.vectors),
      vectors,
      neighbours: () =>
        this.store.neighbours(allPoints).then(
          () => allPoints,
          () => Promise.reject(LOAD_FAILED),
        ),
    };
  }

  /** Links that map the chosen word's nearest, or the boxed rows. They sit below the map, so as not to move it. */
  #showOffers() {
    const { view } = this.panels[0];
    const { points, word } = view.shown;
    const offers = [];
    if (this.tools.has("sum") && view.scene) {
      const row = map.scene.rowOf(points, word);
      const rows = view.colouring.narrowed ? view.rowsInFocus() : [];
      if (row !== undefined && this.allPoints.words.length > AROUND + 1) {
        const text = message("explorer.offer.nearest", { count: AROUND, word: shortLabel(points, word) });
        offers.push([text, () => ({ around: word, word })]);
      }
      if (rows.length >= this.data.rules.fewest) {
        const values = { count: Math.min(rows.length, MOST_LISTED), noun: this.data.noun };
        const list = () => ({ around: null, list: writeList(points, rows.slice(0, MOST_LISTED)) });
        offers.push([message(rows.length > MOST_LISTED ? "explorer.offer.first" : "explorer.offer.these", values), list]);
      }
    }
    this.offers.replaceChildren(
      ...offers.map(([text, wanted]) => link(text, () => this.open("list", { shape: null, ...wanted() }))),
    );
  }
}

Flatwords.widget("explorer", (figure) => {
  const offer = (offers) => figure.offer({ ...offers, rows: () => explorer.answer.rows ?? offers.rows() });
  const explorer = new Explorer({ ...figure, offer });
  return explorer.start();
});
