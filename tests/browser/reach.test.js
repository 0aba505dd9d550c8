// Everything is in reach and in a GM's words, from a small phone to a TV.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, hero, hp, open, orcs, orcsAttack, SWORD, tapAll, target, WIZARD } from "./fifth.js";

const LONG = "Lady Seraphina Evangeline Montgomery-Featherstonehaugh the Third of Waterdeep";
const SMALL_PHONE = { width: 320, height: 568 };

/** Fails unless each of these is wholly on the screen, with nothing scrolled. */
async function checkOnScreen(person, locator) {
  const outside = await locator.evaluateAll((elements) =>
    elements.map((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const isSquashed = element.scrollHeight > element.clientHeight + 2;
      return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || isSquashed ? element.textContent : [];
    }),
  );
  assert.ok(outside.length > 0);
  assert.deepEqual(outside.flat(), [], `at ${JSON.stringify(person.page.viewportSize())}`);
}

test("a long name leaves a small phone its keypads, and the GM's queue its lines", async (t) => {
  const fighter = hero(LONG, {
    attacks: [{ name: "Maul", bonus: 5, damage: "8d6+3" }],
    slots: [4, 3],
    portent: [3, 15],
  });
  const [table, gm] = await open(t, { heroes: [fighter], monsters: orcs(3) });
  const phone = await table.player(LONG);
  await phone.page.setViewportSize(SMALL_PHONE);
  const keys = phone.page.getByLabel("Your roll").getByRole("button");
  await gm.tap("advantage");
  for (const _ of [1, 2]) await target(gm, "Lady");
  await gm.screenshot("long-name-gm");
  assert.ok((await gm.page.locator("#queue li").first().boundingBox()).height < 50);
  await gm.tap("Send 2 attacks");
  for (const faces of [
    ["4", "19"],
    ["18", "19"],
  ]) {
    await phone.sees("keep the lower");
    await checkOnScreen(phone, keys);
    await phone.screenshot("long-name-phone");
    await tapAll(phone, ...faces);
  }
  await table.command({ type: "attack", attacks: [{ attacker: LONG, target: "Orc 1", dice: [15] }] });
  await phone.sees("Tap your total");
  await phone.screenshot("long-name-damage");
  await checkOnScreen(phone, keys);
  await phone.checkAccessibility();
});

test("a TV shows the whole order of 25, and every roll that is awaited", async (t) => {
  const heroes = ["Ana", "Bo", "Cy", "Di", "Ed", LONG].map((name) => hero(name));
  const monsters = Array.from({ length: 19 }, (_, place) => ({ from: "orc", name: `Orc ${place + 1}` }));
  const [table] = await open(t, { heroes, monsters });
  for (const target of ["Ana", "Orc 3"]) await table.command({ type: "condition", target, add: "prone" });
  await table.command({ type: "next_turn" });
  await orcsAttack(
    table,
    heroes.map(({ name }) => name),
  );
  const tv = await table.screen();
  for (const [width, height] of [
    [1280, 720],
    [1920, 1080],
  ]) {
    await tv.page.setViewportSize({ width, height });
    await tv.screenshot("crowded-tv");
    await checkOnScreen(tv, tv.page.locator("html, .who, .card"));
  }
  assert.deepEqual([await tv.page.locator(".who").count(), await tv.page.locator(".card").count()], [25, 6]);
});

test("a queue of 200 attacks is a small page", async (t) => {
  const maw = { name: "Maw", ac: 10, hp: 9, ...SWORD, multiattack: Array(100).fill("Sword") };
  const [table, gm] = await open(t, { heroes: [hero("Ana"), hero("Bo")], monsters: [maw] });
  for (const name of ["Ana", "Bo"]) await target(gm, name);
  const size = (await gm.page.content()).length;
  t.diagnostic(`${size} characters`);
  assert.ok(size < 120_000, `${size} characters`);
  await gm.tap("Send 200 attacks");
  assert.equal((await table.view()).prompts.length, 200);
});

test("a member of a group wears its own conditions and AC, and namesake attacks each have a button", async (t) => {
  const dagger = (bonus) => ({ name: "Dagger", bonus, damage: "1d4" });
  const [table, gm] = await open(t, { heroes: [hero("Ana", { attacks: [dagger(2), dagger(7)] })], monsters: orcs(3) });
  await table.command({ type: "condition", target: "Orc 1", add: "prone" });
  await table.command({ type: "edit", target: "Orc 2", changes: { hidden: true, ac: 16 } });
  for (const tag of ["#1 prone", "#2 hidden"]) await gm.sees(tag, gm.page.getByLabel("Turn order"));
  await gm.sees("AC 16", gm.control(/#2/, gm.page.getByLabel("Members")));
  await gm.screenshot("group");

  await tapAll(gm, /Ana/, /^Dagger \(2\)/);
  await target(gm, "Orc 3");
  assert.equal((await table.view()).prompts[0].modifier, 7);
});

test("the keyboard reaches a legendary action, a spell by its name, and a fix", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", WIZARD)], monsters: [{ from: "adult red dragon" }] });
  await table.command({ type: "initiative", target: "Ana", total: 40 });
  await gm.sees("Roll initiative");
  await gm.tap("Start round 1");
  await gm.page.keyboard.type("zfire bolt\n");
  await gm.page.getByRole("heading", { name: "Fire Bolt" }).waitFor();
  await gm.press("L");
  await gm.page.getByRole("heading", { name: "Adult Red Dragon" }).waitFor();

  await table.command({ type: "damage", target: "Ana", amount: "3" });
  await gm.sees("Ana takes 3");
  await gm.press("f");
  await gm.fill("Amount", 5);
  await gm.press("Enter");
  assert.equal(await hp(table, "Ana"), 25);
});

test("a prompt shows through an open sheet, Portent has its worse face, and a rest is the latest news", async (t) => {
  const heroes = [hero("Ana", { hp: 5, portent: [3, 15] })];
  const [table] = await open(t, { settings: { portent: "choice" }, heroes, monsters: orcs(2) });
  const ana = await table.player("Ana");
  await ana.tap("Sheet");
  await orcsAttack(table, ["Ana"], { damage: "6" });
  await ana.sees("Waiting for you", dialog(ana));
  await ana.screenshot("reminder");
  await tapAll(ana, "Answer", "More", /^Use the 15 as a 6/);
  await ana.sees(/dying/, ana.page.locator(".latest"));
  await table.command({ type: "rest", kind: "long" });
  await ana.sees("long rest", ana.page.locator(".latest"));
});
