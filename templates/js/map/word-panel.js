/*
 * The chosen word's neighbours as lists, for the macro `word` in figures/map-parts.html.
 *
 *   const panel = new Flatwords.map.WordPanel(element, { choose(word) {}, spot(word) {}, near() {} });
 *   panel.show(view);   // after each view.show()
 */
(function (map) {
  const { element } = Flatwords;
  const quoted = (points, row) => `“${map.labels.shorten(map.scene.labelOf(points, row), 60)}”`;
  const ordinal = (rank) => ["", "second ", "third "][rank] ?? `${rank + 1}th `;

  /** What one neighbour shows about the map. */
  function explanation({ points, layout }, chosen, { row, fate }) {
    const [word, other] = [quoted(points, chosen), quoted(points, row)];
    const truth = `In the full space, ${other} is the ${ordinal(points.neighbours[chosen].indexOf(row))}nearest to ${word}`;
    if (fate === "kept") return `${truth}, and the map keeps it close.`;
    if (fate === "lost") {
      const closer = map.neighbours.countNearer(layout.coords, chosen, row);
      return `${truth}. The map puts ${closer.toLocaleString("en")} others closer.`;
    }
    const [first, second] = points.neighbours[row].map((near) => quoted(points, near));
    return (
      `The map invented this. ${other} is drawn close to ${word}, but is not among its ` +
      `${map.neighbours.count(points)} nearest in the full space. There, ${other} is closest to ${first} and ${second}.`
    );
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
      this.root.tabIndex = -1;
      this.root.focus({ preventScroll: true });
      this.on.choose(word);
    }

    show({ shown, neighbours }) {
      const { root } = this;
      const { points, layout, word, spot } = shown;
      const opening = !this.opened;
      this.opened = true;
      const absent = word && layout && !neighbours.length;
      this.hint.textContent = absent ? `“${map.labels.shorten(word)}” isn’t on this map.` : this.invitation;
      this.hint.hidden = neighbours.length > 0 || !layout;
      root.querySelector(".map-chosen").hidden = !neighbours.length;
      root.querySelector(".map-explanation")?.remove();
      if (!neighbours.length) return;

      const chosen = map.scene.rowOf(points, word);
      const name = (row) => element("bdi", {}, map.scene.labelOf(points, row));
      const withFate = (fate) => neighbours.filter((neighbour) => neighbour.fate === fate);
      const head = root.querySelector(".map-word-head p");
      head.replaceChildren(name(chosen), ` keeps ${withFate("kept").length} of ${map.neighbours.count(points)}`);
      let news = head.textContent;

      // The buttons are kept while only the spotlight moves, so that the one in use keeps its focus.
      if (neighbours !== this.listed) {
        this.listed = neighbours;
        this.buttons = new Map(
          neighbours.map(({ row, closeness }) => {
            const button = element("button", { type: "button" }, name(row), " ", element("small", {}, closeness));
            button.addEventListener("click", () =>
              this.on.spot(button.ariaPressed === "true" ? null : points.words[row]),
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

      const spotted = neighbours.find(({ row }) => points.words[row] === spot);
      if (spotted) {
        news = explanation(shown, chosen, spotted);
        const onwards = element("button", { type: "button" }, `Go to ${quoted(points, spotted.row)}`);
        onwards.addEventListener("click", () => this.#leaveFor(spot));
        root
          .querySelector(`[data-fate="${spotted.fate}"]`)
          .append(element("div", { class: "map-explanation" }, news, " ", onwards));
      }
      // What the page opened with is no news.
      const status = root.querySelector("[role=status]");
      if (!opening && status.textContent !== news) status.textContent = news;
    }
  }

  map.WordPanel = WordPanel;
})((Flatwords.map ??= {}));
