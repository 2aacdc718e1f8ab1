/* global element, site */
/* exported DOWNLOADS, save */

const LEAST_PNG_WIDTH = 1800;
const PAINT = (
  "fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin opacity " +
  "paint-order font-family font-size font-style font-weight text-anchor dominant-baseline display visibility"
).split(" ");

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function csvCell(value) {
  if (typeof value === "number") return String(value);
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  return `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function csv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = rows.map((row) => new Map(Object.entries(row))).map((row) => columns.map((name) => row.get(name)));
  // Without a byte-order mark, Excel misreads accents.
  return `\ufeff${[columns, ...cells].map((line) => `${line.map(csvCell).join(",")}\r\n`).join("")}`;
}

/** Copies an <svg> of the page with the styles that the page gives it. */
function styledCopy(svg) {
  const copy = svg.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((node, index) => {
    const style = getComputedStyle(node);
    PAINT.forEach((name) => copies[index].style.setProperty(name, style.getPropertyValue(name)));
  });
  const { width, height } = svg.getBoundingClientRect();
  copy.setAttribute("width", width);
  copy.setAttribute("height", height);
  copy.style.background = getComputedStyle(document.body).backgroundColor;
  return copy;
}

/** Returns SVG text on a background that suits its colours. */
function standalone(picture) {
  if (typeof picture !== "string") return new XMLSerializer().serializeToString(styledCopy(picture));
  const svg = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  // A view drawn on a dark canvas writes its SVG in the dark colours.
  const isDark = site.dark.some(([, dark]) => svg.querySelector(`[fill="${dark}"]`));
  svg.style.background = isDark ? new Map(site.dark).get(site.paper) : site.paper;
  return new XMLSerializer().serializeToString(svg);
}

async function png(picture) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(standalone(picture))}`;
  await image.decode();
  const width = Math.max(LEAST_PNG_WIDTH, image.width);
  const height = Math.round((width * image.height) / image.width);
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** For each item of the menu: what it needs a widget to offer, and how that becomes a file. */
const DOWNLOADS = {
  png: { needs: "svg", suffix: "png", type: "image/png", convert: png },
  svg: { needs: "svg", suffix: "svg", type: "image/svg+xml", convert: standalone },
  csv: { needs: "rows", suffix: "csv", type: "text/csv", convert: csv },
  spec: {
    needs: "spec",
    suffix: "vl.json",
    type: "application/json",
    convert: (spec) => JSON.stringify(spec, null, 1),
  },
};

function save(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
