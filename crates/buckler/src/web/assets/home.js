// Quit. No page can be fetched after it, so the one that says so is already here.

import { toast } from "./notices.js";
import { enqueue, page } from "./render.js";
import { send } from "./send.js";

async function quit() {
  await send("/quit", {});
  delete page.dataset.body;
  document.querySelector(".sections nav")?.remove();
  page.innerHTML = document.getElementById("stopped")?.innerHTML ?? "";
  page.querySelector("h1")?.focus();
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("#quit"))) return;
  if (!confirm("Quit Buckler? Everything is saved. The phones go on when you start it again.")) return;
  enqueue(() => quit().catch((error) => toast(error.message)));
});
