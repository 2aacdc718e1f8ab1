/* global DOWNLOADS, message, save, urlState */
/* exported bindToolbar */

const MESSAGE_MS = 4000;

/** Works the buttons under a figure. Returns `offer`, which fills the download menu. */
function bindToolbar(root, state) {
  const toolbar = root.querySelector(".toolbar");
  const status = toolbar.querySelector("[role=status]");
  const buttons = toolbar.querySelectorAll("[data-download]");
  const offers = {};
  let timer;

  function say(text) {
    status.textContent = text;
    clearTimeout(timer);
    timer = setTimeout(() => (status.textContent = ""), MESSAGE_MS);
  }

  toolbar.querySelector("[data-copy-link]").addEventListener("click", async () => {
    const link = urlState.link([[root.id, state.departures()]]);
    link.hash ||= root.id;
    try {
      await navigator.clipboard.writeText(link.href);
      say(message("figure.link_copied"));
    } catch {
      // Pages served over plain HTTP have no clipboard.
      urlState.write(link);
      say(message("figure.copy_from_address"));
    }
  });

  for (const button of buttons) {
    const { needs, suffix, type, convert } = DOWNLOADS[button.dataset.download];
    button.addEventListener("click", async () => {
      try {
        save(`${root.id}.${suffix}`, await convert(await offers[needs]()), type);
      } catch (error) {
        say(message("figure.download_failed"));
        throw error;
      }
    });
  }

  function offer(more) {
    Object.assign(offers, more);
    buttons.forEach((button) => (button.hidden = !offers[DOWNLOADS[button.dataset.download].needs]));
    toolbar.querySelector("details").classList.add("offered");
  }

  toolbar.classList.add("working");
  return offer;
}
