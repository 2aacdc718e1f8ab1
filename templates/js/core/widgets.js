/* global address, bindControls, bindToolbar, colour, createState, darkScheme, element, format, load, loadEmbed, loaded,
   message, messageParts, reducedMotion, svgElement */

/** How near the viewport a figure comes before it mounts. */
const MOUNT_MARGIN = "400px";

/** Every figure of the page by its id, the one last touched first. */
let figures = new Map();

function writeAddress(touched) {
  figures = new Map([[touched, figures.get(touched)], ...figures]);
  address.write([...figures].map(([id, { state }]) => [id, state.departures()]));
}

function scrollToLinked(linked) {
  const id = [...linked.keys()].find((name) => figures.has(name));
  figures.get(id)?.root.scrollIntoView({ behavior: "instant" });
}

async function mountFigure({ root, state, toolbar }, mount) {
  const inline = root.querySelector("script.figure-data");
  await mount({
    root,
    state,
    load,
    data: inline ? JSON.parse(inline.textContent) : await load(root.dataset.src),
    offer: toolbar.offer,
    vega: () => loadEmbed(() => root.setAttribute("data-live", "")),
    onTheme: (listener) => darkScheme.addEventListener("change", listener),
    action(name, handler) {
      root.addEventListener("click", (event) => {
        if (event.target.closest("[data-action]")?.dataset.action === name) handler(event);
      });
    },
  });
  root.setAttribute("data-ready", "");
}

function whenNear(root) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: MOUNT_MARGIN },
    );
    observer.observe(root);
  });
}

function widget(name, mount) {
  for (const figure of figures.values()) {
    if (figure.root.dataset.widget !== name) continue;
    whenNear(figure.root)
      .then(() => mountFigure(figure, mount))
      .catch((error) => {
        figure.toolbar.say("Could not load. Reload to try again.", { stay: true });
        reportError(error);
      });
  }
}

function start() {
  const linked = address.read();
  for (const root of document.querySelectorAll("figure.figure")) {
    const state = createState(linked.get(root.id), () => writeAddress(root.id));
    bindControls(root, state);
    figures.set(root.id, { root, state, toolbar: bindToolbar(root, state) });
    if (!root.dataset.widget) root.setAttribute("data-ready", "");
  }
  // After a reload or Back, the browser's own memory of the place is better than the link's.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") scrollToLinked(linked);

  addEventListener("hashchange", () => {
    const next = address.read();
    if (!next.size && location.hash) return; // An ordinary anchor leaves the figures as they are.
    figures.forEach(({ state }, id) => state.restore(next.get(id)));
    scrollToLinked(next);
  });
}

window.Flatwords = { widget, loaded, element, format, svg: svgElement, colour, reducedMotion, message, messageParts };
start();
