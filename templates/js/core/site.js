/* exported site, darkScheme, colour, reducedMotion */

/** What the build tells the scripts: `vega`, the path of the library, and `dark`, pairs of light and dark colours. */
const site = JSON.parse(document.getElementById("site-settings").textContent);

const darkScheme = matchMedia("screen and (prefers-color-scheme: dark)");
const darkTwins = new Map(site.dark);

function colour(light) {
  return (darkScheme.matches && darkTwins.get(light)) || light;
}

function reducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

// The contents and download menus close on Escape, and on a tap anywhere but their own button.
const openMenus = () => document.querySelectorAll("details.popup[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = menu.firstElementChild.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

// Folds are opened for printing, and closed again after it.
addEventListener("beforeprint", () => {
  const folds = [...document.querySelectorAll("details.fold:not([open])")];
  folds.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
});
