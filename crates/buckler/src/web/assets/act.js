// Does what a button or a form asks: sends its command, changes the draft, and opens or closes a dialog.

import { CHANGES, changeDraft } from "./draft.js";
import { copyToDraft, forgetTyping } from "./edits.js";
import { contents, readForm } from "./fields.js";
import { clearRefusals, keepNoticesOnTop, refuse, toast } from "./notices.js";
import { page } from "./render.js";
import { send } from "./send.js";
import { listShortcuts } from "./shortcuts.js";

export const DRAFTS = CHANGES.map((name) => `[${name}]`).join();
export const SENDS = "[data-command], [data-post]";
export const ACTS = `${DRAFTS}, ${SENDS}, [data-open], [data-close], [data-restart]`;

/** If the next page has not come by then, it is not coming. */
const LEAVING_MS = 10_000;

/**
 * @param {unknown} form
 * @returns {form is HTMLFormElement}
 */
export const isScripted = (form) => form instanceof HTMLFormElement && form.matches(`${SENDS}, [data-draft]`);

/** @type {(source: Element) => Record<string, any>} */
export const commandOf = (source) => JSON.parse(source.getAttribute("data-command") ?? "{}");

/** @type {(sources: Element[], name: string) => string | undefined} */
const attribute = (sources, name) =>
  sources
    .filter((it) => it.hasAttribute(name))
    .pop()
    ?.getAttribute(name) ?? undefined;

/**
 * @param {Element[]} sources The form, if there is one, and then the button.
 * @param {string} [moment] That of the drawing which was tapped.
 * @returns {Promise<boolean>} Whether the page must be drawn again.
 */
export async function act(sources, moment) {
  const form = sources[0] instanceof HTMLFormElement ? sources[0] : null;
  const question = attribute(sources, "data-confirm");
  if (question && !confirm(question)) return false;
  clearRefusals(form ?? document);
  const sends = sources.some((source) => source.matches(SENDS));
  const sent = contents(form);
  if (sends && !(await deliver(sources, form, moment))) return true;
  if (form && !sends) await copyToDraft(form);
  for (const source of sources) changeDraft(source);

  const isDone = form && sends && attribute(sources, "data-stay") === undefined;
  // What was typed while it was on its way is not part of what was sent.
  if (isDone && contents(form) === sent) form.reset();
  if (isDone || attribute(sources, "data-close") !== undefined) sources[0].closest("dialog")?.close();
  const opened = document.getElementById(attribute(sources, "data-open") ?? "");
  if (opened?.id === "shortcuts") listShortcuts();
  else if (opened instanceof HTMLDialogElement) opened.showModal();
  keepNoticesOnTop();
  return sends || form !== null || sources.some((source) => source.matches(DRAFTS));
}

/**
 * @param {Element[]} sources
 * @param {HTMLFormElement | null} form
 * @param {string | undefined} moment
 * @returns {Promise<boolean>} Whether it was accepted.
 */
async function deliver(sources, form, moment) {
  try {
    const command = Object.assign({}, ...sources.map(commandOf));
    if (form && !sources[sources.length - 1].hasAttribute("formnovalidate"))
      await readForm(form, command, attribute(sources, "data-without")?.split(" "));
    const reply = await send(attribute(sources, "data-post") ?? page.dataset.commands ?? "", command, moment);
    if (form) forgetTyping(form);
    if (reply.warning) toast(reply.warning, "warn");
    else if (reply.notice) toast(reply.notice, "good");
    if (reply.redirect) await leave(reply.redirect);
    return true;
  } catch (error) {
    refuse(error instanceof Error ? error.message : String(error), form);
    for (const input of form?.querySelectorAll("input") ?? []) if (input.type === "file") input.value = "";
    return false;
  }
}

/**
 * The tap stays pending while the next page loads, so that it cannot be made again.
 * @param {string} url
 */
function leave(url) {
  location.assign(url);
  return new Promise((resolve) => {
    addEventListener("pageshow", resolve, { once: true });
    setTimeout(resolve, LEAVING_MS);
  });
}
