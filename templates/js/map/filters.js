/*
 * Filters on `show` columns. In a figure's state they are JSON, [[heading, [names of bins]]]: for categories
 * the ones to show, and for numbers and dates the first and the last.
 */
(function (map) {
  const COLUMN_PREFIX = "by:";

  /** The filters that a text holds. It may come from a damaged link. */
  function parse(text) {
    try {
      return JSON.parse(text).filter((filter) => Array.isArray(filter) && Array.isArray(filter[1]));
    } catch {
      return [];
    }
  }

  /** Returns the text with one column's filter replaced, or with no names, removed. */
  function changed(text, heading, names) {
    const filters = [
      ...parse(text).filter(([other]) => other !== heading),
      ...(names.length ? [[heading, names]] : []),
    ];
    return filters.length ? JSON.stringify(filters) : "";
  }

  const columnNamed = (points, heading) => points.columns?.find(({ name, bins }) => bins && name === heading);

  /** The column that a value of `colour` stands for, if any. */
  const colouredColumn = (points, colour) =>
    colour.startsWith(COLUMN_PREFIX) ? columnNamed(points, colour.slice(COLUMN_PREFIX.length)) : undefined;

  /** The filters that apply to some points, each as its `column`, the `bins` that it names, and all that it `allows`. */
  function resolve(points, text) {
    return parse(text).flatMap(([heading, names]) => {
      const column = columnNamed(points, heading);
      const bins = names.map((name) => column?.bins.indexOf(name)).filter((bin) => bin >= 0);
      if (!bins.length) return [];
      const [low, high] = [Math.min(...bins), Math.max(...bins)];
      const isRange = column.kind !== "category";
      const allows = column.bins.map((_, bin) => (isRange ? bin >= low && bin <= high : bins.includes(bin)));
      return [{ column, bins: isRange ? [...new Set([low, high])] : bins, allows }];
    });
  }

  /** A filter in words, as in "Year: 2010 to 2015". */
  function describe({ column, bins }) {
    const { message } = Flatwords;
    const names = bins.map((bin) => column.bins[bin]);
    const values =
      column.kind !== "category" && names.length > 1
        ? message("map.filter.range", { low: names[0], high: names[1] })
        : names.join(message("map.topic.separator"));
    return message("map.filter.chip", { column: column.name, values });
  }

  map.filters = { parse, changed, colouredColumn, resolve, describe };
})((Flatwords.map ??= {}));
