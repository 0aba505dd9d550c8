// Keeps the odds page's answer and its address in step with the form.

import { morph } from "./morph.js";
import { showConnection } from "./notices.js";
import { read } from "./send.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("question"));
const answer = /** @type {HTMLElement} */ (document.getElementById("answer"));

function query() {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  return new URLSearchParams(filled.map(([name, value]) => [name, String(value)])).toString();
}

let shown = query();

// A question that came by link must not hide part of itself.
for (const more of form.querySelectorAll("details")) {
  const typed = [...more.querySelectorAll("input")].some((it) => (it.type === "checkbox" ? it.checked : it.value));
  more.open = typed || [...more.querySelectorAll("select")].some((select) => select.selectedIndex > 0);
}

/** Asks one question at a time, until the answer is to what the form now says. */
async function follow() {
  if (answer.hasAttribute("aria-busy")) return;
  answer.setAttribute("aria-busy", "true");
  try {
    for (let asked = query(); asked !== shown; asked = query()) {
      const reply = await read(await fetch(`/odds/answer?${asked}`));
      if (reply?.status !== 200) throw new Error("no answer");
      morph(answer, reply.text);
      shown = asked;
      history.replaceState(null, "", `/odds?${asked}`);
    }
    showConnection(true);
  } catch {
    showConnection(false);
    setTimeout(follow, 2000);
  } finally {
    answer.removeAttribute("aria-busy");
  }
}

form.addEventListener("input", ({ target }) => {
  // A monster or a spell brings figures of its own, which typed ones would hide.
  const replaced = target instanceof HTMLInputElement && target.value !== "" ? target.dataset.replaces : undefined;
  for (const name of replaced?.split(" ") ?? []) {
    const field = form.elements.namedItem(name);
    if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = false;
    else if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) field.value = "";
  }
  follow();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  follow();
});
