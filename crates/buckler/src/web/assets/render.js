// Keeps the page's body current, and takes taps one at a time so that none races a new body.

import { draft, replaceDraft } from "./draft.js";
import { morph } from "./morph.js";
import { announceNews, keepNoticesOnTop, showConnection, toast } from "./notices.js";
import { post, reason } from "./send.js";

export const page = /** @type {HTMLElement} */ (document.getElementById("page"));

let queue = Promise.resolve();
let waiting = 0;
/** Counts taps, so that a body asked for before one is known and dropped. */
let taps = 0;
let stale = false;
let refreshing = false;
/** While a finger is down, what is under it stays put. */
let pressed = Promise.resolve();

/**
 * Runs `job` after all earlier ones, and then renews the body.
 * @param {() => unknown} job Returns `false` if it changed nothing.
 */
export function enqueue(job) {
  waiting += 1;
  taps += 1;
  stale ||= refreshing;
  page.setAttribute("aria-busy", "true");
  queue = queue.then(async () => {
    try {
      if ((await job()) !== false) await render();
    } catch (error) {
      reportError(error);
    }
    waiting -= 1;
    if (waiting > 0) return;
    page.removeAttribute("aria-busy");
    if (stale) refresh();
  });
}

/** Renews the body as soon as no tap is in hand. */
export async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  while (stale && waiting === 0) {
    const before = taps;
    await render(async () => {
      await pressed;
      return taps === before;
    });
  }
  refreshing = false;
}

/** @param {() => Promise<boolean>} [stillWanted] */
async function render(stillWanted) {
  const url = page.dataset.body;
  stale = false;
  if (!url) return;
  const reply = await post(url, JSON.stringify(draft));
  if (stillWanted && !(await stillWanted())) return;
  showConnection(reply !== undefined);
  if (!reply) setTimeout(refresh, 2000);
  else if (reply.status === 200) show(reply.text);
  // The seat was freed or the table deleted: the page itself says what to do.
  else if ([401, 403, 404].includes(reply.status)) location.reload();
  else {
    toast(reason(reply));
    // A draft that cannot be shown must not lock the page for good.
    replaceDraft({});
  }
}

/** @param {string} html */
function show(html) {
  const focused = new Set(page.querySelectorAll("[autofocus]"));
  morph(page, html);
  openShownDialogs();
  const fresh = [...page.querySelectorAll("[autofocus]")].find((element) => !focused.has(element));
  if (fresh instanceof HTMLElement && !document.activeElement?.matches("input, textarea, select")) fresh.focus();
  announceNews();
  document.dispatchEvent(new Event("buckler:render"));
}

export function openShownDialogs() {
  for (const dialog of page.querySelectorAll("dialog")) {
    // A dialog that was moved stays open, but is no longer modal.
    if (dialog.open && !dialog.matches(":modal")) dialog.removeAttribute("open");
    else if (dialog.open || !dialog.hasAttribute("data-shown") || dismissed.has(dialog)) continue;
    dialog.showModal();
  }
  keepNoticesOnTop();
}

/**
 * Dialogs that were closed, and whose closing the server has yet to hear of.
 * @type {WeakSet<Element>}
 */
export const dismissed = new WeakSet();

document.addEventListener("pointerdown", () => {
  pressed = new Promise((resolve) => {
    document.addEventListener("click", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 400);
  });
});
