// What the page says unasked: refusals, results for screen readers, and the state of the connection.

const connection = /** @type {HTMLElement} */ (document.getElementById("connection"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
/** @type {HTMLElement | undefined} */
let currentToast;
/** @type {HTMLElement | undefined} */
let refusedAddress;

/** A modal dialog makes all else inert, so notices go inside it. */
const topmost = () => [...document.querySelectorAll("dialog[open]")].pop() ?? document.body;

/** Call it when a dialog may have opened or closed. */
export function keepNoticesOnTop() {
  const top = topmost();
  for (const element of [connection, announcer, currentToast, refusedAddress]) {
    if (element && element.parentNode !== top) top.append(element);
  }
}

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
 * @param {{label: string, run: () => void}} [remedy] A button to offer.
 */
export function toast(message, tone = "bad", remedy = undefined) {
  dismissToast();
  const element = notice(message, `toast ${tone}`);
  if (remedy) {
    const button = Object.assign(document.createElement("button"), { textContent: remedy.label, onclick: remedy.run });
    element.append(" ", button);
  }
  element.addEventListener("click", dismissToast);
  setTimeout(() => element === currentToast && dismissToast(), 4000 + message.length * 50);
  currentToast = element;
  keepNoticesOnTop();
}

function dismissToast() {
  currentToast?.remove();
  currentToast = undefined;
}

/**
 * Shows a refusal inside the form that drew it, or else as a toast.
 * @param {string} message
 * @param {HTMLFormElement | null} form
 */
export function refuse(message, form) {
  // A menu closes on the tap that sends its form.
  form?.closest("details")?.setAttribute("open", "");
  if (!form?.getClientRects().length) return toast(message);
  const element = notice(message, "refusal");
  form.append(element);
  element.scrollIntoView({ block: "nearest" });
}

/** @param {ParentNode} within */
export function clearRefusals(within) {
  for (const element of within.querySelectorAll(".refusal[data-keep]")) element.remove();
  if (within === document && currentToast?.matches(".bad") && pendingNames.length <= 1) dismissToast();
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
  if (news.length > 0) announcer.textContent = news.slice(0, 4).join(". ");
}

let isConnected = true;
/** @type {string[]} */
let pendingNames = [];
let passingHint = "";
let hintTimer = 0;

function showStatus() {
  const waiting = pendingNames.length > 0 ? `Sending ${pendingNames.join(", ")}…` : "";
  const message = isConnected ? passingHint || waiting : `Connection lost. ${waiting || "Trying again…"}`;
  connection.className = isConnected ? (passingHint ? "" : "sending") : "lost";
  // Screen readers are spared a word for each tap.
  connection.setAttribute("aria-live", connection.className === "sending" ? "off" : "polite");
  if (connection.textContent !== message) connection.textContent = message;
}

/** @param {boolean} connected */
export function showConnection(connected) {
  isConnected = connected;
  showStatus();
}

/** @param {string} why Why Buckler refuses this page's address. It stays up until this is called with nothing to say. */
export function showRefusedAddress(why) {
  if (why === (refusedAddress?.textContent ?? "")) return;
  refusedAddress?.remove();
  refusedAddress = why ? notice(why, "toast bad") : undefined;
  keepNoticesOnTop();
}

/** @param {string[]} names The taps that have yet to be drawn. */
export function showPending(names) {
  pendingNames = names;
  showStatus();
}

/**
 * Says something in passing, where it covers nothing.
 * @param {string} message
 */
export function hint(message) {
  passingHint = message;
  clearTimeout(hintTimer);
  if (message) hintTimer = setTimeout(hint, 1500, "");
  showStatus();
}
