// Firefox for Android shows no `datalist`, so there the options that fit are offered under the field.

const MOST_SHOWN = 6;

const offered = Object.assign(document.createElement("span"), { className: "suggestions" });
offered.dataset.keep = "";
// The field keeps the cursor, and the keyboard stays up.
offered.addEventListener("mousedown", (event) => event.preventDefault());

/**
 * @param {HTMLInputElement} field
 * @param {string} value
 */
function suggestion(field, value) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: value });
  button.addEventListener("click", () => {
    field.value = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    offered.remove();
  });
  return button;
}

/** @param {Event} event */
function suggest({ target: field }) {
  if (field instanceof Node && offered.contains(field)) return;
  offered.remove();
  if (!(field instanceof HTMLInputElement)) return;
  const typed = field.value.trim().toLowerCase();
  const options = document.getElementById(field.getAttribute("list") ?? "")?.querySelectorAll("option") ?? [];
  const fitting = [...options].map(({ value }) => value).filter((value) => value.toLowerCase().includes(typed));
  offered.textContent = "";
  offered.append(...fitting.slice(0, MOST_SHOWN).map((value) => suggestion(field, value)));
  if (fitting.length > 0) field.after(offered);
}

export function offerSuggestions() {
  document.addEventListener("focusin", suggest);
  document.addEventListener("input", suggest);
}
