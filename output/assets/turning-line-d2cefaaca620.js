(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {});
Flatwords.widget("turning-line", (figure) => {
  const picture = figure.root.querySelector(".turning-line svg");
  const readout = figure.root.querySelector(".readout");
  const step = figure.data[1].angle;
  const viewAt = (degrees) => figure.data[Math.round(degrees / step) % figure.data.length];

  const show = () => {
    const view = viewAt(Number(figure.state.get("angle")));
    readout.textContent = view.note;
    picture.firstElementChild.setAttribute("transform", `scale(1 -1) rotate(${view.angle})`);
    picture.querySelectorAll(".projection").forEach((point, row) => {
      const [along, across] = view.turned[row];
      point.setAttribute("transform", `translate(${along})`);
      point.querySelector("line").setAttribute("y2", across);
      point.querySelector("circle").setAttribute("cy", across);
    });
  };

  const turnTowards = (event) => {
    const box = picture.getBoundingClientRect();
    const radians = Math.atan2(box.top + box.height / 2 - event.clientY, event.clientX - box.left - box.width / 2);
    figure.state.set("angle", String(viewAt((radians * 180) / Math.PI + 360).angle));
  };

  picture.addEventListener("click", turnTowards);
  picture.addEventListener("pointermove", (event) => event.buttons && turnTowards(event));
  figure.state.onChange(show);
  show();
  figure.offer({
    svg: () => Flatwords.captioned(picture, [readout.textContent]),
    rows: () => figure.data.map(({ angle, share }) => ({ angle, share })),
  });
});

})();
