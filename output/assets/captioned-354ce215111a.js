(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {});
/* A downloaded picture leaves the page's controls and lists behind, so it must carry their words itself. */

const FONT = "13px Helvetica, Arial, sans-serif";
const LINE = 18;
const MARGIN = 10;

const { svg } = Flatwords;
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });

/** Breaks a paragraph into lines of <tspan>s. A word with a `colour` gets a swatch in front. */
function wrap(paragraph, width) {
  // Text with no spaces, such as Chinese, breaks after some characters instead.
  const words = typeof paragraph === "string" ? paragraph.match(/\S{1,24}\s*/gu).map((text) => ({ text })) : paragraph;
  const lines = [];
  let used = Infinity;
  for (const { text, colour } of words) {
    const length = ruler.measureText(colour ? `■${text}` : text).width;
    if (used + length > width) [lines[lines.length], used] = [[], 0];
    used += length;
    lines[lines.length - 1].push(...(colour ? [svg("tspan", { fill: colour }, "■")] : []), text);
  }
  return lines;
}

/**
 * Returns SVG text: a picture (an <svg> element, or its text) between paragraphs.
 * A paragraph is a string, or a list of {text, colour}.
 */
Flatwords.captioned = (picture, above, below = []) => {
  const parsed = typeof picture === "string" && new DOMParser().parseFromString(picture, "image/svg+xml");
  const copy = parsed ? parsed.documentElement : picture.cloneNode(true);
  const [width, height] = ["width", "height"].map((side) => Number(copy.getAttribute(side)));
  let y = MARGIN;
  const write = (paragraphs) =>
    paragraphs.flatMap((paragraph) => {
      const lines = wrap(paragraph, width).map((line) => svg("text", { x: MARGIN, y: (y += LINE) - 5 }, line));
      y += 4;
      return lines;
    });
  const parts = [...write(above), svg("g", { transform: `translate(${MARGIN} ${y})` }, copy)];
  y += height + 4;
  parts.push(...write(below));
  const size = { width: width + 2 * MARGIN, height: y + MARGIN };
  const whole = svg("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}`, style: `font:${FONT}` }, parts);
  return new XMLSerializer().serializeToString(whole);
};

})();
