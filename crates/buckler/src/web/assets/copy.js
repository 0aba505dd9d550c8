// A `data-copy` button copies the text of the element that it names.

import { toast } from "./notices.js";

document.addEventListener("click", ({ target }) => {
  const id = target instanceof Element && target.closest("[data-copy]")?.getAttribute("data-copy");
  const source = id && document.getElementById(id);
  if (!source) return;
  getSelection()?.selectAllChildren(source);
  // `navigator.clipboard` is missing over plain http.
  if (document.execCommand("copy")) toast("Copied.", "good");
  else toast("It is selected: copy it with the browser's menu.", "warn");
});
