// Stonetop's Defend, played on the GM's screen and on phones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, startNight } from "./harness.js";
import { dialog, figures, GETHIN, group, isInSight, roll, scene, threaten, WREN } from "./stonetop.js";

const NESTA = { name: "Nesta", hp: 9 };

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

test("a hero steps between a drake and the ward that it is upon, and draws it off", async (t) => {
  const heroes = [{ ...GETHIN, name: "Rhian" }, NESTA];
  const { table, gm, phone } = await scene(t, { heroes, foe: { name: "Drake", damage: "bite d10" } });
  await threaten(gm, "Nesta");
  await phone.tap(/^Leap in/);
  await roll(phone, 3, 3);
  await phone.tap(/^Draw its attention/);
  await gm.sees("Rhian draws its attention");
  await gm.screenshot("stonetop-drawn");
  await gm.tap(/^It breaks off/);

  assert.deepEqual((await table.view()).prompts, []);
  assert.deepEqual(
    [(await table.who("Nesta")).hp, await figures(table, "Rhian")],
    [9, { hp: 20, readiness: 0, conditions: [] }],
  );
  await gm.sees("is on Rhian");
});

test("a hero in a stance draws a foe's attention with no attack in the air", async (t) => {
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

test("with four heroes holding Readiness, halving and letting it land are two taps, and all is in sight", async (t) => {
  const features = ["guardian", "parry-and-riposte"];
  const heroes = ["Gethin", "Nesta", "Ifor", "Rhian"].map((name) => ({ ...GETHIN, name, features }));
  const allies = [{ ...WREN, leader: "Gethin" }];
  const { table, gm, phone } = await scene(t, {
    heroes,
    allies,
    foe: { name: "Boar", damage: "gore d10+2 (close, messy)" },
  });
  for (const { name } of heroes) await table.command({ type: "defend", hero: name, dice: [5, 5] });
  await gm.fill("Effect", "gored");
  await threaten(gm, "Gethin");
  await phone.sees("Incoming");
  await gm.screenshot("stonetop-four-gm");
  await phone.screenshot("stonetop-four-phone");
  assert.ok(await isInSight(gm, "It lands"));
  assert.ok(await isInSight(phone, /^Halve it/));
  await phone.tap(/^Halve it/);
  assert.ok(await isInSight(phone, "Let it land"));
  await phone.tap("Let it land");

  assert.equal(phone.taps, 2);
  assert.equal((await table.view()).prompts[0].waiting_for.length, 3);
});

test("a second target joins the same swing, with its attack, its effect and its secret", async (t) => {
  const foe = { name: "Hag", damage: "claws d4 or hex 3", hidden: true };
  const { table, gm, phone } = await scene(t, { heroes: [GETHIN, NESTA], foe });
  await table.command({ type: "defend", hero: "Gethin", dice: [5, 5] });
  await gm.tap("hex 3");
  await gm.fill("Effect", "dazed");
  await gm.tap("Stays unseen");
  await threaten(gm, "Nesta");
  await threaten(gm, "Wren");
  await phone.tap(/^Halve it/);
  await phone.tap("Next ›");
  await phone.sees("has already halved this attack");
  await gm.screenshot("stonetop-sweep");
  await gm.tap("It lands");
  await gm.tap("It lands");

  assert.deepEqual(await figures(table, "Wren"), { hp: 3, readiness: 0, conditions: ["dazed"] });
  assert.doesNotMatch(await phone.page.content(), /Hag/);
  assert.equal(await gm.page.getByLabel("Effect").inputValue(), "");
});

test("a half-made attack is not handed to another monster when its own drops", async (t) => {
  const foes = [
    { name: "Hag", damage: "claws d4 or hex d6" },
    { name: "Troll", damage: "d10" },
  ];
  const { table, gm } = await scene(t, { foes });
  await gm.fill("Effect", "cursed");
  await table.command({ type: "damage", target: "Hag", amount: 12 });
  await gm.sees("It is down, and cannot attack");
  await gm.tap(/^Troll/);
  await threaten(gm, "Gethin");

  const [{ title, effect }] = (await table.view()).prompts;
  assert.deepEqual([title, effect], ["Troll", ""]);
});

test("a failed leap is not offered again, and a leap that comes too late closes", async (t) => {
  const { gm, phone } = await scene(t, { foe: { name: "Boar", damage: "2" } });
  await threaten(gm, "Wren");
  await phone.tap(/^Leap in/);
  await roll(phone, 1, 2);
  await phone.sees("holds no Readiness");
  await phone.seesNo("Leap in");
  await gm.tap("It lands");
  await threaten(gm, "Wren");
  await phone.tap(/^Leap in/);
  await gm.tap("It lands");
  await dialog(phone).waitFor({ state: "detached" });
});

test("a hero who holds Readiness Defies the attack, on the phone or through the GM", async (t) => {
  const { table, gm, phone } = await scene(t, { foe: { name: "Boar", damage: "d8" } });
  await table.command({ type: "defend", hero: "Gethin", dice: [5, 5] });
  for (const person of [phone, gm]) {
    await threaten(gm, "Gethin");
    if (person === gm) await gm.tap("Answer for a player");
    await person.tap("Defy Danger");
    await person.tap("STR +1");
    await roll(person, 6, 6);
    await gm.sees("Nothing is in the air");
  }
  assert.deepEqual(await figures(table, "Gethin"), { hp: 20, readiness: 3, conditions: [] });
});

test("a veto shows first what would no longer fit, and the threat passes only after a question", async (t) => {
  const { table, gm, phone } = await scene(t, { heroes: [{ ...GETHIN, hp: 5 }], foe: { name: "Boar", damage: "6" } });
  await table.command({ type: "defend", hero: "Gethin", dice: [5, 5] });
  await threaten(gm, "Gethin");
  await phone.tap(/^Halve it/);
  await phone.tap("Let it land");
  await phone.tap("Persuade");
  await roll(phone, 5, 5);
  await gm.tap(/^Veto: Gethin halves/);
  await gm.sees("Gethin rolls 10+ to Persuade", dialog(gm));
  await gm.tap("Keep it");
  await gm.tap("Veto it");
  await phone.sees("Gethin loses 6 HP");
  assert.ok((await table.view()).log.some(({ text }) => text === "Gethin rolls 10+ to Persuade"));

  await threaten(gm, "Wren");
  gm.page.once("dialog", (question) => question.dismiss());
  await gm.tap("The threat passes");
  assert.equal((await table.view()).prompts.length, 1);
});

test("the shared screen fits 25 combatants and three attacks on a TV", async (t) => {
  for (const friends of [5, 12]) {
    const night = await startNight(t);
    const heroes = Array.from({ length: friends }, (_, place) => ({ ...GETHIN, name: `Gethin the ${place + 4}th` }));
    const monsters = [{ name: "Marsh hound", count: 25 - friends, hp: 6, damage: "bite d6+1 (close, grabby)" }];
    const table = await night.table({ game: "stonetop", heroes, monsters });
    const screen = await table.screen({ viewport: { width: 1920, height: 1080 } });
    for (const { name } of heroes.slice(0, 3)) {
      await table.command({ type: "defend", hero: name, ward: "the gate", dice: [5, 5] });
      await table.command({ type: "attack", attacks: [{ attacker: "Marsh hound 1", target: name }] });
    }
    await screen.sees(`at ${heroes[2].name}`);
    await screen.screenshot(`stonetop-tv-${friends}`);
    await screen.sees(`Marsh hound ${25 - friends}`);
    assert.equal((await screen.page.locator("main").boundingBox()).height, 1080);
  }
});

test("the GM reopens a blow that has landed, and plays the leap with no phone", async (t) => {
  const { table, gm } = await scene(t, { foe: { name: "Boar", damage: "5" } });
  await threaten(gm, "Wren");
  await gm.tap("It lands");
  await gm.tap(/^Reopen/);
  await gm.tap("Answer for a player");
  await gm.tap("Gethin", group(gm, "Leaps in"));
  await roll(gm, 4, 3);
  await gm.tap(/^Halve it/);
  await gm.tap("It lands");

  assert.equal((await table.who("Wren")).hp, 3);
});

test("the GM fixes a die and then a target after the blow has landed, and the recap follows", async (t) => {
  const heroes = [GETHIN, NESTA];
  const { table, gm, phone } = await scene(t, { heroes, foe: { name: "Boar", damage: "d8" } });
  await threaten(gm, "Gethin");
  await roll(phone, 7);
  await gm.tap("It lands");
  await gm.tap(/^Fix: Gethin loses 7/);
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
  await gm.tap("More");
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
  const { table, gm, phone } = await scene(t, { heroes: [GETHIN, NESTA], foe: { name: "Rat" } });
  const nesta = await table.player("Nesta");
  await phone.tap("Sheet");
  await phone.tap("weakened");
  await phone.tap("Sheet");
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
