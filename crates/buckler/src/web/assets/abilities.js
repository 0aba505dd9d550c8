// What the abilities page needs beyond the `data-` attributes: drafts that outlive the tab, files, and going to a fault.

import { draft, put, replaceDraft } from "./draft.js";
import { readFile } from "./fields.js";
import { toast } from "./notices.js";
import { enqueue } from "./render.js";
import { send } from "./send.js";

/** Each text has a key of its own, so that two tabs lose none of each other's. */
const PREFIX = "ability:";

/** What this tab last stored. @type {Record<string, string>} */
let stored = {};

function storeTexts() {
  /** @type {Record<string, string>} */
  const texts = { ...draft.texts };
  try {
    for (const source of Object.keys({ ...stored, ...texts })) {
      if (texts[source] === undefined) localStorage.removeItem(PREFIX + source);
      else if (texts[source] !== stored[source]) localStorage.setItem(PREFIX + source, texts[source]);
    }
    stored = texts;
  } catch {
    // Storage is off or full. The tab still has them.
  }
}

function recallTexts() {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    stored = Object.fromEntries(entries.map(([key, text]) => [key.slice(PREFIX.length), text]));
    if (entries.length > 0) enqueue(() => replaceDraft({ ...draft, texts: { ...stored, ...draft.texts } }));
  } catch {
    // Storage is off.
  }
}

recallTexts();
document.addEventListener("buckler:render", storeTexts);
addEventListener("pagehide", storeTexts);

/**
 * @param {File} file
 * @param {string} source What the draft is to call it.
 */
async function open(file, source) {
  const { text } = /** @type {{text?: string}} */ (await send("/abilities/open", await readFile(file)));
  put(draft, `texts.${source}`, text);
  replaceDraft({ ...draft, chosen: source });
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.id !== "file") return;
  const [file] = target.files ?? [];
  if (file) enqueue(() => open(file, target.dataset.source ?? "").catch((error) => toast(error.message)));
  target.value = "";
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const box = button?.form?.querySelector("textarea");
  if (box && button?.dataset.select) {
    const [start, end] = JSON.parse(button.dataset.select);
    // Focus scrolls to a caret, but not to a selection.
    box.setSelectionRange(start, start);
    box.focus();
    box.setSelectionRange(start, end);
  }
  // On a phone the ability takes the list's place.
  if (button?.closest(".results") && matchMedia("(max-width: 800px)").matches) scrollTo(0, 0);
});
