// Character sheets that are dropped on a fifth-edition table, or opened there. The server reads each, and the draft
// keeps what it read for the preview.

import { draft, replaceDraft } from "./draft.js";
import { readFile } from "./fields.js";
import { toast } from "./notices.js";
import { send } from "./send.js";
import { inTurn } from "./taps.js";

/** Base64 makes this the server's limit of 16 MB in a request. */
const MOST_BYTES = 11 * 2 ** 20;
const MOST_SHEETS = 12;
const PANEL = "drop_sheets";

/** @typedef {{file: string, hero?: {sheet: {name?: string}}, fault?: string}} Dropped */

const edition = () => document.getElementById("takes-sheets")?.dataset.edition;

/**
 * @param {File} file
 * @returns {Promise<Dropped[]>}
 */
async function read(file) {
  try {
    if (file.size > MOST_BYTES) throw new Error("it is larger than the limit of 11 MB");
    const upload = { file: await readFile(file), edition: Number(edition()) };
    const route = document.getElementById("page")?.dataset.commands?.replace(/commands$/, "sheets/read");
    const reply = /** @type {{heroes?: Dropped["hero"][]}} */ (await send(route ?? "", upload));
    return (reply.heroes ?? []).map((hero) => ({ file: file.name, hero }));
  } catch (error) {
    return [{ file: file.name, fault: error instanceof Error ? error.message : String(error) }];
  }
}

/** @param {Dropped} dropped */
const identity = ({ file, hero }) => `${file} ${hero?.sheet.name}`;

/**
 * @param {File[]} files
 * @param {string} [who] The hero whose sheet is open.
 */
function open(files, who) {
  if (files.length > MOST_SHEETS) return toast(`That is more than ${MOST_SHEETS} sheets at once. Open fewer.`);
  inTurn({ name: "Reading sheets", sends: false }, async () => {
    /** @type {Dropped[]} */
    let sheets = draft.open?.panel === PANEL && !who ? (draft.open.sheets ?? []) : [];
    for (const file of files) {
      for (const next of await read(file)) sheets = [...sheets.filter((old) => identity(old) !== identity(next)), next];
    }
    replaceDraft({ ...draft, open: { panel: PANEL, who: who || undefined, sheets } });
  });
}

document.addEventListener("dragover", (event) => {
  if (edition() && event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!edition() || files.length === 0) return;
  event.preventDefault();
  open(files, document.querySelector("dialog[open] [data-sheets]")?.getAttribute("data-sheets") ?? undefined);
});
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.dataset.sheets === undefined) return;
  open([...(target.files ?? [])], target.dataset.sheets);
  target.value = "";
});
