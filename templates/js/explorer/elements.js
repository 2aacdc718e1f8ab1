/* Elements and sentences that the tools share. */
/* exported absentMessage, button, element, format, link, map, message, missingNote, shortLabel, wordList */

const { element, format, map, message } = Flatwords;
const MOST_NAMED = 40;

function button(children, onClick, attributes) {
  const made = element("button", { type: "button", ...attributes }, children);
  made.addEventListener("click", onClick);
  return made;
}

const link = (text, onClick) => button(text, onClick, { class: "explorer-link" });

/** A word's label, or the word itself if the points lack it, short enough for a sentence or a button. */
function shortLabel(points, word) {
  const row = map.scene.rowOf(points, word);
  return map.labels.shorten(row === undefined ? word : map.scene.labelOf(points, row), 60);
}

/** A sentence that names those of some words that the points lack, or "" if they have them all. */
function absentMessage(points, words) {
  const absent = [...new Set(words)].filter((word) => map.scene.rowOf(points, word) === undefined);
  const quoted = absent.map((word) => message("map.quoted", { text: map.labels.shorten(word) }));
  return absent.length ? message("explorer.absent", { words: quoted.join(message("explorer.or")) }) : "";
}

/** A list of one paragraph that names the texts of a list that were not found, or of none. */
function missingNote(missing) {
  const words = missing.slice(0, MOST_NAMED).map((text) => map.labels.shorten(text)).join(", ");
  const count = missing.length - MOST_NAMED;
  const sentence = message(count > 0 ? "explorer.list.missing_more" : "explorer.list.missing", { words, count });
  return missing.length ? [element("p", { class: "explorer-missing" }, sentence)] : [];
}

/** A heading and then a button for each row. */
function wordList(heading, points, rows, choose) {
  const items = rows.map((row) => button(element("bdi", {}, shortLabel(points, points.words[row])), () => choose(row)));
  return element("ul", { class: "explorer-words" }, [heading, ...items].map((item) => element("li", {}, item)));
}
