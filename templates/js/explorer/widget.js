/*
 * The figure "explorer": a map, and tools that mark it or put a map of their own in its place.
 *
 * A tool has `keys`, the state that its answer depends on, and `answer(points, job)`, which resolves to any of:
 *   news      a sentence, which is also spoken;   details: elements to show below it
 *   picture   changes for `view.show`. With a `layout` of its own it needs a `title` and a `reducer`.
 *   rows      what the CSV download holds in place of the map's points
 */
/* global AROUND, AxesTool, ListTool, MOST_LISTED, SumTool, Vectors, counted, element, link, named, writeList */

const { map } = Flatwords;
const INTERIM_MILLISECONDS = 1000;
const FRESH_VIEW = { word: null, spot: null, zoom: null, turn: null, box: null, group: null };

/** Thrown into a tool's work once the reader has asked something else. */
const SUPERSEDED = Symbol("superseded");

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

class Explorer extends map.Figure {
  /** The points of the big map, whatever is on the stage. */
  whole = null;
  answer = {};
  #question = null;
  #vectors = new Map();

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
    this.onward = root.querySelector(".map-side").appendChild(element("p", { class: "explorer-links" }));
  }

  part(name) {
    return this.root.querySelector(`.explorer-${name}`);
  }

  bindSearch(holder, choose) {
    map.bindSearch(holder.querySelector(".map-search"), { points: () => this.whole, choose, where: "here" });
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
    this.whole = changes.points;
    if (subject !== this.#question?.subject) this.#show({});
    if (subject !== this.#question?.subject || text !== this.#question.text) {
      this.#showForm(name);
      this.#ask(tool, (this.#question = { subject, text }), panel.entry);
    }

    const { picture, title, reducer } = this.answer;
    const revised = { ...changes, axes: null, ...picture };
    panel.title = title ? "Your map" : this.data.panels[0].title;
    if (!title) return revised;
    const { spaceTitle, facets } = panel.entry;
    panel.entry = {
      title: `${title}, in ${spaceTitle}`,
      facets: { ...(facets.space && { space: facets.space }), reducer },
    };
    const group = picture.points.groups?.includes(changes.group) ? changes.group : null;
    return { marks: [], arrows: [], ...revised, group };
  }

  async render() {
    const turn = this.renders + 1;
    this.frame.removeAttribute("data-answered");
    await super.render();
    if (turn !== this.renders || !this.whole) return;
    // Of the big map's switches, only the model has a say in a map made here.
    for (const { facet, key } of this.data.controls) {
      if (this.answer.title && facet !== "space") {
        this.root.querySelector(`.map [data-key="${CSS.escape(key)}"]`)?.setAttribute("inert", "");
      }
    }
    this.#showOnward();
    this.frame.toggleAttribute("data-answered", this.#question.answered === true);
  }

  #showForm(name) {
    this.frame.dataset.tool = name;
    for (const form of this.forms) form.hidden = form.dataset.tool !== name;
    for (const { button, words } of this.examples) {
      button.hidden = words.some((word) => map.scene.rowOf(this.whole, word) === undefined);
      button.parentElement.hidden = !button.parentElement.querySelector("button:not([hidden])");
    }
  }

  #show(answer) {
    this.answer = answer;
    this.part("news").replaceChildren(...[answer.news ?? []].flat());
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
      answer = await tool.answer(this.whole, this.#job(question, entry));
    } catch (error) {
      if (error === SUPERSEDED) return;
      const again = link("Try again", () =>
        this.#ask(tool, (this.#question = { ...question, answered: false }), entry),
      );
      answer = { news: "The vectors could not be loaded. Check your connection.", details: [again] };
      reportError(error);
    }
    if (question !== this.#question) return;
    question.answered = true;
    this.part("progress").hidden = true;
    this.#show(answer);
    this.render();
  }

  /** What a tool may ask for. `vectors(rows, interim)` fetches some rows, or with null all of them. */
  #job(question, entry) {
    const { load } = this.figure;
    const { whole } = this;
    const current = () => question === this.#question && !question.answered;
    const progress = this.part("progress");
    const vectors = async (rows, interim) => {
      let lastInterim = performance.now();
      let fetching = true;
      const onward = (bytes, total) => {
        if (!current()) return false;
        if (progress.hidden) this.#show({ ...this.answer, news: [], details: [] });
        progress.hidden = false;
        Object.assign(progress.firstElementChild, { max: total, value: bytes });
        progress.lastElementChild.textContent =
          `Fetching the vectors, once only: ${megabytes(bytes)} of ${megabytes(total)} MB.` +
          (interim ? " The answers may change until all have come." : "");
        if (interim && performance.now() - lastInterim > INTERIM_MILLISECONDS) {
          lastInterim = performance.now();
          interim().then((answer) => fetching && current() && this.#showDetails(answer));
        }
        return true;
      };
      const index = await load(entry.vectors);
      if (!this.#vectors.has(index)) this.#vectors.set(index, new Vectors(index, load));
      await this.#vectors.get(index).fetch(rows, onward);
      fetching = false;
      if (current()) progress.hidden = true;
      if (!current()) throw SUPERSEDED;
      return this.#vectors.get(index);
    };
    return {
      noun: this.data.noun,
      rules: this.data.rules,
      hasVectors: Boolean(entry.vectors),
      vectors,
      neighbours: async () => Object.assign(whole, await load(entry.neighbours)),
    };
  }

  /** Ways to give what the reader has picked out a map of its own. They sit below the map, which must not move. */
  #showOnward() {
    const { view } = this.panels[0];
    const { points, word, box, group } = view.shown;
    const offers = [];
    if (this.tools.has("sum") && view.scene) {
      const row = map.scene.rowOf(points, word);
      const rows = box || group ? view.rowsInFocus() : [];
      if (row !== undefined && this.whole.words.length > AROUND + 1) {
        offers.push([
          `Map the ${AROUND} nearest to “${named(points, row)}” on their own`,
          () => ({ around: word, word }),
        ]);
      }
      if (rows.length >= this.data.rules.fewest) {
        const which = rows.length > MOST_LISTED ? "the first" : "these";
        const list = () => ({ around: null, list: writeList(points, rows.slice(0, MOST_LISTED)) });
        offers.push([`Map ${which} ${counted(Math.min(rows.length, MOST_LISTED), this.data.noun)} on their own`, list]);
      }
    }
    this.onward.replaceChildren(
      ...offers.map(([text, wanted]) => link(text, () => this.open("list", { shape: null, ...wanted() }))),
    );
  }
}

Flatwords.widget("explorer", (figure) => {
  const offer = (offers) => figure.offer({ ...offers, rows: () => explorer.answer.rows ?? offers.rows() });
  const explorer = new Explorer({ ...figure, offer });
  return explorer.start();
});
