// Built-in monsters, run from the GM's screen with no book at hand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, hero, hp, open, SWORD, target, WIZARD } from "./fifth.js";

const HEROES = [hero("Ana", { hp: 120, ...SWORD }), hero("Bo", { hp: 90, ...WIZARD })];
const answer = (person, name) => person.tap(name, person.page.getByLabel("Your roll").first());
const pick = (person, name) => person.tap(name, person.page.getByLabel("Actions"));

test("a troll, a mage and two wights", async (t) => {
  const monsters = [{ from: "troll" }, { from: "mage" }, { from: "wight", count: 2 }];
  const [table, gm] = await open(t, { heroes: HEROES, monsters });
  const [ana, bo] = [await table.player("Ana"), await table.player("Bo")];
  const order = { Bo: 20, Troll: 15, Mage: 12, "Wight 1": 8, "Wight 2": 8, Ana: 3 };
  for (const [name, total] of Object.entries(order)) await table.command({ type: "initiative", target: name, total });
  await gm.tap("Start round 1");

  await t.test("the mage may counter a Fireball at each slot, and fire stops the troll's regeneration", async () => {
    await pick(bo, /^Fireball/);
    await target(bo, "Troll");
    await bo.tap(/^Cast Fireball/);
    for (const level of [3, 4, 5]) await gm.control(new RegExp(`^Counterspell.*level ${level}`)).waitFor();
    await gm.screenshot("counterspell-slots");
    await gm.tap("Let it be");
    for (const key of ["18", "28"]) await answer(bo, key);
    await bo.tap("End turn");
    await gm.sees("Bite, Claw ×2");
    assert.equal(await hp(table, "Troll"), 84 - 28);
  });

  await t.test("the troll's Multiattack is a target and Send", async () => {
    await target(gm, "Ana");
    await gm.tap(/^Send/);
    for (const face of ["2", "19", "3"]) await answer(ana, face);
    await gm.sees("Troll hits Ana for 11");
    assert.equal(await hp(table, "Ana"), 120 - 7 - 11);
    await gm.tap("Next turn");
  });

  await t.test("the mage casts from its own slots", async () => {
    await gm.tap("Cast…");
    await gm.screenshot("mage-spells");
    await gm.tap(/^Cone of Cold/, dialog(gm));
    await target(gm, "Ana");
    await gm.tap(/^Cast Cone of Cold/);
    await ana.sees("Constitution");
    await answer(ana, "2");
    await gm.sees("Ana takes 36");
    await gm.tap("Next turn");
  });

  await t.test("a wight's Life Drain lowers the maximum", async () => {
    await pick(gm, /^Life Drain/);
    await target(gm, "Ana");
    await gm.screenshot("wights");
    await gm.tap(/^Send/);
    for (const face of ["2", "3"]) await answer(ana, face);
    await ana.sees("Life Drain");
    assert.equal((await table.who("Ana")).max_hp, 120 - 5);
    await gm.tap("Next turn");
    for (const phone of [ana, bo]) await phone.tap("End turn");
    await gm.sees("Troll is healed for 10");
  });
});

test("a young green dragon's breath catches both heroes, and is spent", async (t) => {
  const [table, gm] = await open(t, { heroes: HEROES, monsters: [{ from: "young green dragon" }] });
  const [ana, bo] = [await table.player("Ana"), await table.player("Bo")];
  await pick(gm, /^Poison Breath/);
  await gm.tap(/^All 2/);
  await gm.screenshot("breath");
  await gm.tap(/^Use Poison Breath/);
  await answer(ana, "14");
  await answer(bo, "13");
  await gm.sees("Bo takes 42");
  assert.deepEqual([await hp(table, "Ana"), await hp(table, "Bo")], [120 - 21, 90 - 42]);
  assert.equal((await table.who("Young Green Dragon")).resources[0].left, 0);
});
