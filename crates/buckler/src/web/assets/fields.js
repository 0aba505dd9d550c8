// Reads a form's named fields as JSON.

import { get, put } from "./draft.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/**
 * @param {unknown} element
 * @returns {element is Field}
 */
export function isField(element) {
  return [HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement].some((kind) => element instanceof kind);
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & {type: "checkbox" | "radio"}}
 */
export const isTick = (field) => field.type === "checkbox" || field.type === "radio";

/**
 * All that a form holds, to tell whether it has changed.
 * @param {HTMLFormElement | null} form
 */
export const contents = (form) => (form ? JSON.stringify([...new FormData(form)]) : "");

/**
 * Text that is no number is left as it is.
 * @param {string} text
 */
function number(text) {
  const value = Number(text.replace("\u2212", "-").replace(/^([+-])\s+/, "$1"));
  return Number.isFinite(value) ? value : text;
}

/** @type {Record<string, (text: string) => unknown>} */
const READERS = {
  number,
  range: number,
  numbers: (text) => (text.match(/[^\s,;+/]+/g) ?? []).map(number),
  list: (text) => (text.match(/[^,;\n]+/g) ?? []).map((item) => item.trim()).filter(Boolean),
  json: (text) => JSON.parse(text),
};

/**
 * A field's value, or `undefined` if it is blank.
 * @param {Field} field
 * @returns {Promise<unknown>}
 */
export async function readField(field) {
  if (field instanceof HTMLInputElement) {
    if (field.type === "file") return field.files?.[0] && readFile(field.files[0]);
    if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
    if (isTick(field) && !field.checked) return undefined;
  }
  const text = field.value.trim();
  if (text === "") return field.dataset.blank === undefined ? undefined : JSON.parse(field.dataset.blank);
  const read = READERS[field.dataset.type ?? field.type];
  return read ? read(text) : field instanceof HTMLTextAreaElement ? field.value : text;
}

/**
 * A file's bytes travel untouched, so that the server can tell their encoding.
 * @param {File} file
 * @returns {Promise<{name: string, base64: string}>}
 */
export function readFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

/**
 * Writes each named field into `into`, at the path that is its name. A name that ends in `[]` gathers a list.
 * @param {HTMLFormElement} form
 * @param {Record<string, any>} into
 * @param {string[]} [without] The names of fields to leave out.
 */
export async function readForm(form, into, without = []) {
  const fields = [...form.querySelectorAll("[name]:not(:disabled)")]
    .filter(isField)
    .filter(({ name }) => !without.includes(name));
  const values = await Promise.all(fields.map(readField));
  for (const [index, { name }] of fields.entries()) {
    const value = values[index];
    // A draft may be half typed.
    if (!form.matches("[data-draft]")) checkNumbers(fields[index], value);
    if (name.endsWith("[]")) {
      const path = name.slice(0, -2);
      put(into, path, (get(into, path) ?? []).concat(value ?? []));
    } else if (value !== undefined) put(into, name, value);
  }
  return into;
}

/**
 * @param {Field} field
 * @param {unknown} value
 * @throws {Error} In the words of the field's label.
 */
function checkNumbers(field, value) {
  const kind = field.dataset.type;
  if (kind !== "number" && kind !== "numbers") return;
  const wrong = [value ?? []].flat().find((item) => !Number.isSafeInteger(item));
  if (wrong === undefined) return;
  const label = field.getAttribute("aria-label") ?? field.labels?.[0]?.textContent ?? "This";
  throw new Error(
    `${label} takes ${kind === "number" ? "a whole number" : "whole numbers"}, and “${wrong}” is not one.`,
  );
}
