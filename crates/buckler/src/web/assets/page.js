// The one script that every page loads. It gives meaning to the `data-` attributes listed in `web/pages/mod.rs`.

import { CHANGES, changeDraft, draft, put, replaceDraft } from "./draft.js";
import { isField, readField, readForm } from "./fields.js";
import { listShortcuts, watchKeys } from "./keys.js";
import { clearRefusals, keepNoticesOnTop, refuse, showConnection, toast } from "./notices.js";
import { dismissed, enqueue, openShownDialogs, page, refresh } from "./render.js";
import { send } from "./send.js";
import { listen } from "./stream.js";

const DRAFTS = CHANGES.map((name) => `[${name}]`).join();
const SENDS = "[data-command], [data-post]";
const ACTS = `${DRAFTS}, ${SENDS}, [data-open], [data-close]`;

/** Taps in the queue that will change the draft, and so perhaps the meaning of a later tap. */
let draftingTaps = 0;
/** The forms and answers on their way, each of which a double tap must not send twice. */
const pending = new Set();

/**
 * Does what a button or a form asks.
 * @param {Element[]} sources The form, if there is one, and then the button.
 * @param {HTMLFormElement | null} form
 */
async function act(sources, form) {
  /** @param {string} name */
  const attribute = (name) => sources.map((source) => source.getAttribute(name)).findLast((value) => value !== null);
  const question = attribute("data-confirm");
  if (question && !confirm(question)) return false;
  clearRefusals(form ?? document);
  const sends = sources.some((source) => source.matches(SENDS));
  if (sends) {
    try {
      const command = Object.assign({}, ...sources.map((s) => JSON.parse(s.getAttribute("data-command") ?? "{}")));
      const whole = form && !sources.at(-1)?.hasAttribute("formnovalidate") ? await readForm(form, command) : command;
      const reply = await send(attribute("data-post") ?? page.dataset.commands ?? "", whole);
      if (reply.warning) toast(reply.warning, "warn");
      else if (reply.notice) toast(reply.notice, "good");
      if (reply.redirect) {
        location.assign(reply.redirect);
        return false;
      }
    } catch (error) {
      refuse(error instanceof Error ? error.message : String(error), form);
      for (const input of form?.querySelectorAll("input") ?? []) if (input.type === "file") input.value = "";
      return true;
    }
  } else if (form) await copyToDraft(form);
  for (const source of sources) changeDraft(source);
  if (form && sends && attribute("data-stay") === undefined) form.reset();
  const closes = attribute("data-close") !== undefined || (form && sends && attribute("data-stay") === undefined);
  if (closes) sources[0].closest("dialog")?.close();
  const opened = document.getElementById(attribute("data-open") ?? "");
  if (opened?.id === "shortcuts") listShortcuts();
  else if (opened instanceof HTMLDialogElement) opened.showModal();
  keepNoticesOnTop();
  return sends || form !== null || sources.some((source) => source.matches(DRAFTS));
}

/**
 * Queues a tap. Its attributes are read when its turn comes, so that it means what the button then says; but an
 * answer is pinned to the prompt that the player saw.
 * @param {Element} button
 */
function tap(button) {
  const answer = draftingTaps === 0 && button.getAttribute("data-command")?.includes('"prompt"');
  const asTapped = /** @type {Element} */ (button.cloneNode());
  const once = answer && button.getAttribute("data-command");
  if (once && pending.has(once)) return;
  const drafts = button.matches(DRAFTS) ? 1 : 0;
  if (once) pending.add(once);
  draftingTaps += drafts;
  enqueue(() => {
    const present = button.isConnected && !button.matches(":disabled");
    if (answer) return act([sameTap(button, asTapped) ? button : asTapped], null);
    return present ? act([button], null) : !asTapped.matches(SENDS) && act([asTapped], null);
  });
  enqueue(() => {
    pending.delete(once);
    draftingTaps -= drafts;
    return false;
  });
}

/** @type {(a: Element, b: Element) => boolean} */
const sameTap = (a, b) => a.getAttribute("data-command") === b.getAttribute("data-command");

/** @param {Element} source A form or a field with `data-draft`. */
async function copyToDraft(source) {
  const path = source.getAttribute("data-draft");
  if (path === null) return;
  if (isField(source)) put(draft, path, await readField(source));
  else if (source instanceof HTMLFormElement) {
    put(draft, path, await readForm(source, JSON.parse(source.getAttribute("data-draft-base") ?? "{}")));
  }
  replaceDraft(draft);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof Element)) return;
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("button, a")) menu.removeAttribute("open");
  }
  const button = target.closest("button, a, input[type=checkbox], [role=button]");
  if (!button?.matches(ACTS)) return;
  // A form's plain buttons submit it.
  if (
    button instanceof HTMLButtonElement &&
    button.type === "submit" &&
    button.form?.matches(`${SENDS}, [data-draft]`)
  ) {
    return;
  }
  if (!isField(button)) event.preventDefault();
  // Dialogs open and close at once, even while the server is out of reach.
  if (button.matches(`${DRAFTS}, ${SENDS}`)) tap(button);
  else act([button], null);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.matches(`${SENDS}, [data-draft]`)) return;
  event.preventDefault();
  if (pending.has(form)) return;
  pending.add(form);
  const sources = event.submitter ? [form, event.submitter] : [form];
  enqueue(() => form.isConnected && act(sources, form));
  enqueue(() => {
    pending.delete(form);
    return false;
  });
});

document.addEventListener("input", ({ target }) => {
  const source = target instanceof Element && target.closest("[data-draft]");
  if (!source || edited.has(source)) return;
  // Keystrokes that come while one copy waits are taken in by it.
  edited.add(source);
  enqueue(() => {
    edited.delete(source);
    return source.isConnected && copyToDraft(source);
  });
});

/** @type {Set<Element>} */
const edited = new Set();

document.addEventListener("change", ({ target }) => {
  if (isField(target) && target.closest("[data-instant]")) target.form?.requestSubmit();
});

// `close` does not bubble.
document.addEventListener(
  "close",
  ({ target: dialog }) => {
    if (!(dialog instanceof HTMLDialogElement)) return;
    clearRefusals(dialog);
    keepNoticesOnTop();
    if (!dialog.isConnected || !dialog.matches(DRAFTS)) return;
    dismissed.add(dialog);
    enqueue(() => {
      dismissed.delete(dialog);
      return dialog.isConnected && changeDraft(dialog);
    });
  },
  true,
);

watchKeys((find) =>
  enqueue(() => {
    const button = find();
    if (!button || button.matches(":disabled")) return false;
    const submits = button instanceof HTMLButtonElement && button.type === "submit" && button.form;
    if (button.matches(ACTS) && !submits) return act([button], null);
    button.click();
    return false;
  }),
);

openShownDialogs();
if (Object.keys(draft).length > 0) enqueue(() => true);
if (page.dataset.wake) {
  listen(page.dataset.wake, {
    wake: refresh,
    lost() {
      showConnection(false);
      refresh();
    },
  });
}
document.documentElement.dataset.ready = "";
