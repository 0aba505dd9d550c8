// The odds page: its answers follow the form, and its address holds the question.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, startNight } from "./harness.js";

async function visitor(t, path, device = LAPTOP) {
  const person = await (await startNight(t)).stranger(device);
  await person.visit(path);
  return person;
}

const row = (person, name) => person.page.getByRole("row", { name }).first();

test("the answer follows the form, and the address brings the question back", async (t) => {
  const gm = await visitor(t, "/odds");
  await gm.sees("the same odds");
  await gm.fill("Attack bonus", 3);
  await gm.page.getByLabel("Rule set").selectOption("ua");
  await gm.sees("5 points kinder to the player");
  await row(gm, "Hit 30% 35%").waitFor();
  await gm.page.getByRole("img", { name: "AC 18, attack bonus +3: 25" }).waitFor();

  await gm.page.waitForURL(/attack=3.*rules=ua/);
  await gm.page.reload();
  await row(gm, "Hit 30% 35%").waitFor();
  assert.equal(await gm.page.getByLabel("Rule set").inputValue(), "ua");
});

test("a monster brings its Multiattack, and Shield turns hits away", async (t) => {
  const gm = await visitor(t, "/odds");
  await gm.fill("Monster", "owlbear");
  await gm.sees(/Beak at \+7.*Claws at \+7/);
  await row(gm, "Hit 55% 55%").waitFor();
  await gm.tap(/Abilities, resistances/);
  await gm.page.getByLabel("Shield", { exact: true }).check();
  await row(gm, "Hit 30% 30%").waitFor();
});

test("a mistake is named, and what was typed stays", async (t) => {
  const gm = await visitor(t, "/odds?q=dice");
  const field = gm.page.getByRole("textbox", { name: "Dice" });
  await field.fill("2d6+<b>");
  await gm.sees("Dice: expected a number or dice");
  assert.equal(await field.inputValue(), "2d6+<b>");
  await field.fill("300d1000*300d1000");
  await gm.sees("the limit is");
  await field.fill("2d6");
  await gm.sees("2d6 averages 7");
});

test("every question passes axe on a laptop and on a phone", async (t) => {
  const night = await startNight(t);
  for (const [size, device] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
    const gm = await night.stranger(device);
    await gm.visit("/odds?ac=17&hp=28&monster=orc&attacks=3&rounds=5&rules=ua");
    for (const next of ["Saving attack", "Dice", "Stonetop", null]) {
      const name = new URL(gm.page.url()).searchParams.get("q") ?? "defense";
      await gm.screenshot(`odds-${name}-${size}`, { fullPage: true });
      await gm.checkAccessibility();
      if (next) await gm.visit(await gm.control(next).getAttribute("href"));
    }
  }
});

test("at the table the GM sees each hit chance, the chance of a drop and each setting's price, and no player does", async (t) => {
  const sword = { name: "Sword", bonus: 5, damage: "1d8+3" };
  const table = await (await startNight(t)).table({
    settings: { monster_damage: "average" },
    heroes: [
      { name: "Ana", ac: 17, hp: 9, attacks: [sword] },
      { name: "Bo", ac: 12, hp: 30 },
    ],
    monsters: [{ from: "orc", count: 2 }],
  });
  const [gm, ana] = [await table.gm(), await table.player("Ana")];
  await gm.sees("hit 70%");

  // Any hit drops Ana, so two attacks do unless both miss: 1 − 0.55².
  await gm.tap(/Ana.*hit 45%/);
  await gm.sees("45% to drop Ana");
  await gm.tap(/Ana.*hit 45%/);
  await gm.sees("70% to drop Ana");
  await gm.screenshot("odds-at-the-table");

  await ana.tap(/Sword/);
  await ana.sees("Orc 1");
  assert.doesNotMatch(await ana.page.locator("#page").textContent(), /\d%/);

  await gm.tap(/Active Defense/);
  for (const price of ["A foretold die stops", "A Fireball", "A critical hit for", "Bless turns", "Guidance turns"]) {
    await gm.sees(price);
  }
});
