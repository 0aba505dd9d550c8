// What the bestiary needs beyond the `data-` attributes: files that are dropped or opened, and saving a whole draft.

import { draft, replaceDraft } from "./draft.js";
import { readFile } from "./fields.js";
import { toast } from "./notices.js";
import { enqueue } from "./render.js";
import { send } from "./send.js";

/** Base64 makes this the server's limit of 16 MB in a request. */
const MOST_BYTES = 11 * 2 ** 20;
const MONSTERS_IN_A_PART = 150;

/** @param {unknown} error */
const complain = (error) => toast(error instanceof Error ? error.message : String(error));

/** @param {File[]} files */
function open(files) {
  enqueue(async () => {
    for (const file of files) await restoreUnseen(file).catch(complain);
    /** @type {{name: string, base64: string}[]} */
    const kept = (draft.files ?? []).filter((/** @type {File} */ old) => files.every(({ name }) => name !== old.name));
    const sizes = [...kept.map(({ base64 }) => base64.length * 0.75), ...files.map(({ size }) => size)];
    if (sizes.reduce((sum, size) => sum + size, 0) > MOST_BYTES) {
      const monsters = files.length === 1 ? await exported(files[0]) : undefined;
      if (monsters) return restore(monsters).catch(complain);
      return toast("That is over the limit of 11 MB at once. Open fewer files, or use buckler convert.");
    }
    await Promise.all(files.map(readFile)).then(
      (read) => replaceDraft({ ...draft, files: [...kept, ...read] }),
      complain,
    );
  });
}

/**
 * The monsters of a library that Buckler exported, if that is what the file is.
 * @param {File} file
 * @returns {Promise<{name: string, stat_block: object}[] | undefined>}
 */
async function exported(file) {
  try {
    const { monsters } = JSON.parse(await file.text());
    return monsters[0].stat_block && monsters;
  } catch {
    return undefined;
  }
}

/**
 * An exported library's abilities and Stonetop monsters have no preview on this page, so they are saved as they are.
 * @param {File} file
 */
async function restoreUnseen(file) {
  const json = await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined);
  /** @type {(what: string, url: string, text: string) => Promise<void>} */
  const restore = async (what, url, text) => {
    if (!confirm(`Restore the ${what} of ${file.name} to your library? Each replaces any of its name.`)) return;
    toast(String((await send(url, { text })).notice), "good");
  };
  const { stonetop, language, abilities } = json ?? {};
  if (stonetop) await restore("Stonetop monsters", "/bestiary/stonetop/keep", stonetop);
  if (language && abilities?.length)
    await restore("abilities", "/abilities/keep", JSON.stringify({ language, abilities }));
}

/**
 * Saves an export that is too large to preview, a part at a time.
 * @param {{name: string, stat_block: object}[]} monsters
 */
async function restore(monsters) {
  const question = `Restore ${monsters.length} monsters to your library? Each replaces any of its name and edition.`;
  if (!confirm(question)) return false;
  for (let done = 0; done < monsters.length; done += MONSTERS_IN_A_PART) {
    toast(`Restored ${done} of ${monsters.length} monsters…`, "good");
    const part = monsters.slice(done, done + MONSTERS_IN_A_PART).map(({ name, stat_block }) => ({ name, stat_block }));
    await send("/bestiary/restore", { monsters: part });
  }
  sessionStorage.setItem("draft:/bestiary", JSON.stringify({ shelf: "own" }));
  location.assign(`/bestiary${location.search}`);
  return false;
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

/**
 * The button is read in its turn, so that it asks about the name that was last typed.
 * @param {HTMLButtonElement} button
 */
async function save({ dataset: { postDraft = "", question } }) {
  if (question && !confirm(question)) return false;
  const { redirect } = await send(postDraft, draft);
  replaceDraft({});
  // The list opens on what was saved, and not on an earlier search.
  sessionStorage.removeItem("draft:/bestiary");
  if (redirect) location.assign(redirect);
  return false;
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { postDraft, search, startOver } = button?.dataset ?? {};
  if (button && postDraft) enqueue(() => save(button).catch(complain));
  if (search) type("query", search);
  if (startOver !== undefined) {
    replaceDraft({});
    type("text", "");
  }
  // On a phone the card takes the list's place.
  if (button?.closest(".browse .results") && matchMedia("(max-width: 800px)").matches) scrollTo(0, 0);
});
