// Runs the simulator whenever the page's question changes, and moves fights into and out of the builder.

import { draft, replaceDraft } from "./draft.js";
import { readFile } from "./fields.js";
import { morph } from "./morph.js";
import { toast } from "./notices.js";
import { enqueue, page, refresh } from "./render.js";
import { post, reason, send } from "./send.js";
import { results } from "./stream.js";

/** The body's renewals leave it alone. */
const result = Object.assign(document.createElement("div"), { className: "stack" });
result.dataset.keep = "";

/** @type {string | undefined} */
let asked;
let run = new AbortController();

/** Drops the run in hand, which stops it on the server too, and starts one for the question as it now stands. */
async function follow() {
  const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));
  if (result.parentNode !== answer) answer.append(result);
  if (answer.dataset.question === asked) return;
  asked = answer.dataset.question;
  run.abort();
  run = new AbortController();
  const { signal } = run;
  result.setAttribute("aria-busy", "true");
  try {
    for await (const markup of results(answer.dataset.run ?? "", asked ?? "", signal)) {
      morph(result, markup);
      result.removeAttribute("aria-busy");
    }
  } catch (error) {
    if (!signal.aborted) explain(error instanceof Error ? error.message : String(error));
  }
}

/** @param {string} message */
function explain(message) {
  const textContent = message.charAt(0).toUpperCase() + message.slice(1);
  const note = Object.assign(document.createElement("p"), { className: "note", textContent });
  note.setAttribute("role", "alert");
  result.textContent = "";
  result.append(note);
  result.removeAttribute("aria-busy");
}

/**
 * Puts another fight in the builder, and keeps the way back.
 * @param {string} what
 * @param {() => Promise<object>} fetchFight
 */
function load(what, fetchFight) {
  enqueue(() =>
    fetchFight().then(
      (fight) => replaceDraft({ ...draft, fight, undo: { what, keys: { fight: draft.fight } } }),
      (error) => toast(error.message),
    ),
  );
}

/** @param {File} file */
async function readFight(file) {
  const { fight, note } = /** @type {{fight: object, note?: string}} */ (
    await send("/simulate/read", await readFile(file))
  );
  if (note) toast(note, "warn");
  return fight;
}

async function download() {
  const reply = await post("/simulate/write", JSON.stringify(draft.fight));
  if (reply?.status !== 200) return toast(reply ? reason(reply) : "Buckler did not answer.");
  const href = URL.createObjectURL(new Blob([reply.text], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: `${draft.fight.title || "fight"}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

page.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.id === "download") enqueue(download);
  else if (button?.id === "renew") refresh();
  else if (button?.id === "stop") {
    run.abort();
    result.removeAttribute("aria-busy");
    button.remove();
  }
});

page.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.id === "open-fight" && target.files?.[0]) {
    const file = target.files[0];
    load(`${file.name} was opened.`, () => readFight(file));
    target.value = "";
  } else if (target instanceof HTMLSelectElement && target.id === "table-party" && target.value) {
    const url = `/simulate/party/${target.value}`;
    load("The table's party, edition and rules were taken.", async () => ({
      ...draft.fight,
      ...(await send(url, {})),
    }));
    target.value = "";
  }
});

// Enter takes the first match, once the matches for what was typed have been drawn.
page.addEventListener("submit", (event) => {
  event.preventDefault();
  const { id } = /** @type {HTMLElement} */ (event.target);
  enqueue(() => {
    /** @type {HTMLElement | null} */ (page.querySelector(`#${id} .match`))?.click();
    return false;
  });
});

const first = document.getElementById("builder")?.dataset.fight;
if (first && !draft.fight) replaceDraft({ ...draft, fight: JSON.parse(first) });
if (!first) window.addEventListener("focus", refresh);
document.addEventListener("buckler:render", follow);
follow();
