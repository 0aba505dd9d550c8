// The keyboard. A key that is pressed while the page is catching up waits its turn, and then goes where it would have
// gone: into the field that has the cursor, or to its shortcut. Keys typed for a prompt never become shortcuts.

import { ACTS, act, isScripted, SENDS } from "./act.js";
import { copyEdits } from "./edits.js";
import { isField, isTick } from "./fields.js";
import { toast } from "./notices.js";
import { redraw } from "./render.js";
import { listShortcuts, shortcuts } from "./shortcuts.js";
import { drop, inTurn, isRepeat, nameOf } from "./taps.js";

/** A second Enter this soon after the first is a slip. */
const DOUBLE_ENTER_MS = 500;
/** What a GM types for a prompt. */
const DICE_KEYS = /^(\d|Enter|Backspace)$/;

let waitingKeys = 0;
let lastEnter = Number.NEGATIVE_INFINITY;
/** The cursor was in a field that has gone, so the numbers that follow were meant for no shortcut. */
let strayed = false;
/** How the focus came to be where it is. @type {"tab" | "pointer" | "other"} */
let reachedBy = "other";
/** @type {Element | null} */
let lastFocused = null;

/**
 * @param {unknown} element
 * @returns {element is import("./fields.js").Field}
 */
const takesText = (element) => isField(element) && !isTick(element) && element.type !== "file";

export function watchKeys() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", () => {
    strayed = false;
    reachedBy = "pointer";
    lastEnter = Number.NEGATIVE_INFINITY;
  });
  document.addEventListener("input", () => {
    lastEnter = Number.NEGATIVE_INFINITY;
  });
  document.addEventListener("buckler:before-render", () => {
    lastFocused = document.activeElement;
  });
  document.addEventListener("buckler:render", () => {
    strayed ||= takesText(lastFocused) && !lastFocused.isConnected && !lastFocused.closest("dialog");
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, timeStamp } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return;
  if (key === "Tab") reachedBy = "tab";
  if (key === "Escape") return leave(event);
  if (key.length > 1 && key !== "Enter" && key !== "Backspace" && !shortcuts().has(key)) return;

  const isEnter = key === "Enter";
  const isSlip = event.repeat || (isEnter && timeStamp - lastEnter < DOUBLE_ENTER_MS);
  lastEnter = isEnter ? timeStamp : Number.NEGATIVE_INFINITY;
  if (isBrowsers(key, target)) return;
  if (key !== " " || waitingKeys > 0) event.preventDefault();
  if (!isSlip) queue(key, target);
}

/**
 * Whether the browser's own meaning for this key is the right one.
 * @param {string} key
 * @param {EventTarget | null} target
 */
function isBrowsers(key, target) {
  if (waitingKeys > 0) return false;
  if (key === "Enter" && target instanceof HTMLInputElement) {
    const isOurs = target.form ? isScripted(target.form) : target.closest("dialog");
    return !isOurs || target.type === "file" || target.closest("[data-instant]") !== null;
  }
  if (takesText(target)) return !isOwnKey(key, target);
  if (key === " ") return true;
  if (key !== "Enter" || !(target instanceof Element) || !target.matches("button, a, summary")) return false;
  // Enter belongs to a control that Tab has reached, and not to one on which the focus was only left.
  return reachedBy === "tab" || (reachedBy === "other" && !shortcuts().has(key));
}

/**
 * A field's shortcut, pressed when the cursor is already there.
 * @param {string} key
 * @param {import("./fields.js").Field} field
 */
const isOwnKey = (key, field) => field.matches("[data-cursor]") && field.value === "" && isField(shortcuts().get(key));

/** Escape closes a menu or a dialog, or takes the cursor out of a field. @param {KeyboardEvent} event */
function leave(event) {
  strayed = false;
  const menu = document.querySelector("details.menu[open]");
  menu?.removeAttribute("open");
  menu?.querySelector("summary")?.focus();
  const { target } = event;
  if (!(target instanceof HTMLElement) || !(takesText(target) || target.matches("[data-cursor]"))) return;
  const dialog = target.closest("dialog");
  if (!dialog) return target.blur();
  if (!target.matches("[type=search]")) return;
  // The browser would empty it.
  event.preventDefault();
  dialog.close();
}

/**
 * @param {string} key
 * @param {EventTarget | null} target
 */
function queue(key, target) {
  const form = key === "Enter" && target instanceof HTMLInputElement ? target.form : null;
  const control = form ?? (takesText(target) || strayed ? undefined : shortcuts().get(key));
  const entry = { name: key, sends: control?.matches(SENDS) ?? false, control };
  if (isRepeat(entry)) return;
  // With nothing ahead of it, the key means the field that was seen, even if that is gone by its turn.
  const field = waitingKeys === 0 && form ? target : null;
  waitingKeys += 1;
  inTurn(entry, async (moment) => {
    try {
      const focused = field instanceof Element ? field : document.activeElement;
      const place = focused ? [...document.querySelectorAll("[data-cursor]")].indexOf(focused) : -1;
      if (await press(key, focused, moment)) await redraw();
      if (place >= 0 && !(focused?.isConnected && focused.matches("[data-cursor]"))) moveCursor(place);
    } finally {
      waitingKeys -= 1;
    }
    return false;
  });
}

/**
 * Puts the cursor on the prompt that has taken the place of the one just answered.
 * @param {number} place
 */
function moveCursor(place) {
  const stops = document.querySelectorAll("[data-cursor]");
  const next = stops[place] ?? stops[0];
  strayed = true;
  if (next instanceof HTMLElement) next.focus();
}

/**
 * @param {string} key
 * @param {Element | null} focused
 * @param {string | undefined} moment
 * @returns {Promise<boolean>} Whether the page must be drawn again.
 */
async function press(key, focused, moment) {
  if (key === "Enter" && focused instanceof HTMLInputElement) return enter(focused, moment);
  if (takesText(focused)) {
    // No other call types as the user would, into any kind of field.
    if (key === "Backspace") document.execCommand("delete");
    else if (!isOwnKey(key, focused)) document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
    return false;
  }
  if (strayed && DICE_KEYS.test(key)) {
    toast("No die is being asked for here. Press Escape to use the numbers as shortcuts.", "warn");
    return false;
  }
  if (key === "?") listShortcuts();
  return key !== "?" && useShortcut(key, moment);
}

/**
 * Enter in a field presses its form's first button, or else its dialog's own Enter.
 * @param {HTMLInputElement} field
 * @param {string | undefined} moment
 */
async function enter(field, moment) {
  if (await copyEdits()) await redraw();
  const { form } = field;
  if (!field.isConnected) return drop(field.value);
  const button = [...(form?.querySelectorAll("button") ?? [])].find(({ type }) => type === "submit");
  if (!form || (!button && !form.matches(SENDS)))
    return field.closest("dialog") !== null && useShortcut("Enter", moment);
  if (button?.disabled || !form.reportValidity()) return false;
  return act(button ? [form, button] : [form], moment);
}

/**
 * @param {string} key
 * @param {string | undefined} moment
 */
async function useShortcut(key, moment) {
  const control = shortcuts().get(key);
  if (!control || control.matches(":disabled")) return false;
  strayed = false;
  reachedBy = "other";
  if (isField(control)) control.focus();
  else if (control instanceof HTMLButtonElement && control.type === "submit" && isScripted(control.form)) {
    const isValid = control.formNoValidate || control.form.reportValidity();
    return isValid ? act([control.form, control], moment) : drop(nameOf(control));
  } else if (control.matches(ACTS)) return act([control], moment);
  else control.click();
  return false;
}
