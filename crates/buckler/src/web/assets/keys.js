// Keyboard shortcuts: `data-key="n"` on a button, link or field. `?` lists those on the page.

import { isField } from "./fields.js";

/** The shortcuts that can be used now, by key. A dialog hides those behind it. */
function shortcuts() {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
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
  dialog.querySelector("dl")?.replaceChildren(...rows);
  dialog.showModal();
}

/**
 * @param {(find: () => HTMLElement | undefined) => void} press Is given a way to find the key's button when its
 * turn comes, since earlier keys may yet change the page.
 */
export function watchKeys(press) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.defaultPrevented) return;
    const menu = key === "Escape" && document.querySelector("details.menu[open]");
    if (menu) {
      menu.removeAttribute("open");
      menu.querySelector("summary")?.focus();
    }
    const ticks = target instanceof HTMLInputElement && ["checkbox", "radio"].includes(target.type);
    if (isField(target) && (!ticks || key === "Enter")) return;
    // Enter and Space belong to a control that the keyboard has reached, but not to one that was only clicked.
    const control = target instanceof Element && target.matches("button, a, summary") && target !== clicked;
    if (key === "Tab") clicked = null;
    if (control && (key === "Enter" || key === " ")) return;
    const element = shortcuts().get(key);
    if (element || key === "?") event.preventDefault();
    if (key === "?") listShortcuts();
    else if (isField(element)) element.focus();
    else if (key.length === 1 || key === "Enter" || element) press(() => shortcuts().get(key));
  });

  /** @type {Element | null} */
  let clicked = null;
  document.addEventListener("pointerdown", ({ target }) => {
    clicked = target instanceof Element ? target.closest("button, a, summary") : null;
  });
}
