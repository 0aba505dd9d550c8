// A whole evening of Stonetop: the sheets, the library, and three scenes.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { startNight } from "./harness.js";
import { dialog, figures, group, roll, threaten } from "./stonetop.js";

const REAVER = `Fell reaver
Group, organized
HP 6, Armor 1, axe d8 (close)
Instinct to carry off the harvest`;

async function fillIn(person, fields) {
  for (const [label, text] of Object.entries(fields)) await person.fill(new RegExp(`^${label}`), text, dialog(person));
}

async function look(name, people) {
  for (const [whose, person] of Object.entries(people)) {
    await person.screenshot(`evening-${name}-${whose}`, { fullPage: true });
    await person.checkAccessibility();
  }
}

async function newScene(gm) {
  await gm.tap("Table menu");
  await gm.tap("A new scene…");
  await gm.tap("Start the scene");
}

test("a new group plays a parley, a search and a siege on three phones", async (t) => {
  const night = await startNight(t);
  const heroes = [
    { name: "Bryn", hp: 20, armor: 2, shield: true, damage: "spear d8 (reach)", stats: { str: 2, con: 1 } },
    { name: "Carys", hp: 16, damage: "bow d8 (near)", stats: { dex: 1, wis: 2 } },
    { name: "Dai", hp: 18, damage: "d6", stats: { int: 1, cha: 2 } },
  ];
  const table = await night.table({ game: "stonetop", heroes });
  const gm = await table.gm();
  const [bryn, carys, dai] = [await table.player("Bryn"), await table.player("Carys"), await table.player("Dai")];

  // They fill in their sheets.
  await bryn.tap("Sheet");
  await bryn.tap("Add a move…");
  await bryn.tap("Playbook moves that change Defend");
  await bryn.tap(/^Guardian/);
  await bryn.tap("Add a move…");
  await fillIn(bryn, { Name: "Hedge of Spears" });
  await bryn.tap("It is a way to spend Readiness");
  for (const effect of ["Halve it", "Draw its attention"])
    await group(bryn, "What 1 Readiness buys").getByLabel(effect).check();
  await bryn.tap("Save");
  await bryn.tap("Sheet");

  await carys.tap("Sheet");
  await carys.fill("Count something", "Arrows");
  await carys.fill("How many", 3);
  await carys.tap("Add");
  await carys.tap("Add a move…");
  await fillIn(carys, { Name: "Read the Ground", "On a 10": "The trail is plain", "On a 7": "The trail is faint" });
  await dialog(carys).getByLabel("Roll +").selectOption("WIS");
  await carys.tap("It lets you hold and spend something");
  await fillIn(carys, { "What you hold": "Sign", "Held on a 10": 2, "Held on a 7": 1, "Spend 1 to": "Count them" });
  await look("move-editor", { carys });
  await carys.tap("Save");
  await look("sheet", { carys });
  await carys.tap("Sheet");

  await dai.tap("Sheet");
  await dai.tap("Add a follower…");
  await fillIn(dai, { Name: "Pip", "Max HP": 3, Damage: "d4" });
  await dai.tap("Add", dialog(dai));
  await dai.tap(/^Pip 3/);
  await dai.fill("Count something", "Loyalty");
  await dai.fill("How many", 2);
  await dai.tap("Add");
  await dai.tap("Dai", group(dai, "Play as"));
  await dai.fill("Notes", "The reavers want the seed corn");
  await dai.tap("Sheet");

  // A parley. Bryn stands by, and the GM answers Dai's miss with one tap.
  await gm.tap("Add…");
  await gm.fill("Type or paste", REAVER);
  await gm.tap("Keep in the library");
  await gm.tap("Add", dialog(gm));
  await bryn.tap("Defend");
  await bryn.tap("Dai", dialog(bryn));
  await roll(bryn, 3, 3);
  await bryn.tap("Seek Insight");
  await roll(bryn, 4, 4);
  await dai.tap("Persuade");
  await roll(dai, 1, 2);
  await gm.sees("Dai rolls 6− to Persuade");
  await look("parley", { gm, bryn });
  gm.taps = 0;
  await gm.tap("Fell reaver: axe", group(gm, "Answer Dai"));
  assert.equal(gm.taps, 1);
  await bryn.tap(/^Hedge of Spears/);
  await gm.tap(/^It turns/);
  await roll(bryn, 8);
  await bryn.tap("Let it land");
  assert.deepEqual(await figures(table, "Bryn"), { hp: 18, readiness: 2, conditions: [] });

  // A search, with no monster in it.
  await newScene(gm);
  carys.taps = 0;
  await carys.tap("Read the Ground");
  await roll(carys, 4, 4);
  assert.equal(carys.taps, 3);
  await carys.sees("The trail is plain");
  await look("search", { carys });
  await carys.tap("Count them");
  await gm.sees("Carys spends 1 Sign: Count them");
  await carys.tap("Aid");
  await carys.tap("Aid Dai");
  await gm.tap(/^Grant it/);
  await dai.tap("Know Things");
  await dai.sees("Best two of 3d6");
  await roll(dai, 1, 4, 5);
  await bryn.tap("Roll +stat");
  await bryn.fill("What is it called?", "Shift the cairn");
  await bryn.tap("STR +2");
  await roll(bryn, 1, 1);
  await gm.tap("d6 damage", group(gm, "Answer Bryn"));
  await roll(bryn, 5);
  await bryn.tap("Let it land");

  // A siege, with the reavers from the library.
  await newScene(gm);
  await gm.tap("Add…");
  await gm.fill("How many of each", 3);
  await gm.fill("Find one in your library", "reaver");
  await look("add", { gm });
  await gm.press("Enter");
  await bryn.tap("Defend");
  await bryn.fill("A place or a thing", "the gate");
  await roll(bryn, 5, 5);
  await carys.tap("Let Fly");
  await roll(carys, 4, 3);
  await roll(carys, 7);
  await dai.tap("Deal damage");
  await dai.tap("Fell reaver 3");
  await dai.tap("+d4");
  await dai.tap("Deal d6+1d4");
  await roll(dai, 2, 3);
  await gm.sees("Dai hits Fell reaver 3 for 5");
  await carys.tap("Sheet");
  await carys.tap("1 less Arrows");
  await threaten(gm, "Pip");
  await threaten(gm, "Carys");
  await look("siege", { gm, carys, bryn });
  await carys.tap(/^Fell reaver 2’s axe/);
  await roll(dai, 6);
  await dai.tap("Let it land");
  await bryn.tap("Let it land");
  await bryn.tap(/^Take the hit/);
  await roll(bryn, 4);
  await bryn.tap("Let it land");
  await dai.tap("Sheet");
  await dai.tap("Dead", group(dai, "How Pip stands"));
  await dai.tap("1 more Level");
  await gm.tap("The threat passes");
  await gm.tap(/^Dai \d/);
  await gm.tap("HP, conditions and the sheet");
  await look("after", { gm, dai });

  const [Bryn, Carys, Dai, Pip, first] = (await table.view()).combatants;
  assert.deepEqual([Bryn.hp, Bryn.xp, Carys.hp, Pip.state, first.state], [13, 1, 16, "dead", "dead"]);
  assert.deepEqual([Dai.xp, Dai.level, Dai.notes], [1, 2, ["The reavers want the seed corn"]]);
  const counted = [...Carys.counters, ...Pip.counters].map(({ name, value }) => `${value} ${name}`);
  assert.deepEqual(counted, ["2 Arrows", "1 Sign", "2 Loyalty"]);
});

test("the library flags what became nothing, corrects a monster, and imports what it exports", async (t) => {
  const night = await startNight(t);
  const gm = await night.host("/bestiary");
  await gm.tap("Stonetop monsters");
  await gm.fill("Type or paste", `${REAVER}\n\nBog eye\nHP 4\nDamage stare (near)\n- Burst for 2d6`);
  await gm.sees("Bog eye: the dice in “Burst for 2d6” are no attack");
  await gm.sees("Bog eye: “stare” has no dice");
  await look("library", { gm });
  await gm.tap("Keep in the library");
  await gm.tap("Correct", group(gm, "Bog eye"));
  await gm.fill("Type or paste", "Marsh eye\nHP 5\nDamage stare (near)");
  await gm.tap("Save the correction");
  await gm.sees("Marsh eye", group(gm, "Marsh eye"));
  await gm.seesNo("Bog eye");

  const exported = async (person) => {
    const [download] = await Promise.all([person.page.waitForEvent("download"), person.click("Export")]);
    return readFile(await download.path());
  };
  const text = await exported(gm);
  const other = await (await startNight(t)).host("/bestiary/stonetop");
  await other.page.getByLabel("Open a file…").setInputFiles({ name: "mine.txt", mimeType: "text/plain", buffer: text });
  await other.tap("Keep in the library");
  await other.sees("2 monsters are in your library");
  assert.equal(String(await exported(other)), String(text));

  const whole = await gm.page.evaluate(async () => (await fetch("/bestiary/export")).text());
  const third = await (await startNight(t)).host("/bestiary/import");
  third.page.once("dialog", (question) => question.accept());
  await third.page
    .locator("#files")
    .setInputFiles({ name: "all.json", mimeType: "application/json", buffer: Buffer.from(whole) });
  await third.sees("2 monsters are in your library");
  await third.visit("/bestiary/stonetop");
  assert.equal(String(await exported(third)), String(text));
});
