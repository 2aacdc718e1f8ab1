/* Mouse, touch and keys on a map's stage. The wheel and a vertical swipe are left to scroll the page. */
(function (map) {
  const { panZoom, constrain } = map.geometry;
  const TAP_SLOP = 6;
  const NEAR_TOPIC = 24;
  const DOUBLE_TAP = { milliseconds: 350, pixels: 16 };
  const DEGREES_ACROSS_STAGE = 200;
  const KEY_DEGREES = 10;
  const ARROWS = new Map([
    ["ArrowLeft", [-1, 0]],
    ["ArrowRight", [1, 0]],
    ["ArrowUp", [0, -1]],
    ["ArrowDown", [0, 1]],
  ]);

  const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
  const between = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
  const rotated = (camera, across, down) =>
    constrain({ ...camera, yaw: camera.yaw + across, pitch: camera.pitch + down });

  function listenToPointers(view) {
    const { stage } = view;
    const pointers = new Map();
    let drag = null;
    let lastTap = null;

    const pixelOf = (event) => {
      const { left, top } = stage.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const isOurs = (event) => view.scene && !event.target.closest("button");

    const nameUnder = (pixel) => map.topicLabels.under(view.scene.names, pixel);

    stage.addEventListener("pointerdown", (event) => {
      if (event.button || !isOurs(event)) return;
      pointers.set(event.pointerId, pixelOf(event));
      stage.setPointerCapture(event.pointerId);
      if (pointers.size === 1)
        drag = { start: pixelOf(event), moved: false, boxing: view.boxSelect.armed || event.shiftKey };
      else Object.assign(drag, { moved: true, boxing: false });
    });

    stage.addEventListener("pointermove", (event) => {
      const here = pixelOf(event);
      const before = pointers.get(event.pointerId);
      if (!before) {
        const onName = stage.classList.toggle("is-on-name", Boolean(isOurs(event) && nameUnder(here)));
        const points = isOurs(event) && !onName && event.pointerType !== "touch";
        return view.hover.pointAt(points ? view.hover.rowNear(here, 48) : -1);
      }
      if (!drag.moved && apart(here, drag.start) < TAP_SLOP) return;
      // The browser takes a moment to claim a vertical swipe for scrolling. The map must not move meanwhile.
      const vertical = Math.abs(here[1] - drag.start[1]) > Math.abs(here[0] - drag.start[0]);
      if (!drag.moved) drag.scrolling = event.pointerType === "touch" && vertical && !drag.boxing;
      drag.moved = true;
      pointers.set(event.pointerId, here);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      const { camera, size } = view;
      if (other) {
        const factor = apart(here, other) / (apart(before, other) || 1);
        view.moveCamera(panZoom(camera, size, between(before, other), between(here, other), factor));
      } else if (drag.scrolling) {
        return;
      } else if (drag.boxing) {
        view.boxSelect.outline(drag.start, here);
      } else if (view.scene?.is3d) {
        const rate = DEGREES_ACROSS_STAGE / size;
        view.moveCamera(rotated(camera, (here[0] - before[0]) * rate, (here[1] - before[1]) * rate));
      } else {
        view.moveCamera(panZoom(camera, size, before, here));
      }
    });

    function tap(event, here) {
      const again = lastTap && event.timeStamp - lastTap.time < DOUBLE_TAP.milliseconds;
      if (again && apart(here, lastTap.here) < DOUBLE_TAP.pixels) {
        // The first of the two taps chose a word, which was not what the reader meant.
        if (view.shown.topic !== lastTap.topic) view.on.topic(lastTap.topic);
        view.on.choose?.(lastTap.word);
        view.reset();
        lastTap = null;
      } else {
        const { word, topic } = view.shown;
        const name = nameUnder(here);
        lastTap = { time: event.timeStamp, here, word, topic };
        const row = name ? -1 : view.hover.rowNear(here, topic ? NEAR_TOPIC : Infinity);
        // A tap on the open topic's name, or away from its dots, closes it.
        if (name || (topic && row < 0)) view.on.topic(name && (name.key !== topic || word) ? name.key : null);
        else view.choose(row);
      }
    }

    function lift(event) {
      if (!pointers.delete(event.pointerId) || pointers.size) return;
      const finished = event.type === "pointerup" && view.scene;
      view.boxSelect.outline(null);
      if (finished && !drag.moved) tap(event, drag.start);
      else if (finished && drag.boxing) view.boxSelect.isolate(drag.start, pixelOf(event));
      else view.commitCamera();
    }

    stage.addEventListener("pointerup", lift);
    stage.addEventListener("pointercancel", lift);
    stage.addEventListener("pointerleave", () => view.hover.pointAt(-1));
    // Without this, two fingers that drift up or down together would scroll the page in mid-pinch.
    stage.addEventListener(
      "touchmove",
      (event) => {
        if (event.targetTouches.length > 1 && event.cancelable) event.preventDefault();
      },
      { passive: false },
    );

    // A pinch on a trackpad also arrives as the wheel with Ctrl.
    stage.addEventListener(
      "wheel",
      (event) => {
        if (!(event.ctrlKey || event.metaKey) || !view.scene) return;
        event.preventDefault();
        const here = pixelOf(event);
        const notches = map.geometry.clamp(event.deltaY * (event.deltaMode ? 20 : 1), -40, 40);
        view.moveCamera(panZoom(view.camera, view.size, here, here, Math.exp(-notches / 100)), { thenCommit: true });
      },
      { passive: false },
    );
  }

  function listenToKeys(view) {
    function arrow([across, down], shift) {
      const { camera, size, scene } = view;
      const middle = [size / 2, size / 2];
      if (scene.is3d === shift) view.hover.step(across, down);
      else if (scene.is3d)
        view.moveCamera(rotated(camera, across * KEY_DEGREES, down * KEY_DEGREES), { thenCommit: true });
      else
        view.moveCamera(panZoom(camera, size, middle, [size * (0.5 - across / 8), size * (0.5 - down / 8)]), {
          thenCommit: true,
        });
    }

    const actions = new Map(
      Object.entries({
        Enter: () => view.choose(view.hover.row),
        " ": () => view.choose(view.hover.row),
        Escape: () => (view.shown.topic && !view.shown.word ? view.on.topic(null) : view.on.choose?.(null)),
        "+": () => view.zoomBy(2),
        "=": () => view.zoomBy(2),
        "-": () => view.zoomBy(0.5),
        0: () => view.reset(),
        b: () => view.boxSelect.isolate(),
      }),
    );

    view.stage.addEventListener("keydown", (event) => {
      if (event.target !== view.stage || !view.scene || event.ctrlKey || event.metaKey || event.altKey) return;
      if (ARROWS.has(event.key)) arrow(ARROWS.get(event.key), event.shiftKey);
      else if (actions.has(event.key)) actions.get(event.key)();
      else return;
      event.preventDefault();
    });
    view.stage.addEventListener("blur", () => view.hover.pointAt(-1));
  }

  /** Wire the zoom buttons inside an element to some views. Returns a function that brings them up to date. */
  function bindButtons(element, views) {
    const button = (name) => element.querySelector(`[data-map-button="${name}"]`);
    const actions = {
      in: (view) => view.zoomBy(2),
      out: (view) => view.zoomBy(0.5),
      reset: (view) => view.reset(),
      // Pressed from the keyboard there is nothing to drag with, so it takes what is in view.
      box: (view, event) => (event.detail ? view.boxSelect.arm(!view.boxSelect.armed) : view.boxSelect.isolate()),
    };
    for (const [name, act] of Object.entries(actions)) {
      button(name).addEventListener("click", (event) => views.forEach((view) => view.scene && act(view, event)));
    }
    return () => {
      const atHome = views.every((view) => view.atHome);
      if (atHome && document.activeElement === button("reset")) button("in").focus();
      button("reset").hidden = atHome;
      button("box").setAttribute(
        "aria-pressed",
        views.some((view) => view.boxSelect.armed),
      );
    };
  }

  map.gestures = {
    bindButtons,
    listen(view) {
      listenToPointers(view);
      listenToKeys(view);
    },
  };
})((Flatwords.map ??= {}));
