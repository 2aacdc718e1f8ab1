Flatwords.widget("table", (figure) => {
  const body = figure.root.querySelector("tbody");
  // The build rendered and escaped each view's rows, with figures/table-rows.html.
  const choices = Flatwords.choices(figure, figure.data, (view) => (body.innerHTML = view.html));

  function valueOf(cell) {
    if (cell.dataset.value) return Number(cell.dataset.value);
    return [...cell.querySelectorAll("bdi")].map((text) => text.textContent);
  }

  const entries = (row) => figure.data.columns.map((name, place) => [name, valueOf(row.cells[place])]);
  figure.offer({ rows: () => [...body.rows].map((row) => choices.csvRow(entries(row))) });
});
