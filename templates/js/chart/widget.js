/* global attachTooltip */

/** As in css/chart.css, which chooses between the two still pictures. */
const isBroad = matchMedia("(min-width: 40rem)");

Flatwords.widget("chart", async (figure) => {
  const { element } = Flatwords;
  const [chart, embed] = await figure.request(() => Promise.all([figure.load(figure.data), figure.vega()]));
  const picture = figure.root.querySelector(".chart-picture");
  const describe = (row) => chart.columns.map(({ text, title }) => [title, row[text]]);
  const hideTooltip = attachTooltip(figure.root.querySelector(".chart-stage"), describe);
  let rows;
  let view;
  let drawing = Promise.resolve();

  // A new view each time, as Vega's scales would remember the order of an earlier choice's names.
  async function draw() {
    const size = isBroad.matches ? "broad" : "narrow";
    const replaced = view;
    // Vega writes into the rows that it is given.
    ({ view } = await embed(picture, chart.specs[size], { data: { rows: rows.map((row) => ({ ...row })) } }));
    picture.dataset.size = size;
    replaced?.finalize();
    hideTooltip();
    const lines = rows.slice(0, chart.tableRows).map(describe);
    figure.root
      .querySelector("tbody")
      .replaceChildren(...lines.map((line) => element("tr", {}, line.map(([, text]) => element("td", {}, text)))));
  }

  /** Draws in turn, and skips choices that a moving slider has already left behind. */
  function redraw() {
    const wanted = rows;
    drawing = drawing.then(() => wanted === rows && draw());
  }

  const choices = Flatwords.choices(figure, chart, (chosen) => {
    rows = chosen.rows;
    redraw();
  });
  isBroad.addEventListener("change", redraw);
  await drawing;

  figure.offer({
    svg: () => drawing.then(async () => Flatwords.captioned(await view.toSVG(), choices.caption())),
    spec: () => ({
      ...chart.source,
      ...(choices.caption().length && { title: choices.caption(), autosize: "pad", padding: 5 }),
      datasets: { ...chart.source.datasets, rows },
    }),
    rows: () => rows.map((row) => choices.csvRow(chart.columns.map(({ field, name }) => [name, row[field]]))),
  });
});
