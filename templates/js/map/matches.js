/*
 * A search that marks every match: its box, from the macro `finder` in figures/map-parts.html, and its answer.
 * `on` has find(typed), submit(typed), topic(key), chooseRow(row) and names(rows).
 */
(function (map) {
  const { element, message } = Flatwords;
  const LISTED = 5;
  const LISTED_MORE = 20;
  const MOST_TOPICS = 6;

  /** The topics with most matches, at the finest level. */
  function byTopic(points, colouring) {
    const topics = map.topics.ofLevel(points, points.topics.length - 1);
    const counts = map.colouring.tally(colouring, points.topicOf, topics.length);
    return topics
      .map((topic, index) => ({ ...topic, size: counts[index], share: counts[index] / topic.size }))
      .filter(({ size }) => size)
      .sort((one, other) => other.size - one.size);
  }

  class Matches {
    constructor(root, on) {
      Object.assign(this, {
        on,
        input: root.querySelector(".map-search input"),
        panel: root.querySelector(".map-matches"),
      });
      const { input } = this;
      this.count = element("p", { role: "status" });
      this.body = element("div", { class: "map-sections" });
      const clear = map.lists.clearButton(message("map.matches.clear"), () => {
        on.find("");
        if (!matchMedia("(pointer: coarse)").matches) input.focus();
      });
      this.panel.append(element("div", { class: "map-head" }, this.count, clear), this.body);
      input.addEventListener("input", () => on.find(input.value.trim()));
      input.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        // On a phone the keyboard would go on hiding the map.
        if (matchMedia("(pointer: coarse)").matches) input.blur();
        on.submit(input.value.trim());
      });
    }

    /** Keep the box in step with the state, which a link or a button may have changed. */
    showTyped(typed) {
      if (this.input.value.trim() !== typed) this.input.value = typed;
    }

    show({ shown: { points, matches, find }, colouring }) {
      this.panel.hidden = !matches || !colouring;
      if (this.panel.hidden || colouring === this.colouring) return;
      this.colouring = colouring;
      const { lists } = map;
      const [count, left, typed] = [colouring.inFocus, colouring.leftOut, map.captions.quoted(find)];
      this.count.textContent = message(count + left ? "map.matches.count" : "map.matches.none", { count, typed });
      lists.refill(
        this.body,
        ...(left ? [element("p", { class: "map-size" }, message("map.matches.hidden", { count: left }))] : []),
        ...(count && points.topics ? [this.#topics(byTopic(points, colouring))] : []),
        ...(count ? [this.#rows(points, colouring)] : []),
      );
    }

    #topics(topics) {
      const noted = (topic) => ({
        ...topic,
        note: message("map.matches.share", { count: topic.size, share: map.share(topic.share) }),
      });
      const list = (listed) => map.lists.bars(listed.map(noted), ({ key }) => this.on.topic(key));
      return this.#growing(message("map.matches.by_topic"), (length) => {
        const listed = topics.slice(0, length ? topics.length : MOST_TOPICS);
        return [list(listed.slice(length)), listed.length, topics.length];
      });
    }

    #rows(points, { ofRow, inFocus }) {
      let next = 0;
      return this.#growing(message("map.matches.first"), (length) => {
        const rows = [];
        for (; next < ofRow.length && rows.length < (length ? LISTED_MORE : LISTED); next++)
          if (ofRow[next]) rows.push(next);
        const list = map.lists.rows(points, rows, this.on);
        // An offensive word is listed only for a reader who typed it. See offensive.py.
        const withhold = () =>
          rows.forEach((row, at) => {
            const isTyped = map.scene.labelOf(points, row).toLowerCase() === this.input.value.trim().toLowerCase();
            list.children[at].hidden = !isTyped && points.unsuggested.includes(row);
          });
        this.on.names(rows).then(withhold, () => {});
        return [list, length + rows.length, inFocus];
      });
    }

    /** A section with a button for more. `extend(length)` returns the next list, the new length, and the most. */
    #growing(title, extend) {
      let length = 0;
      const grow = () => {
        const [list, reached, most] = extend(length);
        more.before(list);
        if (length) list.querySelector("button").focus({ preventScroll: true });
        [length, more.hidden] = [reached, reached >= most];
      };
      const more = map.lists.button(message("map.table.more"), grow, { class: "map-text-button" });
      const section = map.lists.section(title, more);
      grow();
      return section;
    }
  }

  map.Matches = Matches;
})((Flatwords.map ??= {}));
