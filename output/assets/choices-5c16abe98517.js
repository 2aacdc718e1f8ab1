(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {"chart.choice":"{title}: {value}"});
/* The controls of a chart or table, which choose one of the views that figures/choices.py made. */

/** Of the values still possible, the one that stands nearest to the wanted one in the control. */
function nearest(values, possible, wanted) {
  const distance = (value) => Math.abs(values.indexOf(value) - values.indexOf(wanted));
  return [...possible].reduce((best, value) => (distance(value) < distance(best) ? value : best));
}

function disableImpossible(root, key, possible) {
  const control = [...root.querySelectorAll("[data-control]")].find((each) => each.dataset.key === key);
  for (const option of control.querySelectorAll("option, .segments button")) {
    option.disabled = !possible.has(option.value);
    option.hidden = option.disabled && option.matches("option");
  }
}

/** Calls `show` with the chosen view, now and after each change. Earlier controls narrow later ones. */
Flatwords.choices = ({ root, state }, { controls, views }, show) => {
  const note = root.querySelector(".choice-note span");
  let shown;

  function update() {
    let matching = views;
    controls.forEach(({ key, values }, place) => {
      const possible = new Set(matching.map((view) => view.choice[place]));
      const value = nearest(values, possible, state.get(key));
      disableImpossible(root, key, possible);
      matching = matching.filter((view) => view.choice[place] === value);
    });
    const [view] = matching;
    const isNew = view !== shown;
    shown = view;
    state.set(Object.fromEntries(controls.map(({ key }, place) => [key, view.choice[place]])));
    if (!isNew) return;
    if (note && note.textContent !== view.note) note.textContent = view.note;
    show(view);
  }

  const chosen = () =>
    controls.map(({ key, title, values, texts }, place) => {
      return { key, title, value: texts[values.indexOf(shown.choice[place])] };
    });

  state.onChange(update);
  update();
  return {
    /** The choice in words, and then its note, for the top of a downloaded picture. */
    caption: () => [...chosen().map((each) => Flatwords.message("chart.choice", each)), shown.note].filter(Boolean),
    /** A row for a CSV file, from its [column, value] pairs, with a column for each control in front. */
    csvRow: (entries) => Object.fromEntries([...chosen().map(({ key, value }) => [key, value]), ...entries]),
  };
};

})();
