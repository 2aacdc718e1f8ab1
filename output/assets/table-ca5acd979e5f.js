(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {});
Flatwords.widget("table", (figure) => {
  const body = figure.root.querySelector("tbody");
  // See `Node` in figures/kinds/table.py.
  const build = (node) => (typeof node === "string" ? node : Flatwords.element(node[0], node[1], node.slice(2).map(build)));
  const choices = Flatwords.choices(figure, figure.data, (view) => body.replaceChildren(...view.rows.map(build)));

  function valueOf(cell) {
    if (cell.dataset.value) return Number(cell.dataset.value);
    return [...cell.querySelectorAll("bdi")].map((text) => text.textContent);
  }

  const entries = (row) => figure.data.columns.map((name, place) => [name, valueOf(row.cells[place])]);
  figure.offer({ rows: () => [...body.rows].map((row) => choices.csvRow(entries(row))) });
});

})();
