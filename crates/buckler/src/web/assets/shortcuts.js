// The keyboard shortcuts on the page: `data-key="n"` on a button, link or field.

/** The shortcuts that can be used now, by key. A dialog hides those behind it. */
export function shortcuts() {
  const scope = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
  /** @type {Map<string, HTMLElement>} */
  const found = new Map();
  for (const element of scope.querySelectorAll("[data-key]")) {
    if (!(element instanceof HTMLElement) || element.closest("dialog:not([open])")) continue;
    const key = element.dataset.key ?? "";
    if (!found.has(key) || found.get(key)?.matches(":disabled")) found.set(key, element);
  }
  return found;
}

export function listShortcuts() {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("shortcuts"));
  const rows = [...shortcuts()].flatMap(([key, element]) => {
    const [term, meaning] = [document.createElement("dt"), document.createElement("dd")];
    term.appendChild(document.createElement("kbd")).textContent = key;
    meaning.textContent = element.dataset.keyLabel ?? element.getAttribute("aria-label") ?? element.textContent;
    return [term, meaning];
  });
  const list = /** @type {HTMLElement} */ (dialog.querySelector("dl"));
  list.textContent = "";
  list.append(...rows);
  dialog.showModal();
}
