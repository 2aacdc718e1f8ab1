/*
 * The chosen word's neighbours as lists, for the macro `word` in figures/map-parts.html.
 *
 *   const panel = new Flatwords.map.WordPanel(element, { choose(word) {}, spot(word) {}, near() {}, topic(key) {} });
 *   panel.show(view);   // after each view.show()
 */
(function (map) {
  const { element, message } = Flatwords;
  const quoted = (points, row) => map.captions.quoted(map.scene.labelOf(points, row));

  /** What one neighbour, at some index of the list, shows about the map. */
  function explanation({ points, layout }, chosen, { row, fate }, index) {
    const [first, second] = points.neighbours[row].map((near) => quoted(points, near));
    return message(`map.explanation.${fate}`, {
      word: quoted(points, chosen),
      other: quoted(points, row),
      rank: message(`map.rank.${index < 3 ? index + 1 : "later"}`, { rank: index + 1 }),
      count: fate === "lost" ? map.neighbours.countNearer(layout, chosen, row) : map.neighbours.count(points),
      first,
      second,
    });
  }

  /** A row's whole text and its label. Where the label is only the text cut short, the text takes its place. */
  function titleAndText(points, row) {
    const [label, text] = [map.scene.labelOf(points, row), points.detailsOf?.[row]?.text];
    const squashed = (some) => some.replace(/\s+/g, "");
    const isCut = text && squashed(text).startsWith(squashed(label.replace(/…$/, "")));
    return isCut && label.endsWith("…") ? [text] : [label, text];
  }

  /** What a table says of a row, and its topics. */
  function details({ points, topics }, row, chooseTopic) {
    const { link, cells = [] } = points.detailsOf?.[row] ?? {};
    const [, text] = titleAndText(points, row);
    // A topic with the same rows as its parent has the same name.
    const lineage = topics ? map.topics.ofRow(points, row) : [];
    const buttons = lineage
      .filter(({ size }, level) => size !== lineage[level + 1]?.size)
      .map(({ name, key }) => map.lists.button(element("bdi", {}, name), () => chooseTopic(key)));
    const group = (points.details || lineage.length > 0) && points.groups?.[row];
    const facts = [
      ...(buttons.length ? [[message("map.details.topic"), buttons]] : []),
      ...(group ? [[message("map.legend.group"), group]] : []),
      ...cells.map((cell, at) => [points.columns[at].name, cell]).filter(([, cell]) => cell),
    ].flatMap(([name, value]) => [element("dt", { dir: "auto" }, name), element("dd", { dir: "auto" }, value)]);
    const outwards = { href: link, target: "_blank", rel: "noopener noreferrer nofollow" };
    return [
      text && element("p", { class: "map-text", dir: "auto", tabindex: 0 }, text),
      facts.length && element("dl", {}, facts),
      /^https?:\/\//i.test(link ?? "") && element("a", outwards, message("map.details.link")),
    ].filter(Boolean);
  }

  class WordPanel {
    constructor(root, on) {
      Object.assign(this, { root, on });
      this.hint = root.querySelector(".map-hint");
      this.invitation = this.hint.textContent;
      root.querySelector('[data-word-button="near"]').addEventListener("click", () => on.near());
      root.querySelector('[data-word-button="clear"]').addEventListener("click", () => this.#leaveFor(null));
    }

    /** The button that was pressed is about to go, so focus moves to the panel and not to the top of the page. */
    #leaveFor(word) {
      map.lists.takeFocus(this.root);
      this.on.choose(word);
    }

    show({ shown, neighbours, spotted }) {
      const { root } = this;
      const { points, layout, word, spot } = shown;
      const opening = !this.opened;
      this.opened = true;
      const absent = word && layout && map.scene.rowOf(points, word) === undefined;
      this.hint.textContent = absent
        ? message("map.word.absent", { word: map.captions.quoted(word) })
        : this.invitation;
      this.hint.hidden = neighbours.length > 0 || !layout;
      root.querySelector(".map-chosen").hidden = !neighbours.length;
      root.querySelector(".map-explanation")?.remove();
      if (!neighbours.length) return;

      const chosen = map.scene.rowOf(points, word);
      const name = (row) => element("bdi", {}, map.scene.labelOf(points, row));
      const withFate = (fate) => neighbours.filter((neighbour) => neighbour.fate === fate);
      const [label, score] = root.querySelector(".map-word-head").children;
      const [title] = titleAndText(points, chosen);
      if (label.textContent !== title) label.textContent = title;
      score.textContent = map.captions.rowScore(shown, chosen);
      root.querySelector(".map-footnote").textContent = message(`map.closeness.${points.metric}`);
      let announcement = `${quoted(points, chosen)} ${score.textContent}`;

      // The buttons are kept while only `spot` changes, so that the one in use keeps its focus.
      const detailed = [neighbours, points.detailsOf?.[chosen]];
      if (detailed.some((part, at) => part !== this.detailed?.[at])) {
        this.detailed = detailed;
        root.querySelector(".map-details").replaceChildren(...details(shown, chosen, this.on.topic));
      }
      if (neighbours !== this.listed) {
        this.listed = neighbours;
        this.buttons = new Map(
          neighbours.map(({ row, closeness }) => {
            const number = element("small", {}, map.neighbours.closenessText(closeness));
            const button = element("button", { type: "button" }, name(row), " ", number);
            button.addEventListener("click", () =>
              this.on.spot(button.matches("[aria-pressed=true]") ? null : points.words[row]),
            );
            return [row, button];
          }),
        );
        for (const section of root.querySelectorAll("[data-fate]")) {
          const items = withFate(section.dataset.fate).map(({ row }) => element("li", {}, this.buttons.get(row)));
          section.querySelector("ul").replaceChildren(...items);
          section.hidden = !items.length;
        }
      }
      this.buttons.forEach((button, row) => button.setAttribute("aria-pressed", points.words[row] === spot));

      if (spotted && points.neighbours[spotted.row]) {
        announcement = explanation(shown, chosen, spotted, neighbours.indexOf(spotted));
        const onwards = element(
          "button",
          { type: "button" },
          message("map.word.go_to", { word: quoted(points, spotted.row) }),
        );
        onwards.addEventListener("click", () => this.#leaveFor(spot));
        root
          .querySelector(`[data-fate="${spotted.fate}"]`)
          .append(element("div", { class: "map-explanation" }, announcement, " ", onwards));
      }
      // A screen reader is told of changes, but not of the word that the page opened with.
      const status = root.querySelector("[role=status]");
      if (!opening && status.textContent !== announcement) status.textContent = announcement;
    }
  }

  map.WordPanel = WordPanel;
})((Flatwords.map ??= {}));
