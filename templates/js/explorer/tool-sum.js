/* Word arithmetic. The key "sum" holds one term on each line: a sign and then a word. */
/* global absentMessage, button, element, format, highest, link, map, message, parseSum, shortLabel, writeList */
/* exported SumTool */

const ANSWER_COUNTS = ["5", "20", "100"];
const MOST_TERMS = 50;

class SumTool {
  keys = ["sum", "answers"];

  constructor(root, explorer) {
    const { state } = explorer;
    Object.assign(this, { explorer, state, line: root.querySelector(".explorer-terms") });
    const isSum = (text) => text.split("\n").every((term, n) => /^[+-]./s.test(term) && n < MOST_TERMS);
    state.declare("sum", "", (text) => !text || isSum(text));
    state.declare("answers", ANSWER_COUNTS[0], ANSWER_COUNTS);
    state.linkOnlyIf(this.keys, () => state.get("tool") === "sum");
    for (const box of root.querySelectorAll("[data-sign]")) {
      explorer.bindSearch(box, {
        choose: (word) => this.#setTerms([...this.#terms(), box.dataset.sign + word]),
        expression: (typed) => this.expression(typed),
      });
    }
  }

  /** A search box's option for a typed sum such as "king - man + woman", if the text is one. */
  expression(typed) {
    const { allPoints } = this.explorer;
    const terms = parseSum(typed, allPoints)?.slice(0, MOST_TERMS);
    if (!terms) return undefined;
    const written = terms.map((term) => `${term[0].replace("-", "−")} ${shortLabel(allPoints, term.slice(1))}`);
    return {
      text: message("explorer.sum.work_out", { sum: written.join(" ").replace(/^\+ /, "") }),
      run: () => this.explorer.open("sum", { sum: terms.join("\n") }),
    };
  }

  #terms() {
    return this.state.get("sum").split("\n").filter(Boolean);
  }

  #setTerms(terms) {
    this.state.set({ sum: terms.slice(-MOST_TERMS).join("\n"), word: null, spot: null });
  }

  /** Shows each term with buttons that flip its sign and remove it. */
  #showTerms(points) {
    const terms = this.#terms();
    const edit = (next) => {
      this.line.focus({ preventScroll: true }); // The pressed button is about to be replaced.
      this.#setTerms(next);
    };
    const chips = terms.map((term, place) => {
      const [adds, word] = [term[0] === "+", shortLabel(points, term.slice(1))];
      const replace = (...others) => edit([...terms.slice(0, place), ...others, ...terms.slice(place + 1)]);
      const flip = message(adds ? "explorer.sum.subtract_instead" : "explorer.sum.add_instead", { word });
      return element(
        "span",
        { class: `explorer-term${adds ? "" : " is-subtracted"}` },
        button(adds ? "+" : "−", () => replace((adds ? "-" : "+") + term.slice(1)), { "aria-label": flip }),
        element("bdi", {}, word),
        button("×", () => replace(), { "aria-label": message("explorer.sum.remove", { word }) }),
      );
    });
    if (terms.length) chips.push(link(message("explorer.sum.clear"), () => edit([])));
    this.line.replaceChildren(...chips);
  }

  async answer(points, context) {
    this.#showTerms(points);
    const terms = this.#terms();
    if (!terms.length) return { status: message("explorer.sum.hint", { noun: context.noun }) };
    const absent = absentMessage(points, terms.map((term) => term.slice(1)));
    if (absent) return { status: absent };
    const [plus, minus] = ["+", "-"].map((sign) =>
      terms.filter((term) => term[0] === sign).map((term) => map.scene.rowOf(points, term.slice(1))),
    );
    const vectors = await context.vectors([...plus, ...minus]);
    const direction = vectors.sum(plus, minus);
    if (!direction) return { status: message("explorer.sum.cancels") };
    const rankLoaded = async () => this.#rank(points, vectors, await vectors.cosines(direction), plus, minus);
    await context.vectors(null, rankLoaded);
    return rankLoaded();
  }

  #rank(points, vectors, cosines, plus, minus) {
    const { state, explorer } = this;
    const word = (row) => points.words[row];
    const name = (row) => shortLabel(points, word(row));
    const inputs = [...plus, ...minus];
    const count = Number(state.get("answers"));
    const allowed = highest(cosines, count, (row) => vectors.has(row));
    const barred = highest(cosines, count, (row) => vectors.has(row) && !inputs.includes(row));
    const columns = Object.entries({ barred, allowed }).map(([rule, rows]) => {
      const heading = message(`explorer.sum.inputs.${rule}`);
      const items = rows.map((row) => {
        const label = element("bdi", { class: inputs.includes(row) && "is-input" }, name(row));
        const parts = [label, " ", element("small", {}, format.number(cosines[row]))];
        return element("li", {}, button(parts, () => explorer.goTo(word(row))));
      });
      const list = element("ol", { "aria-label": heading }, items);
      return element("div", { "data-rule": rule }, element("p", {}, heading), list);
    });

    const more = ANSWER_COUNTS[ANSWER_COUNTS.indexOf(state.get("answers")) + 1];
    const list = writeList(points, [...new Set([...inputs, ...barred])]);
    const links = [
      more && points.words.length > count && link(message("explorer.sum.more"), () => state.set("answers", more)),
      count > ANSWER_COUNTS[0] && link(message("explorer.sum.fewer"), () => state.set("answers", null)),
      link(message("explorer.sum.own_map"), () => explorer.open("list", { list, around: null, shape: null })),
    ].filter(Boolean);

    const [best] = barred;
    const nearest = () =>
      Flatwords.messageParts(allowed[0] === best ? "explorer.sum.nearest" : "explorer.sum.nearest_if_barred", {
        word: element("b", {}, element("bdi", {}, name(best))),
        input: name(allowed[0]),
      });
    // In king − man + woman, man is to king as woman is to the answer.
    const isAnalogy = plus.length === 2 && minus.length === 1 && best !== undefined;
    return {
      status: best === undefined ? message("explorer.sum.nothing_left") : nearest(),
      details: [element("div", { class: "explorer-answers" }, columns), element("p", { class: "explorer-links" }, links)],
      picture: {
        marks: [
          ...barred.slice(0, 1).map((row) => ({ word: word(row), kind: "chosen" })),
          ...inputs.map((row) => ({ word: word(row) })),
        ],
        arrows: isAnalogy ? [[minus[0], plus[0]].map(word), [plus[1], best].map(word)] : [],
      },
      rows: Object.entries({ barred, allowed }).flatMap(([rule, rows]) =>
        rows.map((row, rank) => ({ inputs: rule, rank: rank + 1, word: word(row), cosine: format.rounded(cosines[row], 5) })),
      ),
    };
  }
}
