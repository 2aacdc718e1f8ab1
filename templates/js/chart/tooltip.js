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
