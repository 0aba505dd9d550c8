// A tap belongs to the drawing that was under the finger. It waits its turn, shows as pending, counts once, and is
// dropped with a word if what it was made on has gone.

import { act, commandOf, DRAFTS, SENDS } from "./act.js";
import { gatherDice, restartDice } from "./dice.js";
import { contents } from "./fields.js";
import { showPending, toast } from "./notices.js";
import { drawing, enqueue } from "./render.js";

/**
 * @typedef {object} Pending
 * @property {string} name What to call it while it waits.
 * @property {boolean} sends It is a command, and not only a change to the draft.
 * @property {Element} [control]
 * @property {string} [contents] Of its form.
 */

/** @type {Pending[]} */
const pending = [];

/** @param {Element} control */
export function nameOf(control) {
  const words = control.getAttribute("aria-label") ?? (control.querySelector("b") ?? control).textContent;
  return words?.trim() ?? "";
}

/** @param {Element} control */
const look = (control) => ({ control, copy: /** @type {Element} */ (control.cloneNode(true)), drawing: drawing() });

/**
 * What the finger came down on, as it then was.
 * @type {ReturnType<typeof look> | undefined}
 */
let touched;

document.addEventListener("pointerdown", ({ target }) => {
  const control = target instanceof Element && target.closest("button, a, [role=button]");
  touched = control ? look(control) : undefined;
});
document.addEventListener("keydown", () => {
  touched = undefined;
});

/** @param {Element} control */
function asSeen(control) {
  const seen = touched?.control === control ? touched : look(control);
  touched = undefined;
  return seen;
}

/**
 * Whether it only repeats, out of impatience, the command that is last in line.
 * @param {Pending} next
 */
export function isRepeat({ control, contents }) {
  const last = pending[pending.length - 1];
  return Boolean(control && last?.sends && last.control === control && last.contents === contents);
}

/**
 * Queues `job`, and shows it as pending until its outcome has been drawn.
 * @param {Pending} entry
 * @param {(moment: string | undefined) => unknown} job
 * @param {string} [moment] That of the drawing that was seen.
 */
export async function inTurn(entry, job, moment = drawing().moment) {
  // One's own commands move the moment on, and what follows them was meant to.
  const followsCommand = pending.some(({ sends }) => sends);
  pending.push(entry);
  entry.control?.setAttribute("data-pending", "");
  showPending(pending.map(({ name }) => name));
  await enqueue(() => job(followsCommand ? drawing().moment : moment));
  pending.splice(pending.indexOf(entry), 1);
  if (pending.every(({ control }) => control !== entry.control)) entry.control?.removeAttribute("data-pending");
  showPending(pending.map(({ name }) => name));
}

/** @param {string} name */
export function drop(name) {
  toast(`“${name}” was not sent: the page had changed. Look again.`, "warn");
  return false;
}

/**
 * A redraw may have given a button's node to another. One with an id keeps its node, whatever it comes to say.
 * @param {ReturnType<typeof look>} seen
 */
function isStillThere({ control, copy, drawing: { turn } }) {
  const isSame = control.id !== "" || nameOf(control) === nameOf(copy);
  const hasLapsed = control.matches(SENDS) && turn !== drawing().turn;
  return control.isConnected && !control.matches(":disabled") && isSame && !hasLapsed;
}

/** @param {Element} button */
export function tap(button) {
  if (button.matches("[data-restart]")) return restartDice(button);
  // Dialogs open and close at once, even while the server is out of reach.
  if (!button.matches(`${DRAFTS}, ${SENDS}`)) return act([button]);
  const seen = asSeen(button);
  const entry = { name: nameOf(seen.copy), sends: seen.copy.matches(SENDS), control: button };
  if (isRepeat(entry)) return;
  const before = seen.copy.getAttribute("data-command");
  const isFace = button.matches("[data-face]");
  if (isFace) {
    const dice = gatherDice(button);
    if (!dice) return;
    entry.name = dice.join(" and ");
    seen.copy.setAttribute("data-command", JSON.stringify({ ...commandOf(seen.copy), dice }));
  }
  // After a change to the draft, the same button rightly says more: Send takes in the attack just queued.
  const followsDraft = pending.some(({ sends }) => !sends) && !isFace;
  const isAnswer = "prompt" in commandOf(seen.copy);

  /** @param {string | undefined} moment */
  function job(moment) {
    const now = button.getAttribute("data-command");
    const isUnchanged = followsDraft
      ? !isAnswer || commandOf(seen.copy).prompt === commandOf(button).prompt
      : before === now;
    if (isStillThere(seen) && isUnchanged) return act([isFace ? seen.copy : button], moment);
    // An answer names its prompt, so the table can tell whether it still fits.
    return isAnswer ? act([seen.copy], moment) : drop(entry.name);
  }
  return inTurn(entry, job, seen.drawing.moment);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
export function submit(form, button) {
  const seen = button && asSeen(button);
  const name = seen ? nameOf(seen.copy) : "Your change";
  const entry = { name, sends: form.matches(SENDS), control: button ?? form, contents: contents(form) };
  if (isRepeat(entry)) return;
  /** @param {string | undefined} moment */
  function job(moment) {
    if (!form.isConnected || (seen && !isStillThere(seen))) return drop(name);
    return act(button ? [form, button] : [form], moment);
  }
  inTurn(entry, job, seen?.drawing.moment);
}
