(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {});
Flatwords.widget("context-window", (figure) => {
  const { state, root, data } = figure;
  const places = [...root.querySelectorAll(".window-sentence span")];
  const sentence = () => data.words.map((word, place) => (place === data.start ? (state.get("swap") ?? word) : word));
  const inWindow = (place, centre) => place !== centre && Math.abs(place - centre) <= Number(state.get("reach"));
  const context = (centre) => sentence().filter((_, place) => inWindow(place, centre));

  function fill(part, words) {
    for (const holder of root.querySelectorAll(`[data-part="${part}"]`)) {
      holder.replaceChildren(...words.map((word) => Flatwords.element("span", { class: "chip" }, word)));
    }
  }

  function show() {
    const centre = Number(state.get("place")) - 1;
    const words = sentence();
    places.forEach((span, place) => {
      span.textContent = words[place];
      span.dataset.role = place === centre ? "centre" : inWindow(place, centre) ? "context" : "outside";
    });
    fill("centre", [words[centre]]);
    fill("context", context(centre));
  }

  places.forEach((span, place) => span.addEventListener("click", () => state.set("place", place + 1)));
  state.onChange(show);
  show();
  figure.offer({ rows: () => sentence().map((word, place) => ({ word, company: context(place) })) });
});

})();
