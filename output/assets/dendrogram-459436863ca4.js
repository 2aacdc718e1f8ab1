(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {"toys.tree.title":{"=1":"The tree as {count} cluster","other":"The tree cut into {count} clusters"}});
Flatwords.widget("dendrogram", (figure) => {
  const { state, root } = figure;
  const { cuts } = figure.data;
  const colours = new Map(figure.data.colours);
  const picture = root.querySelector(".tree svg");
  const handle = root.querySelector(".tree-handle");
  const { height } = picture.viewBox.baseVal;

  function show() {
    const count = Number(state.get("clusters"));
    const isCut = ({ dataset }) => Number(dataset.from) <= count && count <= Number(dataset.to);
    for (const patch of picture.querySelectorAll("[data-from]")) {
      patch.setAttribute("display", isCut(patch) ? "inline" : "none");
    }
    for (const list of root.querySelectorAll(".tree-clusters li")) list.hidden = !isCut(list);
    picture.querySelector(".tree-cut").setAttribute("transform", `translate(0 ${cuts[count - 1]})`);
    handle.style.top = `${(100 * cuts[count - 1]) / height}%`;
  }

  function cutAt(event) {
    const box = picture.getBoundingClientRect();
    const gaps = cuts.map((y) => Math.abs(y - ((event.clientY - box.top) / box.height) * height));
    state.set("clusters", gaps.indexOf(Math.min(...gaps)) + 1);
  }

  const clusters = () =>
    [...root.querySelectorAll(".tree-clusters li:not([hidden])")].map((list, index) =>
      [...list.children].map((word) => ({ word: word.textContent, group: word.dataset.group, cluster: index + 1 })),
    );

  /** The tree, its legend and each cluster's words, with a swatch wherever the group changes. */
  function svg() {
    const legend = [...colours].map(([group, colour]) => ({ text: `${group} `, colour }));
    const lists = clusters().map((words, index) => [
      { text: `${index + 1}. ` },
      ...words.map(({ word, group }, place) => {
        return { text: `${word} `, colour: group !== words[place - 1]?.group && colours.get(group) };
      }),
    ]);
    const title = Flatwords.message("toys.tree.title", { count: lists.length });
    const copy = picture.cloneNode(true);
    // Lines must thicken with the rest when the picture is enlarged.
    copy.querySelectorAll("path").forEach((path) => path.removeAttribute("vector-effect"));
    return Flatwords.captioned(copy, [title], [legend, ...lists]);
  }

  picture.addEventListener("click", cutAt);
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", (event) => handle.hasPointerCapture(event.pointerId) && cutAt(event));

  state.onChange(show);
  show();
  figure.offer({ svg, rows: () => clusters().flat() });
});

})();
