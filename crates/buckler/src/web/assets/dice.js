// Gathers the faces of a roll of several dice on the page itself, so that none of them waits for the network.

/**
 * The faces tapped so far, by the id of their `data-dice` element.
 * @type {Map<string, number[]>}
 */
const tapped = new Map();

/** @param {Element} inside */
const rollOf = (inside) => /** @type {HTMLElement} */ (inside.closest("[data-dice]"));

/**
 * @param {Element} key A `data-face` button.
 * @returns {number[] | undefined} All of the faces, if this was the last.
 */
export function gatherDice(key) {
  const roll = rollOf(key);
  const count = Number(roll.dataset.dice);
  const earlier = tapped.get(roll.id) ?? [];
  const faces = [...(earlier.length < count ? earlier : []), Number(key.getAttribute("data-face"))];
  tapped.set(roll.id, faces);
  show(roll);
  return faces.length === count ? faces : undefined;
}

/** @param {Element} button */
export function restartDice(button) {
  tapped.delete(rollOf(button).id);
  show(rollOf(button));
}

/** @param {Element} roll */
function show(roll) {
  const faces = tapped.get(roll.id) ?? [];
  for (const [place, die] of [...roll.querySelectorAll(".die")].entries()) {
    die.textContent = String(faces[place] ?? "?");
    die.classList.toggle("next", place === faces.length);
  }
  roll.querySelector("[data-restart]")?.toggleAttribute("hidden", faces.length === 0);
}

document.addEventListener("buckler:render", () => {
  for (const [id, faces] of tapped) {
    const roll = document.getElementById(id);
    if (!roll || faces.length >= Number(roll.dataset.dice)) tapped.delete(id);
    if (roll) show(roll);
  }
});
