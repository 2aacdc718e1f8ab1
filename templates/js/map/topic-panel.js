/* The list of topics, and the chosen one with its verdicts. `on` has topic(key), near(), chooseRow(row) and names(rows). */
(function (map) {
  const { element, format, message, messageParts } = Flatwords;

  class TopicPanel {
    constructor(root, noun, on) {
      Object.assign(this, { noun, on });
      this.panel = root.querySelector(".map-topic");
      this.list = root.querySelector(".map-topics");
      this.status = this.panel.insertAdjacentElement(
        "afterend",
        element("p", { class: "visually-hidden", role: "status" }),
      );
    }

    /** Choose a topic from a control that is about to go or be hidden. Focus follows to where the answer is. */
    choose(key) {
      this.following = true;
      this.on.topic(key);
    }

    show({ points, layout, topic: key }) {
      const { lists, topics } = map;
      if (points !== this.points) {
        const top = lists.bars(topics.ofLevel(points, 0), (topic) => this.choose(topic.key));
        this.list.lastElementChild.replaceWith(top);
      }
      const topic = layout?.placements ? topics.find(points, key) : undefined;
      this.panel.hidden = !topic;
      this.list.hidden = Boolean(topic) || !points.topics;
      if (topic && (key !== this.key || layout !== this.layout)) this.#fill(points, layout, topic);
      if (this.following)
        topic ? lists.takeFocus(this.panel) : this.list.firstElementChild.focus({ preventScroll: true });
      Object.assign(this, { points, layout, key, following: false });
    }

    #fill(points, layout, topic) {
      const { lists, topics } = map;
      const { noun, on } = this;
      const size = message("map.topic.size", { count: topic.size, noun, share: share(topic.size / points.count) });
      const findings = [topic.real, layout.placements[topic.level][topic.index].drawn];
      const parent = topics
        .lineage(points, topic)
        .reverse()
        .find((other) => other.size > topic.size);
      const upwards = parent && lists.button(element("bdi", {}, parent.name), () => this.choose(parent.key));
      const children = topics.children(points, topic);
      this.panel.style.setProperty("--topic", topic.colour);
      lists.refill(
        this.panel,
        element(
          "div",
          { class: "map-head" },
          element("bdi", {}, topic.name),
          lists.clearButton(message("map.topic.clear"), () => this.choose(null)),
        ),
        element("p", { class: "map-size" }, size, " ", lists.button(message("map.word.look_closer"), on.near)),
        element("dl", { class: "map-findings" }, findings.map(lists.finding)),
        lists.section(message("map.topic.typical"), lists.rows(points, topic.typical, on)),
        ...(children.length > 1
          ? [
              lists.section(
                message("map.topic.children"),
                lists.bars(children, (child) => this.choose(child.key)),
              ),
            ]
          : []),
        ...(parent ? [element("p", { class: "map-size" }, messageParts("map.topic.within", { parent: upwards }))] : []),
      );
      this.status.textContent = [topic.name, size, ...findings.map((one) => `${one.topic} ${one.answer}`)].join(". ");
    }
  }

  /** A share as a percentage, with a decimal if it is small. */
  const share = (value) => format.percent(value, value < 0.095 ? 1 : 0);

  map.TopicPanel = TopicPanel;
  map.share = share;
})((Flatwords.map ??= {}));
