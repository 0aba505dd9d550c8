// What the Stonetop tests have in common.

import { startNight } from "./harness.js";

export const GETHIN = { name: "Gethin", hp: 20, damage: "d10", stats: { str: 1, con: 1 } };
export const WREN = { name: "Wren", hp: 6 };

export async function scene(t, { heroes = [GETHIN], allies = [WREN], foe, foes = [foe] }) {
  const night = await startNight(t);
  const monsters = foes.map((foe) => ({ hp: 12, ...foe }));
  const table = await night.table({ game: "stonetop", heroes, allies, monsters });
  return { table, gm: await table.gm(), phone: await table.player(heroes[0].name) };
}

export const dialog = (person) => person.page.locator("dialog[open]");
export const group = (person, name) => person.page.getByRole("group", { name, exact: true });
export const threaten = (gm, name) => gm.tap(new RegExp(`^${name}`), group(gm, "Targets"));

/** Taps real dice on the keypad that is on top, each on its own row if it has one. */
export async function roll(person, ...faces) {
  const rows = group(person, "Real dice").last().locator(".keypad");
  await rows.first().waitFor();
  const last = (await rows.count()) - 1;
  for (const [place, face] of faces.entries()) await person.tap(String(face), rows.nth(Math.min(place, last)));
}

export async function figures(table, name) {
  const { hp, readiness, conditions } = await table.who(name);
  return { hp, readiness, conditions };
}

/** Whether all of a control is on the screen, with nothing over it, and nothing scrolled. */
export async function isInSight(person, name) {
  await person.settled();
  return person.control(name).evaluate((control) => {
    const { left, width, top, bottom } = control.getBoundingClientRect();
    const isOnTop = (y) => control.contains(document.elementFromPoint(left + width / 2, y));
    return scrollY === 0 && isOnTop(top + 2) && isOnTop(bottom - 2);
  });
}
