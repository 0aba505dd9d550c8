// Stonetop's Defend, played on the GM's screen and on phones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, startNight } from "./harness.js";

const GETHIN = { name: "Gethin", hp: 20, damage: "d10", stats: { str: 1, con: 1 } };
const WREN = { name: "Wren", hp: 6 };

async function scene(t, { heroes = [GETHIN], allies = [WREN], foe }) {
  const night = await startNight(t);
  const table = await night.table({ game: "stonetop", heroes, allies, monsters: [{ hp: 12, ...foe }] });
  return { table, gm: await table.gm(), phone: await table.player(heroes[0].name) };
}

/** Taps real dice on the keypad that is on top. */
async function roll(person, ...faces) {
  const keypad = person.page.getByRole("group", { name: "Real dice" }).last();
  for (const face of faces) await person.tap(String(face), keypad);
}

const dialog = (person) => person.page.locator("dialog[open]");
const threaten = (gm, name) => gm.tap(new RegExp(`^${name}`), gm.page.getByRole("group", { name: "Targets" }));

async function figures(table, name) {
  const { hp, readiness, conditions } = await table.who(name);
  return { hp, readiness, conditions };
}

async function speaksOnlyOfStonetop(...people) {
  for (const person of people) {
    assert.doesNotMatch(await person.page.locator("body").textContent(), /\b(AC|DC|[Rr]ounds?|[Ii]nitiative|d20|5e)\b/);
  }
}

test("a hero leaps in front of a poisoned pounce, and takes the hit", async (t) => {
  const { table, gm, phone } = await scene(t, { foe: { name: "Crag cat", damage: "pounce d8" } });
  await gm.fill("Effect", "poisoned");
  await threaten(gm, "Wren");
  await phone.tap(/^Leap in/);
  await roll(phone, 4, 3);
  await phone.sees("Readiness 1");
  await roll(phone, 5);
  await phone.sees("5 → you lose 5, poisoned");
  await phone.tap(/^Take the hit/);
  await phone.tap("Let it land");

  assert.deepEqual(await figures(table, "Gethin"), { hp: 15, readiness: 0, conditions: ["poisoned"] });
  assert.deepEqual(await figures(table, "Wren"), { hp: 6, readiness: 0, conditions: [] });
  await gm.sees("Gethin loses 5 HP: poisoned");
});

test("a hero steps between a drake and her ward, and draws its attention", async (t) => {
  const rhian = { ...GETHIN, name: "Rhian" };
  const { table, gm, phone } = await scene(t, { heroes: [rhian], foe: { name: "Drake", damage: "d10" } });
  await phone.tap("Defend");
  await phone.tap("Wren", dialog(phone));
  await roll(phone, 3, 3);
  await phone.sees("Defending Wren");
  await phone.tap(/^Draw its attention/);
  await phone.fill("What does it look like?", "I beat my spear on the rocks");
  await phone.tap("Spend 1 Readiness");

  assert.equal((await table.who("Rhian")).readiness, 0);
  await gm.sees("is on Rhian");
  await gm.sees("I beat my spear on the rocks");
});

test("the GM vetoes a spend from too far off, and the Readiness is kept", async (t) => {
  const { table, gm, phone } = await scene(t, { foe: { name: "Cutthroat", damage: "knife d6" } });
  await phone.tap("Defend");
  await phone.fill("A place or a thing", "the door");
  await roll(phone, 3, 3);
  await threaten(gm, "Wren");
  await gm.fill("Damage rolled", 4);
  await gm.tap("Enter");
  await phone.sees("4 → 2 → Wren loses 2");
  await phone.tap(/^Halve it/);
  await gm.tap("Veto");
  await gm.tap("It lands");

  assert.equal((await table.who("Wren")).hp, 2);
  await phone.sees("Defending the door");
  await phone.sees("Readiness 1");
});

test("a hero holds a doorway through a Clash, halves a blow and strikes back", async (t) => {
  const heroes = [{ ...GETHIN, shield: true, armor: 1 }];
  const { table, gm, phone } = await scene(t, { heroes, foe: { name: "Marsh hound", damage: "bite d6+1" } });
  await phone.tap("Defend");
  await phone.fill("A place or a thing", "the doorway");
  await roll(phone, 5, 5);
  await phone.tap("Clash");
  await phone.tap(/^Holding ground/);
  await roll(phone, 1, 2);
  await phone.sees("Readiness 4");
  await gm.sees("Your move, GM");

  await threaten(gm, "Gethin");
  await roll(phone, 4);
  await phone.sees("5 → 3 → you lose 2");
  await phone.tap(/^Halve it/);
  await phone.fill("What does it look like?", "My shield turns it");
  await phone.tap(/^Strike back/);
  await roll(phone, 7, 3);
  await phone.sees("5 → halved 3 → less 1 armor: you lose 2 HP");
  await phone.tap("Let it land");

  assert.deepEqual(await figures(table, "Gethin"), { hp: 18, readiness: 2, conditions: [] });
  assert.equal((await table.who("Marsh hound")).hp, 9);
  await gm.sees("My shield turns it");
});

test("from the GM's announcement, halving it and letting it land are two taps", async (t) => {
  const { table, gm, phone } = await scene(t, { foe: { name: "Boar", damage: "d4+9" } });
  await table.command({ type: "defend", hero: "Gethin", dice: [5, 5] });
  await threaten(gm, "Gethin");
  await phone.tap(/^Halve it/);
  await phone.tap("Let it land");

  assert.equal(phone.taps, 2);
  assert.ok([13, 14, 15].includes((await table.who("Gethin")).hp));
});

test("the GM reopens a blow that has landed, and plays the leap with no phone", async (t) => {
  const { table, gm } = await scene(t, { foe: { name: "Boar", damage: "5" } });
  await threaten(gm, "Wren");
  await gm.tap("It lands");
  await gm.tap(/^Reopen/);
  await gm.tap("Gethin", gm.page.getByRole("group", { name: "Leaps in" }));
  await roll(gm, 4, 3);
  await gm.tap(/^Halve it/);
  await gm.tap("It lands");

  assert.equal((await table.who("Wren")).hp, 3);
});

test("the GM fixes a die and then a target after the blow has landed, and the recap follows", async (t) => {
  const heroes = [GETHIN, { name: "Nesta", hp: 9 }];
  const { table, gm, phone } = await scene(t, { heroes, foe: { name: "Boar", damage: "d8" } });
  await threaten(gm, "Gethin");
  await roll(phone, 7);
  await gm.tap("It lands");
  await gm.tap(/^Fix: Boar: 7 damage/);
  await gm.fill("The dice showed", 2);
  await gm.sees("Gethin: 13 → 18 HP");
  await gm.screenshot("stonetop-fix");
  await gm.tap("Make the fix");
  await gm.tap(/^Fix: Gethin loses 2/);
  await gm.tap("Nesta", dialog(gm));
  await gm.tap("Make the fix");
  assert.deepEqual([(await table.who("Gethin")).hp, (await table.who("Nesta")).hp], [20, 7]);

  await gm.tap("Table menu");
  await gm.tap("Recap");
  assert.match(await gm.page.getByRole("row", { name: /Nesta/ }).innerText(), /Nesta\s+0\s+2\s/);
  await speaksOnlyOfStonetop(gm);
});

test("a hero strikes hard on a 10+, drops to the answering blow, and comes back from Death's Door", async (t) => {
  const { table, phone } = await scene(t, { foe: { name: "Troll", damage: "d4+20" } });
  await phone.tap("Clash");
  await roll(phone, 6, 6);
  await phone.tap(/^Strike hard/);
  await roll(phone, 4, 5);
  await roll(phone, 1);
  await phone.sees("you lose 21 HP and drop");
  await phone.tap("Let it land");
  await phone.tap("Roll Death’s Door");
  await roll(phone, 5, 5);

  assert.deepEqual([(await table.who("Gethin")).hp, (await table.who("Troll")).hp], [1, 3]);
});

test("a follower leaps from its leader's phone, against a pack and then a hazard", async (t) => {
  const allies = [{ ...WREN, leader: "Gethin", tags: ["brave"] }];
  const { table, gm, phone } = await scene(t, { allies, foe: { name: "Rat", count: 3, damage: "d4" } });
  await gm.tap("Rat 2");
  await gm.tap("Rat 3");
  await threaten(gm, "Gethin");
  await phone.sees("Rat 1 and 2 others");
  await phone.tap(/^Wren leaps in/);
  await phone.tap("A tag fits");
  await roll(phone, 5, 4);
  await roll(phone, 4);
  await phone.tap(/^Halve it/);
  await phone.tap("Let it land");
  assert.equal((await table.who("Gethin")).hp, 17);

  await gm.tap("A hazard");
  await gm.fill("What happens", "A beam falls");
  await gm.fill("Effect", "pinned");
  await threaten(gm, "Gethin");
  await phone.tap(/^Halve it/);
  await phone.fill("What is half of", "a trapped foot");
  await phone.tap("Let it land");
  assert.deepEqual((await table.who("Gethin")).conditions, ["a trapped foot"]);
});

test("a player's Aid waits for the GM, and then a weakened friend rolls two dice", async (t) => {
  const { table, gm, phone } = await scene(t, { heroes: [GETHIN, { name: "Nesta", hp: 9 }], foe: { name: "Rat" } });
  const nesta = await table.player("Nesta");
  await phone.tap("Menu");
  await phone.tap("HP and debilities…");
  await phone.tap("weakened");
  await phone.tap("Close", dialog(phone));
  await phone.tap("Defy Danger");
  await phone.tap("STR +1");
  await phone.sees("Worst two of 3d6");
  await nesta.tap("Aid");
  await nesta.tap("Aid Gethin");
  await gm.tap(/^Grant it/);
  await phone.seesNo("Worst two of 3d6");
  await roll(phone, 3, 3);

  await gm.sees("succeeds at a cost");
});

test("a new table is set up by typing a hero and pasting a monster", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  await gm.page.getByLabel("Game").selectOption("Stonetop");
  await gm.settled();
  await gm.tap("Create the table");
  const table = await night.tableOf(gm);

  await gm.tap("Add a hero");
  for (const [label, text] of Object.entries({ Name: "Ifor", "Max HP": 18, Damage: "d6", CON: 2 })) {
    await gm.fill(new RegExp(`^${label}`), text, dialog(gm));
  }
  await gm.tap("Playbook moves that change Defend");
  await gm.page.getByLabel(/^Guardian/).check();
  await gm.screenshot("stonetop-add-hero");
  await gm.tap("Add", dialog(gm));
  await gm.tap("Add…");
  await gm.fill("Type or paste", "Mire toad · HP lots");
  await gm.sees("its HP must be a whole number");
  await gm.fill("Type or paste", "Mire toad · Solitary, large · HP 9; Armor 1 · Damage tongue d6 (reach)");
  await gm.screenshot("stonetop-add-monster");
  await gm.tap("Add", dialog(gm));
  await gm.tap("Edit…");
  await gm.fill("Max HP", 11);
  await gm.tap("Save");

  const [ifor, toad] = (await table.view()).combatants;
  assert.deepEqual([ifor.stats.con, ifor.features, toad.hp, toad.damage], [2, ["guardian"], 11, "tongue d6 (reach)"]);
  await gm.visit(`/t/${table.id}/monsters`);
  await gm.sees("Solitary, large");
});

test("the sample scene reads well on every screen, keeps its secret, and has no word of another game", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  await gm.tap("Play the Stonetop sample");
  const table = await night.tableOf(gm);
  const [gethin, ifor, screen] = [await table.player("Gethin"), await table.player("Ifor"), await table.screen()];
  const look = async (name, people) => {
    for (const [whose, person] of Object.entries(people)) {
      await person.screenshot(`stonetop-${name}-${whose}`);
      await person.checkAccessibility();
    }
    await speaksOnlyOfStonetop(...Object.values(people));
  };

  await gethin.tap("Defend");
  await gethin.fill("A place or a thing", "the mill door");
  await roll(gethin, 5);
  await look("defend", { gethin });
  await roll(gethin, 4);
  await gm.fill("Effect", "dragged down");
  await threaten(gm, "Gethin");
  await gethin.sees("Incoming");
  await look("unrolled", { gethin, ifor });
  await roll(gethin, 6);
  await gethin.tap(/^Halve it/);
  await screen.sees("Gethin: Halve it");
  await look("halved", { gm, gethin, screen });
  await gethin.tap("Let it land");
  await gm.tap(/^Gethin/);
  await look("landed", { gm, gethin, small: await table.gm(PHONE) });

  for (const person of [gethin, ifor, screen]) assert.doesNotMatch(await person.page.content(), /Weir wife/);
});
