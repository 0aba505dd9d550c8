// Keeps the page's body current, and takes taps one at a time so that none races a new body.

import { draft, replaceDraft } from "./draft.js";
import { restoreTyping } from "./edits.js";
import { morph } from "./morph.js";
import { announceNews, keepNoticesOnTop, showConnection, toast } from "./notices.js";
import { pause, post, reason } from "./send.js";

export const page = /** @type {HTMLElement} */ (document.getElementById("page"));

const RETRY_MS = 2000;
/** A finger that stays down longer than this holds up no redraw. */
const PRESS_MS = 400;

let queue = Promise.resolve();
let waiting = 0;
/** Counts taps, so that a body asked for before one is known and dropped. */
let taps = 0;
let stale = false;
let refreshing = false;
let retryTimer = 0;
/** While a finger is down, what is under it stays put. */
let pressed = Promise.resolve();

/** When the body on the page was drawn, as `web/pages/moment.rs` tells it. Outside a table, it has no moment. */
export function drawing() {
  const { moment, turn } = document.getElementById("moment")?.dataset ?? {};
  return { moment, turn };
}

/**
 * Runs `job` after all earlier ones, and then renews the body.
 * @param {() => unknown} job Returns `false` if it changed nothing.
 * @returns {Promise<void>} Settles once its outcome is on the page.
 */
export function enqueue(job) {
  waiting += 1;
  taps += 1;
  stale ||= refreshing;
  page.setAttribute("aria-busy", "true");
  queue = queue.then(async () => {
    try {
      if ((await job()) !== false) await redraw();
    } catch (error) {
      console.error(error);
    }
    waiting -= 1;
    if (waiting > 0) return;
    page.removeAttribute("aria-busy");
    if (stale) refresh();
  });
  return queue;
}

/** Renews the body as soon as no tap is in hand. */
export async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  page.toggleAttribute("data-stale", true);
  while (stale && waiting === 0) {
    const before = taps;
    if (!(await render(() => taps === before))) refreshLater();
  }
  page.toggleAttribute("data-stale", false);
  refreshing = false;
}

function refreshLater() {
  clearTimeout(retryTimer);
  retryTimer = setTimeout(refresh, RETRY_MS);
}

/** Renews the body, however long that takes: no later tap is read from a page that is out of date. */
export async function redraw() {
  while (!(await render(() => true))) await pause();
}

/**
 * @param {() => boolean} isStillWanted
 * @returns {Promise<boolean>} False if the server was away or busy.
 */
async function render(isStillWanted) {
  const url = page.dataset.body;
  stale = false;
  if (!url) return true;
  const reply = await post(url, JSON.stringify(draft));
  await pressed;
  if (!isStillWanted()) return true;
  showConnection(reply !== undefined);
  if (!reply || reply.status === 429) return false;
  if (reply.status === 200) show(reply.text);
  // The seat was freed or the table deleted: the page itself says what to do.
  else if ([401, 403, 404].includes(reply.status)) location.reload();
  else {
    // The draft may be the cause, but only the user can give it up.
    toast(reason(reply), "bad", { label: "Clear what is unsent", run: () => enqueue(() => replaceDraft({})) });
    if (reply.status >= 500) refreshLater();
  }
  return true;
}

/** @param {string} html */
function show(html) {
  document.dispatchEvent(new Event("buckler:before-render"));
  const known = new Set(page.querySelectorAll("[autofocus]"));
  morphKeepingDialogsModal(html);
  restoreTyping();
  openShownDialogs();
  const fresh = [...page.querySelectorAll("[autofocus]")].find((element) => !known.has(element));
  if (fresh instanceof HTMLElement && !document.activeElement?.matches("input, textarea, select")) fresh.focus();
  // What was left in it earlier gives way to what is typed now.
  if (fresh instanceof HTMLInputElement && fresh === document.activeElement) fresh.select();
  announceNews();
  document.dispatchEvent(new Event("buckler:render"));
}

/**
 * A dialog that is moved stays open, but is no longer modal. Older browsers cannot be asked which are.
 * @param {string} html
 */
function morphKeepingDialogsModal(html) {
  const open = [...page.querySelectorAll("dialog[open]")];
  const observer = new MutationObserver(() => {});
  if (open.length > 0) observer.observe(page, { childList: true, subtree: true });
  morph(page, html);
  const moved = observer.takeRecords().flatMap((change) => [...change.removedNodes]);
  observer.disconnect();
  for (const dialog of /** @type {HTMLDialogElement[]} */ (open)) {
    if (!dialog.isConnected || !moved.some((node) => node.contains(dialog))) continue;
    dialog.removeAttribute("open");
    dialog.showModal();
  }
}

export function openShownDialogs() {
  for (const dialog of page.querySelectorAll("dialog")) {
    if (!dialog.open && dialog.hasAttribute("data-shown") && !dismissed.has(dialog)) dialog.showModal();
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
    addEventListener("click", () => setTimeout(resolve), { once: true, capture: true });
    setTimeout(resolve, PRESS_MS);
  });
});
