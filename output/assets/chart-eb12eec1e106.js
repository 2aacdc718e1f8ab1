(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {"chart.keyboard":"Chart. Arrow keys step through its values."});
/* exported attachTooltip */

/** A pointer further than this many pixels from every mark points at nothing. */
const REACH = 60;
const ARROW_STEPS = new Map([
  ["ArrowRight", 1],
  ["ArrowDown", 1],
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
]);

function distanceTo(box, x, y) {
  return Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
}

/**
 * Describes the mark nearest to a pointer or a tap, or the one reached by arrow keys.
 * `describe` turns a row into [title, text] pairs. Returns a function that hides the tooltip.
 */
function attachTooltip(stage, describe) {
  const { element } = Flatwords;
  const tip = element("div", { class: "chart-tip", role: "status" });
  const ring = element("div", { class: "chart-ring", hidden: "" });
  const marks = () => [...stage.querySelectorAll(".rows_marks > path")];
  let current;

  function show(mark) {
    if (mark === current) return;
    current = mark;
    ring.hidden = !mark;
    // Vega keeps each mark's row on its element.
    const lines = mark ? describe(mark.__data__.datum) : [];
    const line = ([title, text]) => element("div", { dir: "auto" }, `${title} `, element("b", { dir: "auto" }, text));
    tip.replaceChildren(...lines.map(line));
    if (!mark) return;

    const frame = stage.getBoundingClientRect();
    const box = mark.getBoundingClientRect();
    const [x, y] = [box.left + box.width / 2 - frame.left, box.top + box.height / 2 - frame.top];
    const isPoint = mark.parentNode.classList.contains("mark-symbol");
    const [width, height] = isPoint ? [15, 15] : [box.width + 4, box.height + 4];
    ring.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px;border-radius:${isPoint ? 8 : 2}px`;

    // Above the mark where there is room, as a finger hides what is below it.
    const above = y - height / 2 - tip.offsetHeight - 8;
    const left = Math.max(0, Math.min(x - tip.offsetWidth / 2, frame.width - tip.offsetWidth));
    tip.style.translate = `${left}px ${above < -20 ? y + height / 2 + 8 : above}px`;
  }

  function point({ clientX, clientY }) {
    let [best, least] = [undefined, REACH];
    for (const mark of marks()) {
      const distance = distanceTo(mark.getBoundingClientRect(), clientX, clientY);
      if (distance < least) [best, least] = [mark, distance];
    }
    show(best);
  }

  const hide = () => show(undefined);
  stage.addEventListener("click", point);
  stage.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event));
  stage.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hide());
  stage.addEventListener("blur", hide);
  stage.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hide();
    if (!ARROW_STEPS.has(event.key)) return;
    event.preventDefault();
    const all = marks();
    show(all[current ? (all.indexOf(current) + ARROW_STEPS.get(event.key) + all.length) % all.length : 0]);
  });
  stage.tabIndex = 0;
  stage.setAttribute("role", "group");
  stage.setAttribute("aria-label", Flatwords.message("chart.keyboard"));
  stage.append(ring, tip);
  return hide;
}

/* global attachTooltip */

/** As in css/chart.css, which chooses between the two still pictures. */
const isBroad = matchMedia("(min-width: 40rem)");

Flatwords.widget("chart", async (figure) => {
  const { element } = Flatwords;
  const [chart, embed] = await figure.request(() => Promise.all([figure.load(figure.data), figure.vega()]));
  const picture = figure.root.querySelector(".chart-picture");
  const describe = (row) => chart.columns.map(({ text, title }) => [title, row[text]]);
  const hideTooltip = attachTooltip(figure.root.querySelector(".chart-stage"), describe);
  let rows;
  let view;
  let drawing = Promise.resolve();

  // A new view each time, as Vega's scales would remember the order of an earlier choice's names.
  async function draw() {
    const size = isBroad.matches ? "broad" : "narrow";
    const replaced = view;
    // Vega writes into the rows that it is given.
    ({ view } = await embed(picture, chart.specs[size], { data: { rows: rows.map((row) => ({ ...row })) } }));
    picture.dataset.size = size;
    replaced?.finalize();
    hideTooltip();
    const lines = rows.slice(0, chart.tableRows).map(describe);
    figure.root
      .querySelector("tbody")
      .replaceChildren(...lines.map((line) => element("tr", {}, line.map(([, text]) => element("td", {}, text)))));
  }

  /** Draws in turn, and skips choices that a moving slider has already left behind. */
  function redraw() {
    const wanted = rows;
    drawing = drawing.then(() => wanted === rows && draw());
  }

  const choices = Flatwords.choices(figure, chart, (chosen) => {
    rows = chosen.rows;
    redraw();
  });
  isBroad.addEventListener("change", redraw);
  await drawing;

  figure.offer({
    svg: () => drawing.then(async () => Flatwords.captioned(await view.toSVG(), choices.caption())),
    spec: () => ({
      ...chart.source,
      ...(choices.caption().length && { title: choices.caption(), autosize: "pad", padding: 5 }),
      datasets: { ...chart.source.datasets, rows },
    }),
    rows: () => rows.map((row) => choices.csvRow(chart.columns.map(({ field, name }) => [name, row[field]]))),
  });
});

})();
