/* global DOWNLOADS, element, embedSnippet, message, save, urlState */
/* exported bindToolbar */

const MESSAGE_MS = 4000;

/** Makes a button open a panel with the figure's iframe, which follows the view for as long as it is open. */
function bindEmbedButton(button, root, state) {
  const code = element("textarea", { readonly: "", rows: 4, dir: "ltr", "aria-label": message("alone.embed.code") });
  const copy = element("button", { type: "button" }, message("alone.embed.copy"));
  const status = element("span", { role: "status" });
  const warning = element("p", { class: "embed-warning" }, message("alone.embed.local"));
  const parts = [element("p", null, message("alone.embed.help")), code, warning, element("p", null, copy, status)];
  const panel = element("div", { class: "embed-panel" }, parts);

  function update() {
    const snippet = embedSnippet(root, state);
    code.value = snippet.code;
    warning.hidden = !snippet.isLocal;
    status.textContent = "";
  }

  button.addEventListener("click", () => {
    update();
    if (panel.isConnected) panel.remove();
    else button.parentElement.after(panel);
    button.setAttribute("aria-expanded", panel.isConnected);
    if (panel.isConnected) panel.scrollIntoView({ block: "nearest" });
  });
  copy.addEventListener("click", async () => {
    update();
    code.select();
    try {
      await navigator.clipboard.writeText(code.value);
      status.textContent = message("alone.embed.copied");
    } catch {
      status.textContent = message("alone.embed.copy_by_hand");
    }
  });
  state.onChange(() => panel.isConnected && queueMicrotask(update));
}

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

  toolbar.querySelector("[data-copy-link]")?.addEventListener("click", async () => {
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

  const embedButton = toolbar.querySelector("[data-embed]");
  if (embedButton) bindEmbedButton(embedButton, root, state);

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
