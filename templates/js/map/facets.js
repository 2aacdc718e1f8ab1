/* Which map a figure's controls ask for, and the Play button that steps through them. */
(function (map) {
  const FRAME_MILLISECONDS = 260;

  /** The entry that best has the wanted facets. tests/cases/map.json holds it to figures/map/facets.py. */
  function closest(entries, wanted, asked) {
    const misses = ({ facets }) =>
      [
        ...asked.map((facet) => facets[facet] !== wanted[facet]),
        ...Object.entries(wanted).map(([facet, value]) => (facets[facet] ?? value) !== value),
      ]
        .map(Number)
        .join("");
    return entries.reduce((best, entry) => (misses(entry) < misses(best) ? entry : best));
  }

  class Facets {
    constructor(figure) {
      this.figure = figure;
      this.playing = null;
      for (const { key, values } of figure.data.controls) figure.state.declare(key, figure.data.start[key], values);
      for (const button of figure.root.querySelectorAll("[data-play]")) {
        button.addEventListener("click", () => (this.playing ? this.#pause() : this.#play(button)));
        button.parentElement.addEventListener("input", () => this.#pause());
      }
    }

    /** One entry of data.maps for each panel, if the state were changed in these ways. */
    select(changes = {}, asked = []) {
      const { data, state } = this.figure;
      const wanted = Object.fromEntries(data.controls.map(({ facet, key }) => [facet, changes[key] ?? state.get(key)]));
      return data.panels.map(({ fixed }) =>
        closest(data.maps, { ...wanted, ...fixed }, [...Object.keys(fixed), ...asked]),
      );
    }

    /** New values for the controls that name a setting which the maps on show do not have. */
    corrections(changed) {
      const { data, state } = this.figure;
      const touched = data.controls.filter(({ key }) => changed.has(key));
      const entries = this.select({}, changed.size === 1 ? touched.map(({ facet }) => facet) : []);
      return Object.fromEntries(
        data.controls.flatMap(({ facet, key }) => {
          const shown = entries.map(({ facets }) => facets[facet]).filter((value) => value !== undefined);
          return shown.length && !shown.includes(state.get(key)) ? [[key, shown[0]]] : [];
        }),
      );
    }

    /** Grey out a control that would do nothing: PCA has no perplexity, and ignores its seed. */
    markIdle(entries) {
      const { data, root } = this.figure;
      for (const { facet, key, values } of data.controls) {
        const matters =
          facet === "seed"
            ? values.some((value) =>
                this.select({ [key]: value }).some((entry, panel) => {
                  const others = Object.entries(entry.facets).filter(([name]) => name !== facet);
                  return entry !== entries[panel] && others.every(([name, own]) => entries[panel].facets[name] === own);
                }),
              )
            : entries.some(({ facets }) => facet in facets);
        root.querySelector(`[data-key="${CSS.escape(key)}"]`)?.toggleAttribute("inert", !matters);
      }
    }

    async #play(button) {
      const { data, state, load } = this.figure;
      const { key, values } = data.controls.find((control) => control.key === button.dataset.play);
      const run = (this.playing = { button });
      button.textContent = Flatwords.message("map.button.pause");
      const frames = values.slice((values.indexOf(state.get(key)) + 1) % values.length);
      const loads = frames.map((value) =>
        Promise.allSettled(this.select({ [key]: value }).map(({ layout }) => layout && load(layout))),
      );
      for (const [index, value] of frames.entries()) {
        await loads[index];
        if (this.playing !== run) return;
        state.set(key, value);
        await new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
      }
      if (this.playing === run) this.#pause();
    }

    #pause() {
      if (this.playing) this.playing.button.textContent = Flatwords.message("map.button.play");
      this.playing = null;
    }
  }

  map.Facets = Facets;
  map.closestEntry = closest;
  map.FRAME_MILLISECONDS = FRAME_MILLISECONDS;
})((Flatwords.map ??= {}));
