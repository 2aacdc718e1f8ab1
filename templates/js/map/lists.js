/* The small parts that the panels beside a map are made of. */
(function (map) {
  const { element, format } = Flatwords;
  const LONGEST_ROW = 200;

  function button(content, onClick, attributes) {
    const made = element("button", { type: "button", ...attributes }, content);
    made.addEventListener("click", onClick);
    return made;
  }

  const clearButton = (label, onClick) => button("×", onClick, { class: "map-clear", "aria-label": label });

  /** A list of {name, size, colour, note?} with bars, as the macro `bars` in figures/map-parts.html makes it. */
  function bars(entries, choose) {
    const most = Math.max(1, ...entries.map(({ size }) => size));
    const item = (entry) => {
      const size = element("small", {}, entry.note ?? format.number(entry.size, 0));
      const made = button([element("bdi", {}, entry.name), " ", size], () => choose(entry));
      made.style.setProperty("--topic", Flatwords.colour(entry.colour));
      made.style.setProperty("--share", entry.size / most);
      return element("li", {}, made);
    };
    return element("ul", { class: "map-bars" }, entries.map(item));
  }

  /** A list of rows to choose from. `on.names` loads their labels; if that fails, choosing one tries again. */
  function rows(points, listed, on) {
    const item = (row) => {
      const label = element("bdi", {}, "…");
      const made = element(
        "li",
        {},
        button(label, () => on.chooseRow(row)),
      );
      const fill = () => (label.textContent = map.labels.shorten(map.scene.labelOf(points, row), LONGEST_ROW));
      if (points.words[row] === undefined) on.names([row]).then(fill, () => {});
      else fill();
      return made;
    };
    return element("ul", { class: "map-rows" }, listed.map(item));
  }

  const section = (title, ...content) =>
    element("div", { class: "map-section" }, element("p", { class: "map-heading" }, title), ...content);

  /** One line of a verdict, for a <dl>. */
  function finding({ topic, grade, answer, reason }) {
    const question = element("dt", {}, `${topic} `, element("b", { "data-grade": grade }, answer));
    return element("div", {}, question, element("dd", {}, reason));
  }

  /** Replace what a panel holds. If the control in use goes with it, focus stays in the panel. */
  function refill(panel, ...content) {
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...content);
    if (hadFocus) takeFocus(panel);
  }

  function takeFocus(panel) {
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
  }

  map.lists = { button, clearButton, bars, rows, section, finding, refill, takeFocus };
})((Flatwords.map ??= {}));
