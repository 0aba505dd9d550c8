// The page's own unsent state: a small JSON object, kept for this tab and handed to the server's renderer.

import { recall, store } from "./storage.js";

/** @typedef {Record<string, any>} Json */

const STORAGE_KEY = `draft:${location.pathname}`;

/** @type {Json} */
export let draft = recall(STORAGE_KEY) ?? {};

/** The attributes that change the draft, in the order in which they apply. */
export const CHANGES = ["data-clear", "data-set", "data-toggle", "data-pick", "data-push"];

/** @param {Json} next */
export function replaceDraft(next) {
  draft = next;
  store(STORAGE_KEY, draft);
}

/**
 * @param {Json} root
 * @param {string} path Keys and indexes joined by dots, such as `attacks.0.target`.
 * @returns {any}
 */
export function get(root, path) {
  return path
    .split(".")
    .reduce((value, key) => (value && Object.keys(value).includes(key) ? value[key] : undefined), root);
}

/**
 * Puts `value` at `path`; `undefined` takes away what is there.
 * @param {Json} root
 * @param {string} path
 * @param {unknown} value
 */
export function put(root, path, value) {
  const [key, ...rest] = path.split(".");
  if (key === "__proto__") return;
  if (rest.length > 0) {
    if (typeof root[key] !== "object" || root[key] === null) {
      if (value === undefined) return;
      root[key] = /^\d+$/.test(rest[0]) ? [] : {};
    }
    put(root[key], rest.join("."), value);
  } else if (value !== undefined) root[key] = value;
  else if (Array.isArray(root)) root.splice(Number(key), 1);
  else delete root[key];
}

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {Record<string, (old: any, value: unknown) => unknown>} */
const CHANGE = {
  "data-set": (_, value) => value ?? undefined,
  "data-toggle": (old, value) => (same(old, value) ? undefined : value),
  "data-pick": (old, value) => {
    const others = (old ?? []).filter((/** @type {unknown} */ item) => !same(item, value));
    return others.length < (old ?? []).length ? others : [...others, value];
  },
  "data-push": (old, value) => (old ?? []).concat(value),
};

/**
 * Makes the changes that an element's attributes ask for.
 * @param {Element} element
 */
export function changeDraft(element) {
  let next = draft;
  for (const name of CHANGES) {
    const text = element.getAttribute(name);
    if (text === null) continue;
    if (name !== "data-clear") {
      for (const [path, value] of Object.entries(JSON.parse(text)))
        put(next, path, CHANGE[name](get(next, path), value));
    } else if (text === "*") next = {};
    else for (const path of text.split(" ")) put(next, path, undefined);
  }
  replaceDraft(next);
}
