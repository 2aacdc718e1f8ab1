(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {});
Flatwords.widget("cosine-dial", (figure) => {
  const { state, root } = figure;
  const { pairs, radius } = figure.data;
  const dial = root.querySelector(".dial");
  const handle = root.querySelector(".dial-handle");
  const part = (name) => root.querySelector(`[data-part="${name}"]`);
  const chosenPair = () => pairs[Number(state.get("pair"))];

  function show() {
    const degrees = Number(state.get("angle"));
    const radians = (degrees * Math.PI) / 180;
    const [x, y] = [radius * Math.cos(radians), -radius * Math.sin(radians)];
    const pair = chosenPair();
    // The dial turns in whole degrees, so real words quote their own cosine.
    part("cosine").textContent = Flatwords.format.number(pair?.cosine ?? Math.cos(radians));
    part("arrow").setAttribute("transform", `rotate(${-degrees})`);
    part("projection").setAttribute("d", `M0 10H${x}`);
    part("drop").setAttribute("d", `M${x} ${y}V14`);
    part("first").textContent = pair?.first ?? "";
    part("second").textContent = pair?.second ?? "";
    part("second").setAttribute("x", x);
    part("second").setAttribute("y", y - 26);
  }

  /** Choosing words turns the arrow, and turning the arrow deselects the words. */
  function reconcile(choseWords) {
    const pair = chosenPair();
    if (pair && pair.angle !== Number(state.get("angle"))) {
      state.set(choseWords ? { angle: pair.angle } : { pair: "free" });
    }
    show();
  }

  function turnTo(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(dial.getScreenCTM().inverse());
    state.set("angle", Math.round((Math.atan2(Math.max(0, -y), x) * 180) / Math.PI));
  }

  dial.addEventListener("click", turnTo);
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", (event) => handle.hasPointerCapture(event.pointerId) && turnTo(event));
  // Browsers ignore touch-action on shapes inside an SVG. Only the handle may stop the page from scrolling.
  handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

  state.onChange((changed) => reconcile(changed.has("pair")));
  reconcile(state.get("pair") !== "0");
  const caption = () => [root.querySelector(".dial-readout").textContent];
  figure.offer({ svg: () => Flatwords.captioned(dial, caption()), rows: () => pairs });
});

})();
