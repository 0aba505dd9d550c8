// Homebrew: copying an ability, changing it, keeping it and playing it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { hero, hp, orcs, WIZARD } from "./fifth.js";
import { LAPTOP, PHONE, startNight } from "./harness.js";

const ZAP = '# Mine\nname = "Zap"\nmodifiers = [{ ac = 1 }]\n';

const box = (gm) => gm.page.getByLabel("Its text");
const summary = (gm) => gm.page.getByRole("region", { name: "Summary" });
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const exported = async (night) => (await night.server.api("/bestiary/export")).abilities.map(({ name }) => name);

async function change(gm, from, to) {
  await gm.fill("Its text", (await box(gm).inputValue()).replaceAll(from, to));
}

/** Taps a button that asks first, and gives the question. */
async function answer(gm, button, reply) {
  const asked = gm.page.waitForEvent("dialog").then((dialog) => dialog[reply]().then(() => dialog.message()));
  await gm.tap(button);
  return asked;
}

async function keepNew(gm, text) {
  await gm.tap("New ability");
  await gm.fill("Its text", text);
  await gm.tap("Keep in your library");
}

for (const [size, device] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test(`on a ${size}, Hellish Rebuke is copied, changed, kept and played at a running table`, async (t) => {
    const night = await startNight(t);
    const fight = { settings: { monster_damage: "average" }, heroes: [hero("Ana", WIZARD)], monsters: orcs(2) };
    const table = await night.table(fight);
    const gm = await night.host("/", device);
    await gm.control("Abilities").click();
    await gm.page.waitForURL(/abilities/);
    await gm.settled();
    await gm.fill("Search by name", "hellish reb");
    await gm.sees(/^1 ability$/);
    await gm.screenshot(`abilities-list-${size}`);
    await gm.tap(/^Hellish Rebuke/);
    await gm.sees("2d10 fire");
    await gm.checkAccessibility();
    await gm.screenshot(`abilities-built-in-${size}`);
    await gm.tap("Copy and change");
    await gm.sees("takes the place of the built-in Hellish Rebuke");

    await change(gm, "Hellish Rebuke", "Frost Retort");
    await change(gm, '"damaged"', '"damagd"');
    const line = (await box(gm).inputValue()).split("damagd")[0].split("\n").length;
    await gm.sees(new RegExp(`line ${line}: .*did you mean \`damaged\``), summary(gm));
    await gm.tap("Go to it");
    assert.match(await box(gm).evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)), /damagd/);
    await gm.checkAccessibility();
    await gm.screenshot(`abilities-fault-${size}`);
    await change(gm, "damagd", "damaged");
    await change(gm, "[fire]", "[cold]");
    await gm.sees("2d10 cold", summary(gm));
    await gm.tap("Keep in your library");
    await gm.sees("Kept in your library");
    await gm.checkAccessibility();
    await gm.screenshot(`abilities-kept-${size}`);

    await table.command({ type: "edit", target: "Ana", changes: { spells: ["frost retort"] } });
    const ana = await table.player("Ana");
    await table.command({ type: "attack", attacks: [{ attacker: "Orc 1", target: "Ana", dice: [2] }] });
    await ana.tap(/^Frost Retort/);
    await ana.tap("20");
    await ana.sees("cold");
    const [{ id: prompt }] = (await table.view()).prompts;
    await table.command({ type: "answer", prompt, total: 11 });
    assert.equal(await hp(table, "Orc 1"), 4);
  });
}

test("a draft outlasts looking at another ability, a reload and its tab", async (t) => {
  const gm = await (await startNight(t)).host("/abilities");
  await gm.tap("New ability");
  await gm.fill("Its text", "");
  await gm.fill("Its text", `${ZAP}half typed`);
  await gm.tap(/^Acid Splash/);
  await gm.page.reload();
  await gm.tap(/^A new ability/);
  assert.equal(await box(gm).inputValue(), `${ZAP}half typed`);

  await gm.page.close();
  gm.page = await gm.context.newPage();
  await gm.visit("/abilities");
  await gm.tap(/^A new ability/);
  assert.equal(await box(gm).inputValue(), `${ZAP}half typed`);
  await answer(gm, "Discard…", "accept");
  await gm.page.reload();
  await gm.settled();
  await gm.seesNo("not kept");
});

test("renaming, replacing and deleting each ask first, and a table is sent the new version", async (t) => {
  const night = await startNight(t);
  const gm = await night.host("/abilities");
  await keepNew(gm, ZAP.replace("Zap", "Zip"));
  await keepNew(gm, ZAP);
  assert.equal(await box(gm).inputValue(), ZAP);
  const table = await night.table({ heroes: [hero("Ana", { features: ["zap"] })] });
  await change(gm, "ac = 1", "ac = 3");
  assert.equal((await table.who("Ana")).ac, 18);
  await gm.tap("Send to the table");
  assert.equal((await table.who("Ana")).ac, 20);

  await change(gm, "Zap", "Zip");
  assert.match(await answer(gm, "Rename…", "dismiss"), /Rename “Zap” to “Zip”.*Replace the “Zip”/);
  await change(gm, "Zip", "Zop");
  await answer(gm, "Rename…", "accept");
  assert.deepEqual(await exported(night), ["Zip", "Zop"]);
  await answer(gm, "Delete…", "dismiss");
  assert.deepEqual(await exported(night), ["Zip", "Zop"]);
  await answer(gm, "Delete…", "accept");
  assert.deepEqual(await exported(night), ["Zip"]);
});

test("a library's export brings its abilities to either page that opens it", async (t) => {
  const first = await startNight(t);
  await first.server.api("/abilities/keep", { text: ZAP });
  const library = file("library.json", JSON.stringify(await first.server.api("/bestiary/export")));

  const second = await startNight(t);
  const gm = await second.host("/abilities");
  await gm.page.getByLabel("Open a file").setInputFiles(library);
  await gm.tap("Keep in your library");
  assert.deepEqual(await exported(second), ["Zap"]);

  await answer(gm, "Delete…", "accept");
  assert.deepEqual(await exported(second), []);
  await gm.visit("/bestiary/import");
  gm.page.once("dialog", (dialog) => dialog.accept());
  await gm.page.getByLabel("Open files").setInputFiles(library);
  await gm.sees("Zap is in your library");
  assert.deepEqual(await exported(second), ["Zap"]);
});
