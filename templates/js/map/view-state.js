/* A view's camera and box as text in a figure's state, and so in its address. */
(function (map) {
  const numbers = (text) => (text ? text.split(",").map((part) => (part.trim() ? Number(part) : NaN)) : []);
  const holds =
    (...counts) =>
    (text) =>
      counts.includes(numbers(text).length) && numbers(text).every(Number.isFinite);
  const written = (values, decimals) => values.map((value) => Number(value.toFixed(decimals))).join(",");

  /**
   * Ties the keys "zoom", "turn" and "box", with a suffix, to a view. Give `camera` and `box` to the view as its
   * handlers, and spread `read(view)` into `view.show`. While `writing` is true, a change of state is only the
   * camera reporting where it already is, and needs no drawing.
   */
  function bindViewState(state, suffix, initialZoom, is3d) {
    const [zoomKey, turnKey, boxKey] = ["zoom", "turn", "box"].map((key) => key + suffix);
    state.declare(zoomKey, initialZoom, (text) => holds(3)(text) && numbers(text)[0] >= 1);
    state.declare(turnKey, "0,0", holds(2));
    state.declare(boxKey, "", holds(4, 6));
    state.linkOnlyIf([turnKey], is3d);
    const textOf = ({ zoom, x, y, yaw, pitch }) => ({
      [zoomKey]: written([zoom, x, y], 4),
      [turnKey]: written([yaw, pitch], 1),
    });
    const link = {
      writing: false,
      boxKey,
      textOf,
      camera(camera) {
        link.writing = true;
        state.set(textOf(camera));
        link.writing = false;
      },
      isMoved: () => state.get(zoomKey) !== initialZoom && numbers(state.get(zoomKey))[0] > 1,
      box: (box) => state.set(boxKey, box && written(box, 4)),
      read(view) {
        const [zoom, x, y, yaw, pitch] = [zoomKey, turnKey].flatMap((key) => numbers(state.get(key)));
        const there = Object.entries(textOf(view.camera)).every(([key, text]) => state.get(key) === text);
        return {
          camera: there ? view.camera : { zoom, x, y, yaw, pitch },
          box: state.get(boxKey) ? numbers(state.get(boxKey)) : null,
        };
      },
    };
    return link;
  }

  map.bindViewState = bindViewState;
})((Flatwords.map ??= {}));
