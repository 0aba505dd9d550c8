// What is typed is never lost. A `data-draft` field is copied to the draft, and no redraw touches it meanwhile. A
// dialog's form is remembered until it is sent.

import { draft, put, replaceDraft } from "./draft.js";
import { isField, isTick, readField, readForm } from "./fields.js";
import { recall, store } from "./storage.js";

/**
 * The `data-draft` forms and fields that hold more than the draft does.
 * @type {Set<Element>}
 */
const edited = new Set();

/** @param {Element} field */
export const isAheadOfDraft = (field) => edited.has(field.closest("[data-draft]") ?? field);

/**
 * @param {EventTarget | null} field
 * @returns {boolean} Whether the draft has just fallen behind it.
 */
export function noteEdit(field) {
  if (!isField(field)) return false;
  const source = field.closest("[data-draft]");
  if (!source) rememberTyping(field);
  if (!source || edited.has(source)) return false;
  edited.add(source);
  return true;
}

/** @returns {Promise<boolean>} Whether there was anything to copy. */
export async function copyEdits() {
  const sources = [...edited].filter((source) => source.isConnected);
  edited.clear();
  for (const source of sources) await copyToDraft(source);
  return sources.length > 0;
}

/** @param {Element} source A form or a field with `data-draft`. */
export async function copyToDraft(source) {
  const path = source.getAttribute("data-draft");
  if (path === null) return;
  if (isField(source)) put(draft, path, await readField(source));
  else if (source instanceof HTMLFormElement) {
    put(draft, path, await readForm(source, JSON.parse(source.getAttribute("data-draft-base") ?? "{}")));
  }
  replaceDraft(draft);
}

const STORAGE_KEY = `typing:${location.pathname}`;
const REMEMBERED = "dialog form[id]:not([data-instant]):not([data-draft])";

/**
 * By form and then by field, what was typed and not sent.
 * @type {Record<string, Record<string, string | boolean>>}
 */
const typing = recall(STORAGE_KEY) ?? {};

/** The forms on the page, each with the key that it had when it was last drawn. @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** A dialog's title says whom its form is about. @param {Element} form */
const formKey = (form) => `${form.closest("dialog")?.getAttribute("aria-label")}#${form.getAttribute("id")}`;

/** @param {import("./fields.js").Field} field */
const fieldKey = (field) => (field.type === "checkbox" ? `${field.name}=${field.value}` : field.name);

/** @param {import("./fields.js").Field} field */
function rememberTyping(field) {
  if (!field.form?.matches(REMEMBERED) || !field.name || field.type === "file") return;
  const value = isTick(field) && field.type === "checkbox" ? field.checked : field.value;
  const key = formKey(field.form);
  typing[key] = { ...typing[key], [fieldKey(field)]: value };
  drawn.set(field.form, key);
  store(STORAGE_KEY, typing);
}

/** @param {HTMLFormElement} form */
export function forgetTyping(form) {
  delete typing[formKey(form)];
  store(STORAGE_KEY, typing);
  form.querySelector(".kept")?.remove();
}

/** Puts back what was typed in each form that has just come back, and says so. */
export function restoreTyping() {
  for (const form of document.forms) {
    const key = formKey(form);
    if (!form.matches(REMEMBERED) || drawn.get(form) === key) continue;
    drawn.set(form, key);
    if (!typing[key]) continue;
    for (const field of [...form.querySelectorAll("[name]")].filter(isField)) {
      const value = typing[key][fieldKey(field)];
      if (value === undefined) continue;
      if (isTick(field)) field.checked = value === true || value === field.value;
      else field.value = String(value);
    }
    form.append(keptNote(form));
  }
}

/** @param {HTMLFormElement} form */
function keptNote(form) {
  const clear = Object.assign(document.createElement("button"), { type: "button", textContent: "Clear it" });
  clear.addEventListener("click", () => {
    forgetTyping(form);
    form.reset();
  });
  const note = Object.assign(document.createElement("p"), { className: "note kept" });
  note.dataset.keep = "";
  note.append("What you typed earlier is back, and not yet saved.", clear);
  return note;
}
