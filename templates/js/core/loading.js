/* global element, fflate, message */
/* exported createLoadStatus, inflated, load, loaded */

const RETRY_DELAYS_MS = [1000, 3000, 10_000];
const loads = new Map();

class LoadError extends Error {}

/** Runs a script once, and resolves to what it gave to `loaded`. Unlike fetch, this works from file://. */
function load(path) {
  const carried = !loads.has(path) && document.querySelector(`script[data-file="${CSS.escape(path)}"]`);
  if (carried) {
    // A figure saved as one file carries its scripts as text. They run as soon as they are attached.
    const script = document.head.appendChild(element("script", null, carried.textContent));
    loads.set(path, Promise.resolve(script.payload));
    [script, carried].forEach((used) => used.remove());
  } else if (!loads.has(path)) {
    const script = element("script", { src: path });
    loads.set(
      path,
      new Promise((resolve, reject) => {
        script.onload = () => resolve(script.payload);
        script.onerror = () => {
          loads.delete(path); // So that a retry makes a new request.
          script.remove();
          reject(new LoadError(`Could not load ${path}`));
        };
      }),
    );
    document.head.append(script);
  }
  return loads.get(path);
}

function loaded(value) {
  document.currentScript.payload = value;
}

/** The value of some JSON that is deflated and in base64. iOS 15 has no decompression of its own. */
function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return JSON.parse(new TextDecoder().decode(fflate.inflateSync(bytes)));
}

/**
 * Tells the reader when a figure is behind its controls. The figure gets `data-loading` ("pending" or "failed"),
 * and its parts marked `data-result` are veiled under a notice.
 */
function createLoadStatus(root, state) {
  const RESULTS = "[data-result]";
  const body = root.querySelector(".figure-body");
  const text = element("span", { role: "status" });
  const button = element("button", { type: "button" }, message("figure.retry"));
  const notice = body.appendChild(element("div", { class: "load-notice", hidden: "" }, text, button));
  let current = { status: root.dataset.widget ? "pending" : null, stale: RESULTS };

  function show() {
    const { status, stale } = current;
    // The picture drawn at build time is right for as long as the state is the default.
    const outdated = status && (root.hasAttribute("data-ready") || state.departures().size > 0);
    const veiled = outdated ? [...root.querySelectorAll(stale)] : [];
    root.querySelectorAll(".is-stale").forEach((part) => part.classList.toggle("is-stale", veiled.includes(part)));
    veiled.forEach((part) => part.classList.add("is-stale"));
    root.querySelectorAll("[data-download]").forEach((item) => (item.disabled = Boolean(status)));
    notice.hidden = !outdated && status !== "failed";
    button.hidden = status !== "failed";
    if (notice.hidden) {
      delete root.dataset.loading;
      text.textContent = "";
      return;
    }
    root.dataset.loading = status;
    text.textContent = status === "failed" ? message("figure.load_failed") : message("figure.loading");
    // Measuring lays the page out, and data that is at hand comes before the next frame.
    requestAnimationFrame(() => notice.hidden || placeNotice(current.stale));
  }

  function placeNotice(stale) {
    const part = [...root.querySelectorAll(stale)].find((each) => each.offsetHeight) ?? body;
    const [box, frame] = [part, body].map((each) => each.getBoundingClientRect());
    notice.style.top = `${box.top - frame.top + Math.min(box.height, 300) / 2}px`;
    notice.style.left = `${box.left - frame.left + box.width / 2}px`;
  }

  /**
   * Resolves to the result of `task`, an async function that loads files, or to null if a later request has
   * replaced this one. A failed load is retried: a few times unasked, on coming online, and by the button.
   * `stale` selects the parts that are out of date meanwhile.
   */
  async function request(task, { stale = RESULTS } = {}) {
    current.retry?.();
    const own = (current = { status: "pending", stale });
    for (let attempt = 0; own === current; attempt++) {
      show();
      try {
        const result = await task();
        if (own !== current) break;
        own.status = null;
        show();
        return result;
      } catch (error) {
        if (own !== current) break;
        own.status = "failed";
        show();
        if (!(error instanceof LoadError)) throw error;
        await new Promise((resolve) => {
          own.retry = resolve;
          if (attempt < RETRY_DELAYS_MS.length) setTimeout(resolve, RETRY_DELAYS_MS[attempt]);
        });
      }
    }
    return null;
  }

  /** For a failure that only reloading the page can mend, such as a widget's own script not arriving. */
  function fail() {
    current = { status: "failed", stale: RESULTS };
    show();
  }

  button.addEventListener("click", () => {
    if (!current.retry) return location.reload();
    current.status = "pending";
    current.retry();
  });
  addEventListener("online", () => current.retry?.());
  state.onChange(() => current.status && show());
  return { request, fail, show };
}
