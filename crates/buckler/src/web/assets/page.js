// The one script that every page loads. It gives meaning to the `data-` attributes listed in `web/pages/mod.rs`.

import { ACTS, DRAFTS, isScripted } from "./act.js";
import { changeDraft, draft } from "./draft.js";
import { copyEdits, noteEdit } from "./edits.js";
import { isField } from "./fields.js";
import { watchKeys } from "./keys.js";
import { clearRefusals, keepNoticesOnTop, showConnection } from "./notices.js";
import { dismissed, enqueue, openShownDialogs, page, refresh } from "./render.js";
import { listen } from "./stream.js";
import { submit, tap } from "./taps.js";
import "./bounce.js";
import "./copy.js";

document.addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof Element)) return;
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("button, a")) menu.removeAttribute("open");
  }
  const button = target.closest("button, a, input[type=checkbox], [role=button]");
  if (!button?.matches(ACTS)) return;
  // A form's plain buttons submit it.
  if (button instanceof HTMLButtonElement && button.type === "submit" && isScripted(button.form)) return;
  if (!isField(button)) event.preventDefault();
  tap(button);
});

document.addEventListener("submit", (event) => {
  if (!isScripted(event.target)) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  // Keystrokes that come while one copy waits are taken in by it.
  if (noteEdit(target)) enqueue(copyEdits);
});

document.addEventListener("change", ({ target }) => {
  const form = isField(target) && target.closest("[data-instant]") ? target.form : null;
  if (isScripted(form) && form.reportValidity()) submit(form, null);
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

watchKeys();
if (/Android.*Firefox/.test(navigator.userAgent)) import("./suggestions.js").then((it) => it.offerSuggestions());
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
