// A double tap counts once: its second half is swallowed, whatever has come to be under the finger.

import { hint } from "./notices.js";
import { recall, store } from "./storage.js";

/** What operating systems allow between the halves of a double click. */
const WITHIN_MS = 500;
/** Under half the distance between two keys of a keypad. */
const WITHIN_PX = 20;
const CONTROLS = "button, a, summary, [role=button], [type=checkbox]";

/**
 * The last tap that counted. It is stored, because it may have led to another page.
 * @type {{x: number, y: number, at: number} | undefined}
 */
let last = recall("tap");
/** @type {Element | null} */
let lastControl = null;
let bouncing = false;

/** @param {Element} target */
function controlAt(target) {
  const label = target.closest("label");
  return target.closest(CONTROLS) ?? (label?.querySelector("[type=checkbox], [type=file]") ? label : null);
}

/** @param {PointerEvent} event */
function press({ target, clientX: x, clientY: y, timeStamp }) {
  const at = performance.timeOrigin + timeStamp;
  const control = target instanceof Element ? controlAt(target) : null;
  const isNear = last && Math.hypot(x - last.x, y - last.y) < WITHIN_PX;
  const isSoon = last && Math.abs(at - last.at) < WITHIN_MS;
  bouncing = Boolean(isSoon && (isNear || (control && control === lastControl)));
  if (bouncing) return;
  last = control ? { x, y, at } : undefined;
  lastControl = control;
  store("tap", last);
}

/** @param {MouseEvent} event */
function swallow(event) {
  // A click that the keyboard or a script made has no count.
  if (!bouncing || event.detail === 0) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type === "click") hint("Two quick taps count as one.");
}

addEventListener("pointerdown", press, true);
addEventListener("mousedown", swallow, true);
addEventListener("click", swallow, true);
// A finger that scrolled tapped nothing, and a tap that comes after typing is a new one.
for (const type of ["pointercancel", "beforeinput", "keydown"]) {
  addEventListener(type, () => {
    last = undefined;
  });
}
