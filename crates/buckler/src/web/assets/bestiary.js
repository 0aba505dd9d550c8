// What the bestiary needs beyond the `data-` attributes: files that are dropped or opened, and saving a whole draft.

import { draft, replaceDraft } from "./draft.js";
import { readFile } from "./fields.js";
import { toast } from "./notices.js";
import { enqueue } from "./render.js";
import { send } from "./send.js";

/** Base64 makes this the server's limit of 16 MB in a request. */
const MOST_BYTES = 11 * 2 ** 20;

/** @param {unknown} error */
const complain = (error) => toast(error instanceof Error ? error.message : String(error));

/** @param {File[]} files */
function open(files) {
  enqueue(async () => {
    /** @type {{name: string, base64: string}[]} */
    const kept = (draft.files ?? []).filter((/** @type {File} */ old) => files.every(({ name }) => name !== old.name));
    const sizes = [...kept.map(({ base64 }) => base64.length * 0.75), ...files.map(({ size }) => size)];
    if (sizes.reduce((sum, size) => sum + size, 0) > MOST_BYTES) {
      return toast("That is over the limit of 11 MB at once. Open fewer files, or use buckler convert.");
    }
    await Promise.all(files.map(readFile)).then(
      (read) => replaceDraft({ ...draft, files: [...kept, ...read] }),
      complain,
    );
  });
}

if (document.getElementById("files")) {
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    open(files);
  });
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.id !== "files") return;
    open([...(target.files ?? [])]);
    target.value = "";
  });
}

/**
 * Sets a field as if it had been typed in. The page leaves typed text alone, so the draft cannot do it.
 * @param {string} path The field's `data-draft`.
 * @param {string} text
 */
function type(path, text) {
  const field = document.querySelector(`[data-draft="${path}"]`);
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {string} url */
async function save(url) {
  const { redirect } = await send(url, draft);
  replaceDraft({});
  // The list opens on what was saved, and not on an earlier search.
  sessionStorage.removeItem("draft:/bestiary");
  if (redirect) location.assign(redirect);
  return false;
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { postDraft, search, startOver } = button?.dataset ?? {};
  if (postDraft) enqueue(() => save(postDraft).catch(complain));
  if (search) type("query", search);
  if (startOver !== undefined) {
    replaceDraft({});
    type("text", "");
  }
  // On a phone the card takes the list's place.
  if (button?.closest(".browse .monsters") && matchMedia("(max-width: 800px)").matches) scrollTo(0, 0);
});
