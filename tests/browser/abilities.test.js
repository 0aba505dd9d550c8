// Abilities on the pages: one of each shape, used from phones and from the GM's screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, hero, hp, open, SWORD, tapAll, target } from "./fifth.js";

const caster = (name, spells, more) =>
  hero(name, { hp: 60, ac: 15, level: 7, spell_dc: 15, slots: [4, 3, 3, 1], spells, ...SWORD, ...more });
const left = async (table, name, level) =>
  (await table.who(name)).resources.find((resource) => resource.name === `Level ${level} slots`).left;
const conditions = async (table, name) => (await table.who(name)).conditions.join();
const attack = (table, attacker, target, action) =>
  table.command({ type: "attack", attacks: [{ attacker, target, action }] });
const answer = (person, name) => person.tap(name, person.page.getByLabel("Your roll").first());

test("a fight against a knight, a mage, a wight and a troll uses an ability of each shape", async (t) => {
  const heroes = [
    caster("Ana", ["Shield", "Hellish Rebuke", "Counterspell", "Mirror Image", "Haste", "Polymorph"]),
    caster("Bo", ["Bless", "Guiding Bolt", "Spirit Guardians", "Heat Metal", "Hunter's Mark"]),
    hero("Cy", { hp: 60, level: 6, scores: { cha: 16 }, features: ["aura-of-protection"], ...SWORD }),
  ];
  const monsters = ["knight", "mage", "wight", "troll"].map((from) => ({ from }));
  const [table, gm] = await open(t, { heroes, monsters });
  const [ana, bo, cy] = [await table.player("Ana"), await table.player("Bo"), await table.player("Cy")];
  await table.command({ type: "standing", target: "Mage", name: "counterspell", answer: "never" });

  await t.test("Bless on three is one slot and one concentration", async () => {
    await bo.tap(/^Bless/);
    for (const name of ["Ana", "Bo", "Cy"]) await target(bo, name);
    await bo.screenshot("bless");
    await bo.tap("Cast Bless on 3");
    assert.deepEqual([bo.taps, await left(table, "Bo", 1)], [5, 3]);
    assert.match(await conditions(table, "Cy"), /bless/i);
  });

  await t.test("Hunter's Mark takes Bless's place, and Parry is the GM's to choose", async () => {
    await bo.tap(/^Hunter's Mark/);
    await target(bo, "Knight");
    assert.equal(await conditions(table, "Cy"), "");
    await bo.tap(/^Sword/);
    await target(bo, "Knight");
    await answer(bo, "13");
    await gm.sees("Parry: it misses");
    await gm.screenshot("parry");
    await bo.seesNo(/Parry/);
    await gm.tap(/^Parry: it misses/);
    await bo.sees("Bo misses Knight");
    await bo.tap(/^Sword/);
    await target(bo, "Knight");
    await answer(bo, "13");
    await bo.sees(/1d6/);
    await answer(bo, "12");
    assert.equal(await hp(table, "Knight"), 40);
  });

  await t.test("Guiding Bolt gives the next attack advantage, and Heat Metal is used again for no slot", async () => {
    await bo.tap(/^Guiding Bolt/);
    await target(bo, "Troll");
    for (const key of ["18", "14"]) await answer(bo, key);
    await cy.tap(/^Sword/);
    await target(cy, "Troll");
    await cy.sees("advantage: Guiding Bolt");
    for (const key of ["2", "3"]) await answer(cy, key);
    for (const hpLeft of [31, 22]) {
      await bo.tap(/^Heat Metal/);
      await target(bo, "Knight");
      for (const key of ["2", "9"]) await answer(bo, key);
      assert.deepEqual([await hp(table, "Knight"), await left(table, "Bo", 2)], [hpLeft, 2]);
    }
  });

  await t.test("Counterspell stops a Fireball, and an aura's fact changes with one tap", async () => {
    const fireball = { type: "cast", by: "Mage", name: "Fireball", targets: ["Bo"] };
    await table.command(fireball);
    await ana.sees("Mage casts Fireball");
    await ana.tap("About Counterspell");
    await ana.screenshot("counterspell");
    await ana.checkAccessibility();
    await answer(ana, /^Counterspell/);
    await bo.sees("comes to nothing");
    await table.command({ type: "condition", target: "Bo", remove: "concentrating" });
    await table.command(fireball);
    await bo.sees("+3: Aura of Protection");
    await bo.screenshot("aura");
    await answer(bo, /^Aura of Protection/);
    await bo.seesNo("+3: Aura of Protection");
    await answer(bo, "13");
    assert.equal(await hp(table, "Bo"), 32);
  });

  await t.test("Shield has a standing answer, and Hellish Rebuke follows the damage", async () => {
    const react = () => table.command({ type: "resource", target: "Ana", name: "reaction", left: 1 });
    await react();
    await attack(table, "Wight", "Ana", "Longsword");
    await answer(ana, "2");
    await answer(ana, /^Hellish Rebuke/);
    for (const key of ["19", "11"]) await answer(ana, key);
    assert.deepEqual([await hp(table, "Ana"), await hp(table, "Wight")], [54, 34]);
    await react();
    await tapAll(ana, "Menu", "Abilities and standing answers…");
    await ana.tap("Always", dialog(ana).getByRole("group", { name: "Shield" }));
    await ana.screenshot("standing-answers");
    await ana.checkAccessibility();
    await ana.tap("Close", dialog(ana));
    await attack(table, "Wight", "Ana", "Longsword");
    await answer(ana, "9");
    await ana.sees("Ana avoids");
    assert.deepEqual([await hp(table, "Ana"), await left(table, "Ana", 1)], [54, 2]);
  });

  await t.test("Mirror Image takes a blow, and Life Drain lowers a maximum", async () => {
    await tapAll(ana, /^Mirror Image/, "Cast Mirror Image");
    await attack(table, "Wight", "Ana", "Longsword");
    for (const key of ["20", "2"]) await answer(ana, key);
    await ana.sees("Mirror Image: 2");
    await gm.tap(/Wight/, gm.page.getByLabel("Turn order"));
    await gm.tap(/^Life Drain/, gm.page.getByLabel("Actions"));
    await target(gm, "Cy");
    await gm.screenshot("life-drain");
    await gm.tap("Send 1 attack");
    for (const key of ["2", "3"]) await answer(cy, key);
    await cy.page.getByRole("img", { name: "55/55 HP" }).waitFor();
  });

  await t.test("Haste and Polymorph go on a friend", async () => {
    await ana.tap(/^Haste/);
    await target(ana, "Cy");
    await cy.sees("AC 19");
    await ana.tap(/^Polymorph/);
    await ana.fill("Form", "brown bear");
    await ana.screenshot("polymorph");
    await target(ana, "Bo");
    await bo.page.getByRole("img", { name: "34/34 HP" }).waitFor();
    await bo.control(/^Claws/).waitFor();
    await table.command({ type: "condition", target: "Ana", remove: "concentrating" });
  });

  await t.test("Spirit Guardians strikes a troll as its turn starts, and it regenerates", async () => {
    await bo.tap(/^Spirit Guardians/);
    await target(bo, "Troll");
    await bo.tap("Cast Spirit Guardians on 1");
    await table.command({ type: "initiative", target: "Troll", total: 99 });
    await gm.tap("Start round 1");
    for (const key of ["19", "13"]) await answer(bo, key);
    assert.equal(await hp(table, "Troll"), 84 - 14 - 13 + 10);
    await gm.tap("Abilities");
    await gm.sees(/regains 10/, dialog(gm));
    await gm.screenshot("abilities");
    await gm.checkAccessibility();
  });
});

test("the Buff panel casts one spell on several friends, and lays on another's with no slot", async (t) => {
  const [table] = await open(t, { heroes: [caster("Ana", []), hero("Bo"), hero("Cy")], monsters: [{ from: "orc" }] });
  const ana = await table.player("Ana");
  await ana.tap("Buff");
  for (const name of ["Ana", "Bo", "Cy"]) await ana.tap(name, dialog(ana));
  await ana.screenshot("buff");
  await ana.tap(/^Bless/, dialog(ana));
  assert.equal(await left(table, "Ana", 1), 3);
  for (const name of ["Ana", "Bo", "Cy"]) assert.match(await conditions(table, name), /bless/i);
  await tapAll(ana, "Buff", "Ana casts it", /^Haste/);
  assert.deepEqual([await left(table, "Ana", 3), await conditions(table, "Bo")], [2, ""]);
});

test("one tap says that a whole pack has its allies beside its targets", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana")], monsters: [{ from: "wolf", count: 2 }] });
  await gm.tap("Pack Tactics", gm.page.getByLabel("Terms"));
  await gm.sees("hit 64%");
  for (const _ of [1, 2]) await target(gm, "Ana");
  await gm.tap("Send 2 attacks");
  const counts = async () => (await table.view()).prompts.map(({ d20 }) => d20.count);
  assert.deepEqual([gm.taps, await counts()], [4, [2, 2]]);
  await gm.screenshot("facts");
  await gm.tap(/^Pack Tactics: Wolf 2/);
  assert.deepEqual(await counts(), [2, 1]);
});
