// What the page says unasked: refusals, results for screen readers, and the state of the connection.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A modal dialog makes all else inert, so notices go inside it. */
const topmost = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;

/**
 * @param {string} message
 * @param {string} className
 */
function notice(message, className) {
  const element = document.createElement("p");
  element.className = className;
  element.setAttribute("role", "alert");
  element.dataset.keep = "";
  element.textContent = message;
  return element;
}

/**
 * @param {string} message
 * @param {"bad" | "good" | "warn"} [tone]
 */
export function toast(message, tone = "bad") {
  document.querySelector(".toast")?.remove();
  const element = notice(message, `toast ${tone}`);
  element.addEventListener("click", () => element.remove());
  topmost().append(element);
  setTimeout(() => element.remove(), 4000 + message.length * 50);
}

/**
 * Shows a refusal inside the form that drew it, or else as a toast.
 * @param {string} message
 * @param {HTMLFormElement | null} form
 */
export function refuse(message, form) {
  if (!form?.getClientRects().length) return toast(message);
  const element = notice(message, "refusal");
  form.append(element);
  element.scrollIntoView({ block: "nearest" });
}

/** @param {ParentNode} within */
export function clearRefusals(within) {
  for (const element of within.querySelectorAll(".refusal[data-keep], .toast.bad")) element.remove();
}

const announcements = () => [...document.querySelectorAll("[data-announce]")].map((e) => e.textContent?.trim() ?? "");

let announced = announcements();

/** Reads out the text marked `data-announce` that was not on the page before. */
export function announceNews() {
  const now = announcements();
  const news = now.filter((text) => {
    const seen = announced.indexOf(text);
    if (seen >= 0) announced.splice(seen, 1);
    return seen < 0;
  });
  announced = now;
  if (news.length > 0) byId("announcer").textContent = news.slice(0, 4).join(". ");
}

/** @param {boolean} connected */
export function showConnection(connected) {
  const message = connected ? "" : "Connection lost. Trying again…";
  if (byId("connection").textContent !== message) byId("connection").textContent = message;
}
