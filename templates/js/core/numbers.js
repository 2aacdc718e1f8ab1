/* exported format */

/** flatwords/formatting.py, for numbers worked out in the page. tests/cases/numbers.json holds the two together. */
const format = {
  rounded(value, decimals) {
    const steps = Math.floor(Math.abs(value) * 10 ** decimals + 0.5 + 1e-9);
    return (value < 0 ? 0 - steps : steps) / 10 ** decimals;
  },

  number(value, decimals = 2) {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    return format.rounded(value, decimals).toLocaleString("en", digits).replace("-", "−");
  },

  percent: (value, decimals = 0) => `${format.number(100 * value, decimals)}%`,

  smallNumber(value) {
    let decimals = 1;
    while (value && Math.abs(value) < 0.95 / 10 ** decimals) decimals++;
    return format.number(value, decimals);
  },
};
