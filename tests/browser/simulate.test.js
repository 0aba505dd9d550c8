// The fight builder, and how a table's fight ends from where it stands.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { LAPTOP, PHONE, startNight } from "./harness.js";

const FINAL = "100,000 fights";
const wipe = (gm) => gm.page.locator(".chances b").nth(3);

/** Opens the builder on a duel, which even a debug build plays quickly. */
async function duel(night, device = LAPTOP) {
  const gm = await night.host("/simulate", device);
  await gm.sees("Party wins");
  const fight = `[[heroes]]\nname = "Ana"\nac = 18\nhp = 20\nattacks = [{ bonus = 9, damage = "20" }]\n[[monsters]]\nfrom = "orc"`;
  await gm.page
    .locator("#open-fight")
    .setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(fight) });
  await gm.page.getByRole("rowheader", { name: "Ana" }).waitFor();
  return gm;
}

test("the answer follows the monsters, and says what is missing", async (t) => {
  const gm = await duel(await startNight(t));
  const before = Number.parseFloat(await wipe(gm).innerText());
  await gm.fill("Add a monster", "ogre");
  await gm.press("Enter");
  await gm.page.getByRole("rowheader", { name: "Ogre" }).waitFor();
  assert.ok(Number.parseFloat(await wipe(gm).innerText()) > before + 10);

  await gm.tap("Remove Ogre");
  await gm.tap("Remove orc");
  await gm.sees("This fight has no monsters");
});

test("it compares, tunes and replays, on a phone too", async (t) => {
  const gm = await duel(await startNight(t), PHONE);
  await gm.page.getByLabel("Compare with").selectOption("ua");
  await gm.sees("the same dice with the Unearthed Arcana numbers");
  await gm.tap("Tune orc");
  await gm.sees("keeps the chance of a wipe under 5%");
  await gm.page.getByText(FINAL).waitFor({ timeout: 60_000 });
  await gm.page.getByText("The worst fight").click();
  await gm.sees("The party is wiped out");
  await gm.checkAccessibility();
});

test("a fight leaves the builder as a file or a table, and comes back wounded", async (t) => {
  const night = await startNight(t);
  const gm = await duel(night);
  await gm.tap("One more orc");
  const [download] = await Promise.all([gm.page.waitForEvent("download"), gm.tap("Download")]);
  assert.match(await readFile(await download.path(), "utf8"), /\[\[monsters\]\]\ncount = 2\nfrom = "orc"/);

  await gm.tap("Open as a table");
  const table = await night.tableOf(gm);
  await table.command({ type: "damage", target: "Ana", amount: "19" });
  await gm.visit(`/simulate?table=${table.id}`);
  await gm.sees("1 / 20");
  await gm.sees("Party wins");
  assert.ok(Number.parseFloat(await wipe(gm).innerText()) > 40);
});

test("a hero with no attack is pointed out, and can be given one", async (t) => {
  const night = await startNight(t);
  const table = await night.table({ heroes: [{ name: "Ana", ac: 15, hp: 9 }] });
  const gm = await night.host("/simulate");
  await gm.page.getByLabel("Take the party of a table").selectOption(table.id);
  await gm.sees("No damage came from Ana");
  await gm.tap(/^Ana/);
  await gm.fill("To hit", 5);
  await gm.fill("Damage", "1d8");
  await gm.page.getByRole("rowheader", { name: "Ana" }).waitFor();
  await gm.seesNo("No damage came from Ana");
});

test("a file is shown as it is played, a replaced party comes back, and a blank To hit blocks nothing", async (t) => {
  const gm = await (await startNight(t)).host("/simulate", PHONE);
  const fight = `[[Heroes]]\nName = “Ana”\nAC = 18\nHP = 20\n[[Monsters]]\nFrom = “goblin”\ncount = “4”`;
  await gm.page
    .locator("#open-fight")
    .setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(fight) });
  await gm.sees("×4");
  await gm.tap("Level 5");
  await gm.tap("Level 9");
  await gm.tap("Undo");
  await gm.tap(/^Ana/);
  await gm.fill("Damage", "1d8");
  await gm.sees("With no To hit, this attack is left out");
  await gm.sees("No damage came from Ana");
  await gm.screenshot("builder-hero", { fullPage: true });
});

test("a day of fights has a range, a cause and what is left after each, and leaves whole as a file or a table", async (t) => {
  const night = await startNight(t);
  const gm = await duel(night);
  await gm.sees("By the 2014 book: 100 XP");
  await gm.tap("Add a later fight");
  await gm.sees("Fight 2: this fight has no monsters");
  await gm.fill("Add to Fight 2", "bugbear");
  await gm.press("Enter");
  await gm.page.getByLabel("Between fights").selectOption("short");
  await gm.sees("no Hit Dice");
  await gm.sees("Ana is left with HP");
  await gm.sees("Monsters attack mostly the front");
  await gm.sees("of the damage comes from Bugbear");
  await gm.fill("Limit on a wipe, %", 12);
  await gm.sees("brings a wipe under 12%");
  await gm.checkAccessibility();
  await gm.screenshot("builder-day", { fullPage: true });
  await gm.page.setViewportSize({ width: 390, height: 844 });
  await gm.screenshot("builder-day-phone", { fullPage: true });
  const [download] = await Promise.all([gm.page.waitForEvent("download"), gm.tap("Download")]);
  await gm.tap("Remove Fight 2");
  await gm.seesNo("Ana is left with HP");

  await gm.page.locator("#open-fight").setInputFiles(await download.path());
  await gm.sees("Ana is left with HP");
  assert.equal(await gm.page.getByLabel("Between fights").inputValue(), "short");
  await gm.tap("Open as a table");
  const table = await night.tableOf(gm);
  assert.deepEqual((await table.view()).prepared, [{ title: "Fight 2", combatants: ["Bugbear"] }]);
});
