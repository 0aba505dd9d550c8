// Heroes from classes: building one, bringing one, and a phone that stays simple.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, fillAll, open, orcs, tapAll, target } from "./fifth.js";

const SPELLS = `guidance, sacred flame, light, healing word, guiding bolt, shield of faith, sanctuary, aid, hold person,
  silence, spirit guardians, dispel magic, mass healing word, banishment, flame strike, harm, heal`.split(/,\s+/);
const CLERIC = {
  name: "Ana",
  classes: { cleric: 11 },
  subclasses: ["life domain"],
  species: "hill dwarf",
  scores: { str: 14, con: 14, wis: 20 },
  armor: "plate",
  shield: true,
  weapons: ["mace"],
  spells: SPELLS,
};

const choose = (person, name, label) => dialog(person).getByRole("combobox", { name, exact: true }).selectOption(label);

test("a player builds a hero, the GM accepts it, and it levels up and moves to another table", async (t) => {
  const [table, gm] = await open(t, { title: "Ford", monsters: orcs(1) });
  const bo = await table.night.stranger();
  await bo.visit((await table.links()).invitation);
  await tapAll(bo, "Bring your own hero…");
  await bo.tap(bo.page.getByText("Build from a class"));
  await choose(bo, "Class", "Paladin");
  await choose(bo, "Armor", "Chain Mail");
  await fillAll(bo, { Name: "Bo", Level: "5", STR: "18", CON: "14", "Weapon 1": "longswrod" });
  await bo.fill("Add a feature", "Defense", dialog(bo));
  await bo.tap("Skills");
  await bo.tap(dialog(bo).getByRole("group", { name: "Skills", exact: true }).getByText("Perception"));
  await bo.screenshot("heroes-builder");
  await bo.checkAccessibility();
  await bo.tap("Ask the GM");
  await bo.sees(/did you mean .Longsword/i);
  await fillAll(bo, { "Weapon 1": "longsword" });
  await bo.tap("Ask the GM");
  await gm.sees("paladin 5 · AC 17 · 44 HP");
  assert.equal(await table.who("Bo"), undefined);
  await table.night.server.kill();
  await table.night.server.start();
  await gm.visit(`/t/${table.id}/gm`);
  await gm.screenshot("heroes-offer");
  await gm.checkAccessibility();
  await gm.tap("Accept Bo");
  await bo.click("Back to the fight");
  await bo.sees("AC 17");
  assert.equal((await table.who("Bo")).sheet.passive_perception, 13);

  await bo.tap("Sheet");
  await fillAll(bo, { AC: "20" });
  await bo.screenshot("heroes-sheet");
  await tapAll(bo, "Save the sheet", "Sheet", "Build");
  await fillAll(bo, { Level: "6" });
  await bo.tap("Save the hero");
  const figures = ({ ac, max_hp, sheet }) => [ac, max_hp, sheet.attacks[0].bonus, sheet.slots, sheet.features];
  assert.deepEqual(figures(await table.who("Bo")), [20, 52, 7, [4, 2], ["defense"]]);

  await gm.visit("/");
  await gm.tap("More for Ford");
  await gm.click("New table with this party");
  const next = await table.night.tableOf(gm);
  assert.notEqual(next.id, table.id);
  assert.deepEqual((await next.who("Bo")).sheet, (await table.who("Bo")).sheet);
});

test("a party that is kept outlives its table, for a new table and for the fight builder", async (t) => {
  const [table, gm] = await open(t, { title: "Ford", edition: 2024, heroes: [{ ...CLERIC, current_hp: 3 }] });
  const { sheet, max_hp } = await table.who("Ana");
  gm.page.on("dialog", (question) => question.accept());
  await gm.visit("/");
  await tapAll(gm, "More for Ford", "Keep this party");
  await gm.sees("With a party that you kept");
  await gm.screenshot("heroes-parties");
  await gm.checkAccessibility();
  await tapAll(gm, "More for Ford", "Delete…");
  await gm.sees("None yet");

  await gm.visit("/simulate");
  await gm.page.locator("#table-party").selectOption("Ford (kept)");
  await gm.sees("Ana", gm.page.locator("#hero-0"));
  await gm.visit("/");
  await gm.click("New table with Ford");
  const ana = await (await table.night.tableOf(gm)).who("Ana");
  assert.deepEqual([ana.sheet, ana.hp], [sheet, max_hp]);
});

test("a player brings a sheet, and is told when the GM declines", async (t) => {
  const [table, gm] = await open(t, { monsters: orcs(1) });
  const bo = await table.night.stranger();
  await bo.visit((await table.links()).invitation);
  await bo.tap("Bring your own hero…");
  await bo.page.getByLabel("Open a character sheet…").setInputFiles("crates/statblock/tests/fixtures/beyond.json");
  await bo.tap(/^Ask the GM to take/);
  await gm.tap(/^Decline/);
  await bo.sees("The GM did not take");
  assert.equal((await table.view()).combatants.length, 1);
});

test("a level 11 cleric has a few buttons, a search for the rest, and hit dice at a rest", async (t) => {
  const [table, gm] = await open(t, { heroes: [{ ...CLERIC, current_hp: 50 }], monsters: orcs(2) });
  const ana = await table.player("Ana");
  await table.command({ type: "initiative", target: "Ana", total: 30 });
  await table.command({ type: "next_turn" });
  await ana.sees("Your turn");
  assert.equal(await ana.page.getByLabel("Actions", { exact: true }).locator(".choice").count(), 6);
  await ana.screenshot("heroes-cleric");
  await gm.screenshot("heroes-cleric-gm");
  await ana.checkAccessibility();
  await ana.tap("Everything else…");
  await ana.screenshot("heroes-everything");
  await fillAll(ana, { "Find an action or a spell": "faith" });
  await ana.tap(/^Shield of Faith/, dialog(ana));
  await target(ana, "Ana");
  await ana.sees("Bonus action used");

  await tapAll(ana, "Sheet", "Attacks and spells", "Harm");
  await ana.screenshot("heroes-prepared");
  await ana.tap("Close");
  assert.ok(!(await table.who("Ana")).abilities.some(({ id }) => id === "harm"));

  await table.command({ type: "rest", kind: "short" });
  await tapAll(ana, /^Hit Dice/, "Use Hit Dice");
  await ana.sees(/1d8/);
  await ana.screenshot("heroes-hit-dice");
  assert.equal((await table.who("Ana")).resources.find(({ name }) => name === "Hit Dice").left, 10);
});
