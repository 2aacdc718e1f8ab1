/* exported urlState */

/** The URL's fragment: an optional anchor, then figures' state, as in "#heading&figure.word=king". */
const urlState = (() => {
  // Safari throws after 100 calls of replaceState in 30 seconds. These allow at most 40 + 30000 / 600 = 90.
  const WINDOW_MS = 30_000;
  const UNTHROTTLED_WRITES = 40;
  const THROTTLE_MS = 600;
  let writeTimes = [];
  let timer;

  /** Returns the `anchor`, if any, and `figures`: a Map from id to a Map of values, in the URL's order. */
  function read() {
    const parts = location.hash.slice(1).split("&");
    const [anchor] = parts[0].includes("=") ? [] : new URLSearchParams(parts.shift()).keys();
    const figures = new Map();
    for (const [name, value] of new URLSearchParams(parts.join("&"))) {
      const dot = name.lastIndexOf(".");
      if (dot < 0) continue;
      const id = name.slice(0, dot);
      figures.set(id, (figures.get(id) ?? new Map()).set(name.slice(dot + 1), value));
    }
    return { anchor, figures };
  }

  /** Returns a URL that restores some [id, values] pairs. It opens at the anchor, or else at the first figure. */
  function link(figures, anchor) {
    const pairs = figures.flatMap(([id, values]) => [...values].map(([key, value]) => [`${id}.${key}`, value]));
    const url = new URL(location.href);
    url.hash = [anchor && encodeURIComponent(anchor), String(new URLSearchParams(pairs))].filter(Boolean).join("&");
    return url;
  }

  /** Replaces the current history entry's URL, and marks the entry as visited. */
  function write(url) {
    if (location.protocol === "about:") return; // A notebook's frame has no address to change.
    clearTimeout(timer);
    const now = performance.now();
    writeTimes = writeTimes.filter((time) => now - time < WINDOW_MS);
    const wait = writeTimes.length < UNTHROTTLED_WRITES ? 0 : writeTimes[0] + THROTTLE_MS - now;
    if (wait > 0) return void (timer = setTimeout(write, wait, url));
    writeTimes.unshift(now);
    history.replaceState({ visited: true }, "", url);
  }

  /** Whether the reader came by Back, Forward or a reload, and not by following a link. */
  const isRevisit = () => Boolean(history.state?.visited);

  return { read, link, write, isRevisit };
})();
