/* global element, message, urlState */
/* exported embedSnippet, fitToWindow, isolateEmbedded, linkBack */

/*
 * One figure in an iframe. Its address is its own page's with "?embed=ID", so a site needs no further files.
 * css/alone.css lays it out.
 */

const FRAME_HEIGHT = 640;
const SMALLEST_STAGE = 180;
const STAGE_MARGIN = 12;
const ENTITIES = { "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;" };
const THIS_COMPUTER = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\]|)$/;

/** Returns a figure's iframe as HTML `code`, and whether its address `isLocal`, and so of no use to others. */
function embedSnippet(root, state) {
  const address = new URL(document.querySelector("link[rel=canonical]")?.href ?? location.href);
  address.search = new URLSearchParams({ embed: root.id });
  // With an anchor, the browser would scroll the embedding page to the frame.
  address.hash = urlState.link([[root.id, state.departures()]]).hash;
  const attributes = Object.entries({
    src: address.href,
    title: root.querySelector(".figure-body").getAttribute("aria-label"),
    width: "100%",
    height: String(FRAME_HEIGHT),
    loading: "lazy",
    style: "border:0",
  }).map(([name, value]) => `${name}="${value.replace(/[&"<>]/g, (sign) => ENTITIES[sign])}"`);
  return { code: `<iframe ${attributes.join(" ")}></iframe>`, isLocal: THIS_COMPUTER.test(address.hostname) };
}

/** Strips the page down to the figure that its address names, and returns that. An unknown id leaves the page whole. */
function isolateEmbedded() {
  const id = new URLSearchParams(location.search).get("embed");
  const root = [...document.querySelectorAll("figure.figure")].find((figure) => figure.id === id);
  const title = document.querySelector(".wordmark")?.textContent;
  document.documentElement.classList.remove("isolating");
  if (!root || title === undefined) return null;
  const link = element("a", { target: "_blank", rel: "noopener" }, message("alone.open", { site: title }));
  root.classList.add("wide");
  document.documentElement.classList.add("alone", "embedded");
  document.body.replaceChildren(element("main", null, root), element("footer", { class: "link-back" }, link));
  return root;
}

/** Keeps the link under an embedded figure pointing at the same view on the whole page. */
function linkBack(root, state) {
  const update = () => {
    const address = urlState.link([[root.id, state.departures()]], root.id);
    address.search = "";
    document.querySelector(".link-back a").href = address;
  };
  // What a link carries depends on what is on screen, so the figure must react first.
  state.onChange(() => queueMicrotask(update));
  update();
}

/** Keeps a lone map small enough to show in the window together with its score. */
function fitToWindow(root) {
  const [stage, score] = [".map-lone .map-stage", ".map-score"].map((part) => root.querySelector(part));
  if (!stage || !score) return;
  function fit() {
    const [picture, sentence] = [stage, score.parentElement].map((part) => part.getBoundingClientRect());
    const above = picture.top - document.body.getBoundingClientRect().top;
    const below = sentence.top < picture.bottom ? 0 : sentence.bottom - picture.bottom;
    const footer = document.querySelector(".link-back")?.offsetHeight ?? 0;
    const room = innerHeight - above - below - footer - STAGE_MARGIN;
    root.style.setProperty("--stage-room", `${Math.max(SMALLEST_STAGE, Math.floor(room))}px`);
  }
  addEventListener("resize", fit);
  fit();
}
