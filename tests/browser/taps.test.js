// A tap means what was on the screen: double taps, slow and lost connections, and keys typed ahead.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { dialog, hero, hp, open, orcs, orcsAttack, SWORD, tapAll, target, targetButton, WIZARD } from "./fifth.js";
import { startNight } from "./harness.js";

const CLERIC = { spell_dc: 13, slots: [2, 0, 1], spells: ["Healing Word"] };
const waiting = async (table) => (await table.view()).prompts.filter(({ answered }) => !answered);
const slots = async (table, name) => (await table.who(name)).resources.map(({ left }) => left);
const luck = async (table) => (await table.view()).log.flatMap(({ detail }) => detail.match(/^\d+/) ?? []).reverse();

/** Holds back this person's requests to `pattern`, until the function that it returns is called. */
async function holdBack(person, pattern = /\/(commands|body)$/) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await person.page.route(pattern, (route) => released.then(() => route.continue()).catch(() => {}));
  return async () => {
    release();
    await person.settled();
  };
}

const slowDown = (person) =>
  person.page.route(/\/(commands|body)$/, (route) => pause(250).then(() => route.continue().catch(() => {})));

test("a face that is tapped twice is one die, and the same face a moment later is the next", async (t) => {
  const [table] = await open(t, { heroes: [hero("Ana")], monsters: orcs(3) });
  const ana = await table.player("Ana");
  await orcsAttack(table, ["Ana", "Ana", "Ana"]);
  for (const [delay, left] of [
    [200, 2],
    [400, 1],
  ]) {
    await ana.click("13");
    await ana.tapAgain(delay);
    await ana.settled();
    assert.equal((await waiting(table)).length, left);
  }
});

test("three real dice go in as fast as they are tapped, with no reply to wait for", async (t) => {
  const [table] = await open(t, { heroes: [hero("Ana")], monsters: orcs(3) });
  const ana = await table.player("Ana");
  await orcsAttack(table, ["Ana", "Ana", "Ana"]);
  await ana.sees("Orc 1 attacks");
  const release = await holdBack(ana);
  for (const [place, face] of ["13", "5", "17"].entries()) {
    await ana.sees(`Orc ${place + 1} attacks`, ana.page.getByLabel("Your roll"));
    await ana.control(face).click();
  }
  await ana.sees("Sending 13, 5, 17");
  await release();
  assert.deepEqual([await luck(table), await hp(table, "Ana")], [["13", "5", "17"], 21]);
});

test("two dice that are tapped offline are both kept, and shown as pending", async (t) => {
  const [table] = await open(t, { heroes: [hero("Ana")], monsters: orcs(2) });
  const ana = await table.player("Ana");
  await orcsAttack(table, ["Ana"], { advantage: true });
  await ana.sees("keep the lower");
  await ana.context.setOffline(true);
  for (const face of ["4", "19"]) await ana.control(face).click();
  await ana.sees("Connection lost. Sending 4 and 19");
  assert.deepEqual(await ana.page.locator(".die").allTextContents(), ["4", "19"]);
  const [banner, health] = [
    await ana.page.locator("#connection").boundingBox(),
    await ana.page.locator(".vital").boundingBox(),
  ];
  assert.ok(banner.y + banner.height <= health.y, "the banner covers the HP");
  await ana.context.setOffline(false);
  await ana.settled();
  assert.equal(await hp(table, "Ana"), 21);
});

test("Cast, tapped again while its outcome is still to be drawn, is one Fireball", async (t) => {
  const [table] = await open(t, { heroes: [hero("Ana", WIZARD)], monsters: orcs(2) });
  const ana = await table.player("Ana");
  await tapAll(ana, /^Fireball/, "All 2");
  const release = await holdBack(ana, /\/body$/);
  await ana.click(/^Cast Fireball/);
  await ana.page.locator("#use[data-pending]").waitFor();
  await ana.tapAgain(800);
  await release();
  assert.deepEqual(await slots(table, "Ana"), [4, 3, 1]);
});

test("a spell that waited offline is dropped if the GM has cast it, and not for what others did", async (t) => {
  const [table] = await open(t, { heroes: [hero("Ana", CLERIC), hero("Bo")], monsters: orcs(2) });
  const ana = await table.player("Ana");
  async function castWhile(command) {
    await ana.tap(/^Healing Word/);
    await ana.context.setOffline(true);
    await targetButton(ana, "Bo").click();
    await ana.sees("Sending Bo");
    await table.command(command);
    await ana.context.setOffline(false);
    await ana.settled();
  }
  await castWhile({ type: "damage", target: "Orc 1", amount: "3" });
  await ana.tap("Roll for me");
  assert.deepEqual(await slots(table, "Ana"), [1, 1]);
  await castWhile({ type: "cast", by: "Ana", name: "Healing Word", targets: ["Bo"] });
  await ana.sees("the fight had moved on");
  assert.deepEqual(await slots(table, "Ana"), [0, 1]);

  await tapAll(ana, "Roll for me", "Back");
  await ana.sees("3rd", ana.control(/^Healing Word/));
});

test("Next turn and Undo are dropped if another's command got there first", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana"), hero("Bo")], monsters: orcs(1) });
  await table.command({ type: "next_turn" });
  for (const [button, other] of [
    ["Next turn", { type: "next_turn" }],
    ["Undo", { type: "damage", target: "Ana", amount: "1" }],
  ]) {
    await gm.sees(button);
    await gm.settled();
    const release = await holdBack(gm, /\/commands$/);
    await gm.click(button);
    const { revision } = await table.command(other);
    await release();
    await gm.sees("the fight had moved on");
    assert.equal((await table.view()).revision, revision);
  }
});

test("a table is made once, though it is double-clicked and its reply is lost", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  await gm.page.evaluate(() => {
    const fetchOnce = window.fetch;
    window.fetch = async (...request) => {
      window.fetch = fetchOnce;
      await fetchOnce(...request);
      throw new TypeError("reply lost");
    };
  });
  await gm.click(/Play the sample fight/);
  await gm.tapAgain(200);
  await night.tableOf(gm);
  assert.equal((await night.server.api("/api/tables")).tables.length, 1);
});

test("dice typed ahead of a slow table reach their prompts, and spare ones send nothing", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", SWORD), hero("Bo")], monsters: orcs(2) });
  await table.command({ type: "attack", attacks: [{ attacker: "Ana", target: "Orc 1" }] });
  await gm.sees("Waiting for");
  await slowDown(gm);
  await gm.page.keyboard.type("d15\n12\n12\n");
  await gm.settled();
  await gm.sees("No die is being asked for");
  assert.deepEqual([await hp(table, "Orc 1"), (await table.view()).revision], [3, 3]);
  assert.equal(await gm.page.locator("#queue").count(), 0);

  await orcsAttack(table, ["Ana", "Bo"]);
  await gm.sees("Waiting for");
  await gm.page.keyboard.type("d15\n\n");
  await gm.settled();
  await pause(600);
  await gm.press("Enter");
  assert.equal((await waiting(table)).length, 1);
});

test("the cursor stays among the prompts when a hero drops or may react, and Escape leaves them", async (t) => {
  const heroes = [hero("Cy", { hp: 5 }), hero("Ana", { ...WIZARD, features: ["shield"] }), hero("Bo")];
  const [table, gm] = await open(t, { heroes, monsters: orcs(4) });
  await orcsAttack(table, ["Cy", "Cy", "Ana", "Bo"]);
  await gm.sees("Waiting for");
  await gm.page.keyboard.type("d2\n15\n");
  await gm.settled();
  assert.deepEqual((await waiting(table)).map(({ kind }) => kind).sort(), ["confirm", "defense", "defense"]);
  assert.equal(await gm.page.locator("#queue").count(), 0);

  await gm.tap("Hold back");
  await gm.page.keyboard.type("d12\n,15\n");
  await gm.settled();
  assert.deepEqual([await waiting(table), await slots(table, "Ana")], [[], [3, 3, 2]]);
  for (const key of ["Escape", "1"]) await gm.press(key);
  await gm.sees("Send 1 attack");
});

test("a slow redraw leaves alone the field that was just left", async (t) => {
  const [, gm] = await open(t, { heroes: [hero("Ana")], monsters: orcs(1) });
  await gm.tap("Other…");
  await slowDown(gm);
  await gm.page.getByLabel("Bonus to hit").focus();
  for (const key of "1 8 Tab 2 5 0 Tab".split(" ")) await gm.page.keyboard.press(key, { delay: 60 });
  await gm.settled();
  const fields = [dialog(gm).getByLabel("Bonus to hit"), dialog(gm).getByLabel("Damage")];
  assert.deepEqual(await Promise.all(fields.map((field) => field.inputValue())), ["18", "250"]);
});

test("Enter sends the queue wherever the focus was left, and a rest in mid-fight asks first", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana")], monsters: orcs(2) });
  await target(gm, "Ana");
  await gm.tap("Stat block");
  for (const key of ["Escape", "Enter"]) await gm.press(key);
  assert.equal((await waiting(table)).length, 1);

  const questions = [];
  gm.page.on("dialog", (question) => question.dismiss(questions.push(question.message())));
  for (const key of ["l", "Enter"]) await gm.press(key);
  assert.deepEqual([questions, (await table.view()).revision], [["Foes are still standing. Rest anyway?"], 1]);
});

test("a queue lapses with its turn, and an aimed spell with its fight", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", WIZARD)], monsters: orcs(2) });
  const ana = await table.player("Ana");
  await ana.tap(/^Fireball/);
  await target(ana, "Orc 1");
  await table.command({ type: "new_fight" });
  await table.command({ type: "add", combatant: { from: "orc", count: 2 } });
  await ana.seesNo("Tap each target");

  await gm.sees("Orc ×2");
  await target(gm, "Ana");
  await table.command({ type: "next_turn" });
  await gm.seesNo("Ready to send");
});

test("a prepared fight lists what is in it, takes no count from the last entry, and gives one up", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana")] });
  await gm.press("l");
  await gm.fill("prepare one for later", "The bridge");
  await gm.press("Enter");
  await gm.fill("How many", 4);
  await gm.fill("Find a monster", "goblin");
  await gm.press("Enter");
  await slowDown(gm);
  await gm.page.keyboard.type("troll\n");
  await gm.settled();
  await gm.press("Enter");
  assert.deepEqual((await table.view()).prepared[0].combatants, ["Goblin ×4", "Troll"]);
  await gm.tap("Remove Goblin ×4");
  assert.deepEqual((await table.view()).prepared[0].combatants, ["Troll"]);
});

test("typing outlives a change of tab, Escape and a failed redraw, and an emptied field is emptied", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", { ...WIZARD, spell_attack: 9 })], monsters: orcs(1) });
  const ana = await table.player("Ana");
  await ana.tap("Sheet");
  await ana.fill("Spell attack", "");
  await ana.fill("Slots by level", "4/3/1");
  await tapAll(ana, "Attacks and spells", ana.control("Sheet", dialog(ana)));
  await ana.sees("not yet saved");
  await ana.tap("Save the sheet");
  const { sheet } = await table.who("Ana");
  assert.deepEqual([sheet.spell_attack, sheet.spell_dc, sheet.slots], [undefined, 13, [4, 3, 1]]);

  await gm.press("a");
  await gm.fill("Find a monster", "ogre");
  await gm.fill("How many", 3);
  for (const key of ["Escape", "a", "Escape"]) await gm.press(key);
  const headers = { "Buckler-Answer": "given" };
  for (const status of [429, 422])
    await gm.page.route("**/body", (route) => route.fulfill({ status, headers }), { times: 1 });
  for (const key of ["j", "j", "a", "Enter"]) await gm.press(key);
  assert.ok(await table.who("Ogre 3"));
});
