// What the tests of fifth-edition tables share.

import { startNight } from "./harness.js";

export const hero = (name, more) => ({ name, ac: 17, hp: 30, ...more });
export const orcs = (count) => [{ from: "orc", count }];
export const WIZARD = { ac: 13, level: 5, spell_dc: 13, slots: [4, 3, 2], spells: ["Acid Splash", "Fireball"] };
export const SWORD = { attacks: [{ name: "Sword", bonus: 5, damage: "2d8+3" }] };

export const targetButton = (person, name) => person.control(new RegExp(`^${name}`), person.page.getByLabel("Targets"));
export const target = (person, name) => person.tap(targetButton(person, name));
export const dialog = (person) => person.page.getByRole("dialog");
export const hp = async (table, name) => (await table.who(name)).hp;

export async function tapAll(person, ...names) {
  for (const name of names) await person.tap(name);
}

export async function fillAll(person, fields) {
  for (const [label, text] of Object.entries(fields)) await person.fill(label, text, dialog(person));
}

/** A table whose monsters deal average damage, and its GM. */
export async function open(t, fight) {
  const table = await (await startNight(t)).table({ settings: { monster_damage: "average" }, ...fight });
  return [table, await table.gm()];
}

/** Orc 1 attacks the first of these heroes, Orc 2 the second, and so on. */
export function orcsAttack(table, heroes, terms) {
  const attacks = heroes.map((target, place) => ({ attacker: `Orc ${place + 1}`, target, ...terms }));
  return table.command({ type: "attack", attacks });
}
