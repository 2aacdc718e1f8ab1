/* exported format */

/** flatwords/formatting.py, for numbers worked out in the page. tests/cases/numbers.json holds the two together. */
const format = {
  rounded(value, decimals) {
    const steps = Math.floor(Math.abs(value) * 10 ** decimals + 0.5 + 1e-9);
    return (value < 0 ? 0 - steps : steps) / 10 ** decimals;
  },

  /** The marks come from the build: a browser's own may be older, and a number must read as it does in the prose. */
  number(value, decimals = 2, prefix = "") {
    const { decimal, thousands, grouping, minus } = window.flatwordsLocale.numbers;
    const rounded = format.rounded(value, decimals);
    const [whole, ...fraction] = Math.abs(rounded).toFixed(decimals).split(".");
    const gaps = new RegExp(`\\B(?=(\\d{${grouping[1]}})*\\d{${grouping[0]}}$)`, "g");
    return (rounded < 0 ? minus : "") + prefix + [whole.replace(gaps, thousands), ...fraction].join(decimal);
  },

  /** The value of a text that `number` wrote. */
  parse(text) {
    const { decimal, thousands, minus } = window.flatwordsLocale.numbers;
    return Number(text.replace(minus, "-").replaceAll(thousands, "").replace(decimal, "."));
  },

  percent(value, decimals = 0) {
    const [before, after] = window.flatwordsLocale.numbers.percent;
    return format.number(100 * value, decimals, before) + after;
  },

  smallNumber(value) {
    let decimals = 1;
    while (value && Math.abs(value) < 0.95 / 10 ** decimals) decimals++;
    return format.number(value, decimals);
  },
};
