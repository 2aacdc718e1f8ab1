/* exported bindControls */

/** For each macro of figures/controls.html: listens to it, and returns what it allows and how it shows a value. */
const CONTROLS = {
  choice(control, choose) {
    const buttons = [...control.querySelectorAll("button")];
    buttons.forEach((button) => button.addEventListener("click", () => choose(button.value)));
    return {
      allows: (value) => buttons.some((button) => button.value === value),
      show: (value) => buttons.forEach((button) => button.setAttribute("aria-pressed", button.value === value)),
    };
  },

  select(control, choose) {
    const menu = control.querySelector("select");
    menu.addEventListener("change", () => choose(menu.value));
    for (const button of control.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => {
        const open = [...menu.options].filter((option) => !option.disabled);
        choose(
          open[(open.indexOf(menu.selectedOptions[0]) + Number(button.dataset.step) + open.length) % open.length].value,
        );
      });
    }
    return {
      allows: (value) => [...menu.options].some((option) => option.value === value),
      show: (value) => (menu.value = value),
    };
  },

  slider(control, choose) {
    const input = control.querySelector("input");
    const texts = new Map(JSON.parse(control.dataset.stops));
    const stops = [...texts.keys()];
    input.addEventListener("input", () => choose(stops[input.value]));
    return {
      allows: (value) => texts.has(value),
      show(value) {
        input.value = stops.indexOf(value);
        input.setAttribute("aria-valuetext", texts.get(value));
        control.querySelector("b").textContent = texts.get(value);
      },
    };
  },

  number(control, choose) {
    const input = control.querySelector("input");
    input.addEventListener("input", () => choose(input.value));
    return {
      allows(value) {
        // A range input moves any value that is out of range or between steps, so ask a copy.
        const probe = input.cloneNode();
        probe.value = value;
        return Number(probe.value) === Number(value) && /^-?[\d.]+$/.test(value);
      },
      show(value) {
        input.value = value;
        control.querySelector("b span").textContent = value;
      },
    };
  },

  toggle(control, choose) {
    const box = control.querySelector("input");
    box.addEventListener("change", () => choose(box.checked ? "1" : "0"));
    return { allows: ["0", "1"], show: (value) => (box.checked = value === "1") };
  },
};

function bindControls(root, state) {
  for (const control of root.querySelectorAll("[data-control]")) {
    const { key, initial } = control.dataset;
    const { allows, show } = CONTROLS[control.dataset.control](control, (value) => state.set(key, value));
    state.declare(key, initial, allows);
    state.onChange(() => show(state.get(key)));
    show(state.get(key));
  }
  root.querySelectorAll("fieldset.controls").forEach((bar) => (bar.disabled = false));
}
