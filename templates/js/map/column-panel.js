/* The legend of the column that colours the dots, which is also its filter, and a list of the filters in force. */
(function (map) {
  const { element, format, message } = Flatwords;

  /** Bars to press, one for each category. Each of these returns its element, and a function that updates it. */
  function categories(column, choose) {
    let chosen = [];
    const entries = column.bins.map((name, bin) => ({
      name,
      bin,
      size: column.counts[bin],
      colour: column.colours[bin],
    }));
    const list = map.lists.bars(entries, ({ bin }) =>
      choose(chosen.includes(bin) ? chosen.filter((other) => other !== bin) : [...chosen, bin]),
    );
    list.setAttribute("aria-label", message("map.filter.categories", { column: column.name }));
    const update = (bins, counts) => {
      chosen = bins;
      list.querySelectorAll("button").forEach((button, bin) => {
        button.setAttribute("aria-pressed", bins.includes(bin));
        button.style.setProperty("--share", counts[bin] / column.counts[0]);
        button.lastElementChild.textContent = format.number(counts[bin], 0);
      });
    };
    return [list, update];
  }

  /** Drag across some bars to choose them. A tap on the one that is chosen lets it go. */
  function listenToBrush(plot, count, chosen, choose) {
    let drag = null;
    const binAt = ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      return map.geometry.clamp(Math.floor(((clientX - left) / width) * count), 0, count - 1);
    };
    plot.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      drag = { from: binAt(event), moved: false };
      plot.setPointerCapture(event.pointerId);
    });
    plot.addEventListener("pointermove", (event) => {
      if (drag && (drag.moved ||= binAt(event) !== drag.from)) choose([drag.from, binAt(event)]);
    });
    plot.addEventListener("pointerup", () => {
      if (drag && !drag.moved) choose(String(chosen()) === String(drag.from) ? [] : [drag.from]);
      drag = null;
    });
    plot.addEventListener("pointercancel", () => (drag = null));
  }

  /** A histogram to brush, and two menus that do the same by keyboard. */
  function histogram(column, choose) {
    const [last, most] = [column.bins.length - 1, Math.max(...column.counts)];
    let chosen = [];
    const bars = column.counts.map((count, bin) => {
      const bar = element("span", {}, element("i"));
      bar.style.setProperty("--all", count / most);
      bar.style.setProperty("--topic", column.colours[bin]);
      return bar;
    });
    const plot = element("div", { class: "map-histogram", "aria-hidden": "true" }, bars);
    const ordered = (bins) => choose(bins.sort((one, other) => one - other));
    listenToBrush(plot, bars.length, () => chosen, ordered);
    const menus = [0, 1].map(() =>
      element(
        "select",
        { autocomplete: "off" },
        column.bins.map((name, bin) => element("option", { value: bin }, name)),
      ),
    );
    for (const menu of menus) {
      menu.addEventListener("change", () => {
        const ends = menus.map(({ selectedIndex }) => selectedIndex);
        ordered(ends[0] === 0 && ends[1] === last ? [] : ends);
      });
    }
    const labels = [message("map.filter.from"), message("map.filter.to")].map((text, end) =>
      element("label", {}, element("span", {}, text), menus[end]),
    );
    const update = (bins, counts) => {
      chosen = bins;
      const [low = 0, high = bins.length ? low : last] = bins;
      [menus[0].selectedIndex, menus[1].selectedIndex] = [low, high];
      bars.forEach((bar, bin) => {
        bar.title = message("map.filter.bin", { name: column.bins[bin], count: counts[bin] });
        bar.style.setProperty("--share", counts[bin] && Math.max(0.02, counts[bin] / most));
        bar.classList.toggle("is-brushed", bins.length > 0 && bin >= low && bin <= high);
      });
    };
    const hint = element("p", { class: "map-footnote" }, message("map.filter.hint"));
    return [element("div", {}, plot, element("div", { class: "map-ends" }, labels), hint), update];
  }

  class ColumnPanel {
    /** `filter(heading, names)` is called with the names of the bins that the reader chose. */
    constructor(root, noun, filter) {
      Object.assign(this, {
        noun,
        filter,
        panel: root.querySelector(".map-column"),
        list: root.querySelector(".map-filters"),
      });
    }

    show({ shown: { points, colour, filter }, colouring }) {
      if (!colouring || colouring === this.colouring) return;
      this.colouring = colouring;
      const column = map.filters.colouredColumn(points, colour);
      const filters = map.filters.resolve(points, filter);
      if (column !== this.column) {
        const choose = (bins) =>
          this.filter(
            column.name,
            [...new Set(bins)].map((bin) => column.bins[bin]),
          );
        const [made, update] = column ? (column.kind === "category" ? categories : histogram)(column, choose) : [];
        this.panel.replaceChildren(...(made ? [made] : []));
        Object.assign(this, { column, update });
      }
      if (column?.codes) {
        const counts = colouring.narrowed
          ? map.colouring.tally(colouring, column.codes, column.bins.length)
          : column.counts;
        this.update(filters.find((one) => one.column === column)?.bins ?? [], counts);
      }
      const chips = filters.map((one) => {
        const { name } = one.column;
        const remove = map.lists.clearButton(message("map.filter.remove", { column: name }), () =>
          this.filter(name, []),
        );
        return element("li", { class: "map-head" }, element("bdi", {}, map.filters.describe(one)), remove);
      });
      const count = element("li", {}, message("map.filter.count", { count: colouring.inFocus, noun: this.noun }));
      map.lists.refill(this.list, ...(chips.length ? [...chips, count] : []));
    }
  }

  map.ColumnPanel = ColumnPanel;
})((Flatwords.map ??= {}));
