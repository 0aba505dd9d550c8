// Hands the page's file field a file that is dropped on the page, or those that were dropped on the program.

import { toast } from "./notices.js";
import { send } from "./send.js";

/**
 * @param {HTMLInputElement} field
 * @param {File[]} files
 */
function choose(field, files) {
  if (files.length > 1 && !field.multiple) return toast("Drop one file at a time here.");
  const chosen = new DataTransfer();
  for (const file of files) chosen.items.add(file);
  field.files = chosen.files;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/** @param {{name: string, base64: string}} upload */
const asFile = ({ name, base64 }) => new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name);

async function takeWaitingFiles() {
  history.replaceState(null, "", location.pathname);
  const { files = [] } = /** @type {{files?: {name: string, base64: string}[]}} */ (await send("/dropped", {}));
  const field = document.querySelector("input[type=file]");
  if (field instanceof HTMLInputElement && files.length > 0) choose(field, files.map(asFile));
}

const dropField = () => document.querySelector("[data-takes-drops]");

document.addEventListener("dragover", (event) => {
  if (dropField() && event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const [field, files] = [dropField(), [...(event.dataTransfer?.files ?? [])]];
  if (!(field instanceof HTMLInputElement) || files.length === 0) return;
  event.preventDefault();
  choose(field, files);
});

if (location.search === "?dropped") takeWaitingFiles().catch((error) => toast(error.message));
