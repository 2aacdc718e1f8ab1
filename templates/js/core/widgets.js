/* global bindControls, bindToolbar, colour, createLoadStatus, createState, darkScheme, element, fitToWindow,
   format, inflated, isolateEmbedded, linkBack, load, loadEmbed, loaded, message, messageParts, reducedMotion, svgElement, urlState */

/** How near the viewport a figure comes before it mounts. */
const MOUNT_MARGIN = "400px";

/** Every figure of the page by its id, the one last touched first. */
let figures = new Map();
const widgetNames = new Set();

function writeUrl(anchor) {
  urlState.write(
    urlState.link(
      [...figures].map(([id, { state }]) => [id, state.departures()]),
      anchor,
    ),
  );
}

function onTouched(id) {
  figures = new Map([[id, figures.get(id)], ...figures]);
  // Waits for the figure to react, as what is on screen decides what the link carries.
  queueMicrotask(writeUrl);
}

/** Opens the folds around a link's target and, unless the browser remembers the reader's place, scrolls to it. */
function reveal({ anchor, figures: linked }) {
  const target = [anchor, ...linked.keys()].map((id) => id && document.getElementById(id)).find(Boolean);
  for (let part = target; part; part = part.parentElement) if (part.matches("details")) part.open = true;
  if (!urlState.isRevisit()) target?.scrollIntoView({ behavior: "instant" });
}

async function mountFigure({ root, state, offer, status }, mount) {
  const inline = root.querySelector("script.figure-data");
  await mount({
    root,
    state,
    load,
    offer,
    data: await status.request(() => (inline ? JSON.parse(inline.textContent) : load(root.dataset.src))),
    request: status.request,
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
  widgetNames.add(name);
  for (const figure of figures.values()) {
    if (figure.root.dataset.widget !== name) continue;
    whenNear(figure.root)
      .then(() => mountFigure(figure, mount))
      .catch((error) => {
        figure.status.fail();
        throw error;
      });
  }
}

function start() {
  const linked = urlState.read();
  const embedded = isolateEmbedded();
  // Within a frame, scrolling to a figure would scroll the page around the frame too.
  const isAlone = document.documentElement.classList.contains("alone");
  if (!isAlone) reveal(linked);
  for (const root of document.querySelectorAll("figure.figure")) {
    const isMounted = () => root.hasAttribute("data-ready");
    const state = createState(linked.figures.get(root.id), () => onTouched(root.id), isMounted);
    bindControls(root, state);
    const status = createLoadStatus(root, state);
    figures.set(root.id, { root, state, status, offer: bindToolbar(root, state) });
    if (!root.dataset.widget) root.setAttribute("data-ready", "");
    if (root === embedded) linkBack(root, state);
    if (isAlone) fitToWindow(root);
    status.show();
  }
  urlState.write(location.href);
  // In Contents, the link to this very page would reload it without its figures' state.
  document.querySelector("a[aria-current=page]")?.setAttribute("href", "#top");

  addEventListener("hashchange", () => {
    const next = urlState.read();
    const isPlainAnchor = next.anchor && !next.figures.size && !urlState.isRevisit();
    if (!isPlainAnchor) figures.forEach(({ state }, id) => state.restore(next.figures.get(id)));
    if (!isAlone) reveal(next);
    if (isPlainAnchor) writeUrl(next.anchor);
    else urlState.write(location.href);
  });
  addEventListener("load", () => {
    for (const { root, status } of figures.values()) {
      if (root.dataset.widget && !widgetNames.has(root.dataset.widget)) status.fail();
    }
  });
}

window.Flatwords = {
  widget, loaded, inflated, element, format, svg: svgElement, colour, reducedMotion, message, messageParts,
};
start();
