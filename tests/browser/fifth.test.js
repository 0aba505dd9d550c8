// A fifth-edition table: the GM's screen, the phones and the shared screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, fillAll, hero, hp, open, orcs, tapAll, target, WIZARD } from "./fifth.js";
import { startNight } from "./harness.js";
import { ROUGH } from "./rough.js";

test("three taps lead from the first page to a defense prompt, and seven send six attacks", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  await gm.tap(/Play the sample fight/);
  const table = await night.tableOf(gm);
  await target(gm, "Brannoch");
  await gm.tap("Send 1 attack");
  await gm.sees("needs 10+");
  assert.equal(gm.taps, 3);

  await gm.tap("Undo");
  gm.taps = 0;
  for (const name of ["Brannoch", "Tamsin", "Isolde", "Brannoch", "Tamsin", "Isolde"]) await target(gm, name);
  await gm.sees(/\d+% to drop Isolde/);
  await gm.checkAccessibility();
  await gm.tap("Send 6 attacks");
  assert.equal(gm.taps, 7);
  const attackers = (await table.view()).prompts.map(({ title }) => title.split(" attacks")[0]);
  assert.equal(new Set(attackers).size, 6);
  await gm.checkAccessibility();
});

test("AC 17 against +5 avoids on 13 and on 10, and is hit on 5, at one tap a die", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana"), hero("Bo")], monsters: orcs(3) });
  const [ana, bo, tv] = [await table.player("Ana"), await table.player("Bo"), await table.screen()];
  await gm.sees("hit 45%");
  for (const name of ["Ana", "Ana", "Bo"]) await target(gm, name);
  await gm.tap("Send 3 attacks");
  await tv.sees("Orc 3 attacks Bo");
  await tv.checkAccessibility();

  await bo.sees("You need 10 or more");
  await bo.checkAccessibility();
  await bo.tap("10");
  await bo.sees("27 vs DC 27");
  await ana.tap("13");
  await ana.sees("30 vs DC 27");
  await ana.tap("5");
  await ana.sees("22 vs DC 27");
  assert.deepEqual([ana.taps, await hp(table, "Ana"), await hp(table, "Bo")], [2, 21, 30]);
  await ana.tap("Undo");
  assert.equal(await hp(table, "Ana"), 30);
  await ana.tap("20");
  await ana.page.locator(".flourish").waitFor();
});

test("Acid Splash on two orcs deals 2 to one, and 8 to the other on a natural 20", async (t) => {
  const heroes = [hero("Ana", { ...WIZARD, level: 1 })];
  const [table] = await open(t, { settings: { massive_damage: true }, heroes, monsters: orcs(2) });
  const ana = await table.player("Ana");
  await ana.tap(/^Acid Splash/);
  for (const name of ["Orc 1", "Orc 2"]) await target(ana, name);
  await ana.checkAccessibility();
  await ana.tap("Cast Acid Splash on 2");
  await ana.sees("against DC 23");
  await tapAll(ana, "10", "20", "2", "6");
  assert.deepEqual([await hp(table, "Orc 1"), await hp(table, "Orc 2")], [13, 7]);
});

test("a fireball on five takes its player seven taps beyond the dice, and the GM none", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", WIZARD)], monsters: orcs(6) });
  const ana = await table.player("Ana");
  await ana.tap(/^Fireball/);
  for (const number of [1, 2, 3, 4, 5]) await target(ana, `Orc ${number}`);
  await ana.tap("Cast Fireball on 5");
  assert.equal(ana.taps, 7);
  await tapAll(ana, "15", "15", "15", "15", "2");
  await ana.checkAccessibility();
  await ana.tap("24");
  assert.deepEqual([ana.taps, gm.taps], [13, 0]);
  const left = (await table.view()).combatants.filter(({ side }) => side === "monster").map((orc) => orc.hp);
  assert.deepEqual(left, [0, 0, 0, 0, 3, 15]);

  await gm.tap(/^Fix: Orc 5 takes 12/);
  await gm.fill(/on Orc 5.* die/, 19);
  await gm.sees("Orc 5: 3 → 0 HP");
});

test("Shield takes one tap, two dice take two, and a diviner foretells another's roll", async (t) => {
  const heroes = [hero("Ana", { ...WIZARD, features: ["shield"], portent: [3, 15] }), hero("Bo")];
  const [table, gm] = await open(t, { heroes, monsters: orcs(2) });
  const ana = await table.player("Ana");
  await gm.tap("advantage");
  for (const name of ["Ana", "Bo"]) await target(gm, name);
  await gm.tap("Send 2 attacks");
  await ana.sees("keep the lower");
  await tapAll(ana, "19", "11");
  await ana.sees("24 vs 27");
  await ana.checkAccessibility();
  await ana.tap(/^Shield/);
  assert.equal(ana.taps, 3);
  await ana.tap("Foretold 3");
  await gm.sees("stands for 18");
  assert.deepEqual([await hp(table, "Ana"), await hp(table, "Bo")], [30, 30]);
});

test("with the DC secret, the keypad has no colours", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana")], monsters: orcs(1) });
  const ana = await table.player("Ana");
  await target(gm, "Ana");
  await gm.tap("Send 1 attack");
  await ana.page.locator(".keypad .good").first().waitFor();
  await tapAll(gm, "Table menu", "Settings…");
  await gm.sees("A Fireball (DC 15, save +2) averages");
  await gm.page.getByLabel("Players see the DC").click();
  await ana.seesNo(/You need/);
  assert.equal(await ana.page.locator(".keypad :is(.good, .bad)").count(), 0);
  await gm.page.getByLabel("Rule set").selectOption("ua");
  await gm.sees("kinder to the player", dialog(gm));
});

test("three taps move a past attack to another target, and a wrong die can be fixed", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana"), hero("Bo")], monsters: orcs(2) });
  for (const name of ["Ana", "Ana"]) await target(gm, name);
  await gm.tap("Send 2 attacks");
  for (const face of [5, 15]) {
    await gm.fill("Ana's d20", face);
    await gm.press("Enter");
  }
  gm.taps = 0;
  await gm.tap(/^Fix: Orc 1.* hits Ana/);
  await gm.tap("Bo", dialog(gm));
  await gm.sees("Bo: 30 → 21 HP");
  await gm.checkAccessibility();
  await gm.tap("Make the fix");
  assert.deepEqual([gm.taps, await hp(table, "Ana"), await hp(table, "Bo")], [3, 30, 21]);

  await gm.tap(/^Fix: Orc 1.* hits Bo/);
  await gm.fill("Bo: defend die", 25);
  await gm.sees(/25/, dialog(gm).getByRole("alert"));
  await gm.fill("Bo: defend die", 12);
  await gm.tap("Make the fix");
  assert.equal(await hp(table, "Bo"), 30);
});

test("one fix changes a target and a die, and one undo takes both back", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana"), hero("Bo")], monsters: orcs(1) });
  await table.command({ type: "attack", attacks: [{ attacker: "Orc", target: "Ana" }] });
  await table.command({ type: "answer", prompt: (await table.view()).prompts[0].id, dice: [15] });
  await gm.sees("32 vs DC 27");
  await gm.tap(/^Fix: /);
  await gm.tap("Bo", dialog(gm));
  await gm.fill("defend die", 5);
  await gm.sees("Bo: 30 → 21 HP");
  await gm.tap("Make the fix");
  assert.deepEqual([await hp(table, "Ana"), await hp(table, "Bo")], [30, 21]);
  await gm.tap("Undo");
  assert.deepEqual([await hp(table, "Bo"), (await table.view()).prompts], [30, []]);
});

test("a fix asks about a later action that it makes illegal, and the GM can keep it", async (t) => {
  const sword = { attacks: [{ name: "Sword", bonus: 5, damage: "4" }] };
  const [table, gm] = await open(t, { heroes: [hero("Ana", sword), hero("Bo", sword)], monsters: orcs(1) });
  await table.command({ type: "condition", target: "Bo", add: "stunned" });
  await table.command({ type: "attack", attacks: [{ attacker: "Ana", target: "Orc", dice: [15] }] });
  await gm.tap(/^Fix: Bo.*stunned/);
  await gm.tap("Ana", dialog(gm));
  await gm.sees("Ana is stunned, and cannot act");
  await gm.sees("Orc: 11 → 15 HP");
  await gm.tap("Keep it");
  await gm.seesNo("Orc: 11 → 15 HP");
  await gm.tap("Make the fix");
  assert.deepEqual([(await table.who("Ana")).conditions, await hp(table, "Orc")], [["stunned"], 11]);
});

test("only the GM sees a spell's chance on each target, and Cast keeps what was picked", async (t) => {
  const heroes = [hero("Ana", { spell_dc: 13 })];
  const [table, gm] = await open(t, { heroes, monsters: [...orcs(1), { from: "imp" }] });
  const ana = await table.player("Ana");
  await gm.tap(/Ana/);
  for (const person of [gm, ana]) await tapAll(person, "Cast…", /^Acid Splash/);
  // The imp has +3 and Magic Resistance: 9/20 twice over.
  for (const chance of ["lands 55%", "lands 20%"]) await gm.sees(chance);
  await ana.sees("Tap each target");
  await ana.seesNo(/lands \d/);
  await tapAll(gm, "Cast…", /^Eldritch Blast/);
  await gm.sees("hit 65%");
  await tapAll(ana, "Back", /^Acid Splash/);
  await ana.sees("Tap each target");
});

test("a legendary action that stands for a spell gives out its rays one by one", async (t) => {
  const monsters = [{ from: "adult red dragon" }];
  const [table, gm] = await open(t, { edition: 2024, heroes: [hero("Ana"), hero("Bo")], monsters });
  await gm.tap(/^Fiery Rays/);
  for (const name of ["Ana", "Ana", "Bo"]) await target(gm, name);
  await gm.tap("Use Fiery Rays on 3");
  assert.deepEqual(
    (await table.view()).prompts.map(({ title }) => title.split("attacks ")[1]),
    ["Ana", "Ana", "Bo"].map((name) => `${name}: Scorching Ray`),
  );
});

test("a hero with only a name, AC and HP attacks, buffs in two taps, keeps an attack and summons", async (t) => {
  const [table] = await open(t, { heroes: [hero("Ana")], monsters: orcs(1) });
  const ana = await table.player("Ana");
  await tapAll(ana, "Buff", /^Haste/);
  assert.deepEqual([ana.taps, (await table.who("Ana")).ac], [2, 19]);

  await ana.tap("Attack…");
  await ana.fill("Bonus to hit", 5);
  await ana.fill("Damage", "1d8+");
  await dialog(ana).getByLabel("Orc").check();
  await ana.tap("Attack");
  await dialog(ana).locator(".refusal").waitFor();
  await ana.fill("Damage", "1d8+3");
  await tapAll(ana, "Attack", "12", "7");
  assert.equal(await hp(table, "Orc"), 8);

  await tapAll(ana, "Attack…", "An effect with a save");
  await ana.fill("Save DC", 13);
  await ana.fill("Damage", "1d4");
  await dialog(ana).getByLabel("Orc").check();
  await tapAll(ana, "Use it", "18", "3");
  assert.equal(await hp(table, "Orc"), 5);

  await tapAll(ana, "Sheet", "Attacks and spells");
  await ana.fill("Name", "Spear");
  await ana.fill("Bonus to hit", 4);
  await ana.fill("Damage", "1d6+2");
  await tapAll(ana, "Put it on the sheet", "+ Sneak Attack", "Close", /^Spear/);
  await target(ana, "Orc");
  await tapAll(ana, "15", /^Sneak Attack/, "14");
  assert.equal((await table.who("Orc")).state, "dead");

  await tapAll(ana, "Menu", "Summon…");
  await ana.fill("Find a monster", "wolf");
  await tapAll(ana, /^Add Wolf/, "Wolf");
  await ana.sees("Bite");
});

test("an empty table takes heroes, an SRD monster, a pasted block and a guard", async (t) => {
  const [table, gm] = await open(t, {});
  await gm.tap("Add a hero");
  await fillAll(gm, { Name: "Ana", AC: 15, HP: 20 });
  await gm.tap("Add, and another");
  await fillAll(gm, { Name: "Bo", AC: 14, HP: 18 });
  await gm.press("Enter");
  await gm.tap("Add monsters");
  await gm.fill("How many", 2);
  await gm.fill("Find a monster", "gobiln");
  await gm.press("Enter");

  await tapAll(gm, "Add…", "Paste");
  await gm.fill("A stat block", "Milk, eggs");
  await dialog(gm).getByRole("alert").waitFor();
  const rat = `Cellar Rat\nSmall beast, unaligned\nArmor Class 12\nHit Points 7 (2d6)
STR 7 DEX 15 CON 11 INT 2 WIS 10 CHA 4
Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) piercing damage.`;
  await gm.fill("A stat block", rat);
  await tapAll(gm, /^Add Cellar Rat/, "Add…", "Improvise");
  await fillAll(gm, { Name: "Guard", HP: 11, "Attack bonus": 3 });
  await gm.press("Enter");
  const names = (await table.view()).combatants.map(({ name }) => name);
  assert.deepEqual(names, ["Ana", "Bo", "Goblin 1", "Goblin 2", "Cellar Rat", "Guard"]);
  await gm.tap(/Guard/);
  await gm.sees("DC 25");
});

test("the GM runs a round by keyboard alone", async (t) => {
  const sword = { attacks: [{ name: "Sword", bonus: 5, damage: "1d8+3" }] };
  const [table, gm] = await open(t, { heroes: [hero("Ana", sword)], monsters: orcs(2) });
  await table.command({ type: "initiative", target: "Orc 1", total: 20 });
  await gm.sees("Roll initiative");
  await table.command({ type: "initiative", target: "Ana", total: 1 });
  await gm.seesNo("Roll initiative");
  const keys = async (text) => {
    for (const key of text.split(" ")) await gm.press(key);
  };
  await keys("n 1 1 Enter d 5 Enter 1 5 Enter");
  assert.equal(await hp(table, "Ana"), 21);
  await keys("n 2 d 1 4 Enter d 9 Enter");
  assert.equal(await hp(table, "Orc 2"), 6);
  await keys("h 4 Enter u y");
  assert.deepEqual([gm.taps, await hp(table, "Ana")], [0, 17]);
  await gm.press("?");
  await gm.sees("Next turn", dialog(gm));
});

test("the GM rules on a prompt, asks for rolls, springs a hazard and moves on to a prepared fight", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", { passive_perception: 12 })], monsters: orcs(1) });
  const kinds = async () => (await table.view()).prompts.map(({ kind }) => kind);
  await target(gm, "Ana");
  await tapAll(gm, "Send 1 attack", /^Ana defend/, "Hit");
  assert.equal(await hp(table, "Ana"), 21);

  await tapAll(gm, "Ask for a roll", "Ask", "Ask for a roll", "Contest");
  await dialog(gm).getByLabel("Ana").check();
  await gm.fill("Hero's modifier", 3);
  await gm.fill("Foe's modifier", 2);
  await tapAll(gm, "Ask", "Ask for a roll", "Any roll", "Ask", "Table menu", "Spring a hazard…");
  await gm.fill("Save DC", 12);
  await gm.fill("Damage", "2d6");
  await dialog(gm).getByLabel("Ana").check();
  await gm.tap("Spring it");
  assert.deepEqual(await kinds(), ["check", "contest", "roll", "save"]);
  await tapAll(gm, /^Ana check/, "Cancel the prompt");
  assert.equal((await kinds()).length, 3);

  await tapAll(gm, "Condition", "prone", "Edit…");
  await gm.fill("A private counter", "Grudges");
  await tapAll(gm, "Keep", "Grudges: one more", "Earlier", "Hide from the players");
  const [orc] = (await table.view()).combatants;
  assert.deepEqual([orc.conditions, orc.counters, orc.hidden], [["prone"], { Grudges: 1 }, true]);
  await tapAll(gm, "Edit…", "Sheet");
  await gm.fill(/^AC$/, 16);
  await gm.tap("Save the sheet");
  assert.equal((await table.who("Orc")).ac, 16);

  await tapAll(gm, "Table menu", "Rests and the next fight…");
  await gm.fill("prepare one for later", "The bridge");
  await gm.tap("Prepare…");
  await gm.fill("Find a monster", "troll");
  gm.page.on("dialog", (question) => question.accept());
  await tapAll(gm, /^Add Troll/, "Back to the prepared fights", "Start The bridge");
  assert.deepEqual([await hp(table, "Ana"), await hp(table, "Troll")], [21, 84]);
  await tapAll(gm, "Table menu", "Rests and the next fight…", "Long rest");
  assert.equal(await hp(table, "Ana"), 30);
});

test("each panel is accessible, in light and in dark", { skip: ROUGH && "it plays no fight" }, async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", WIZARD), hero("Bo")], monsters: orcs(2) });
  const ana = await table.player("Ana");
  const tours = [
    [gm, [["Add…"], ["Damage or heal"], ["Ask for a roll"], ["Stat block"], ["Edit…"], [/^Active Defense/]]],
    [
      gm,
      [
        ["Table menu", "Recap"],
        ["Table menu", "Rests and the next fight…"],
      ],
    ],
    [ana, [["Buff"], ["Condition"], ["Cast…"], ["Attack…"], ["Sheet"], ["Sheet", "Attacks and spells"]]],
  ];
  for (const [person, paths] of tours) {
    for (const path of paths) {
      await tapAll(person, ...path);
      await person.checkAccessibility();
      await person.tap("Close", dialog(person));
    }
  }
});
