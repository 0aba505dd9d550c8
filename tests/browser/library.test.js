// The GM's library: corrections that last, names that are taken, books, and finding the right monster.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, startNight } from "./harness.js";

const HOUND = readFileSync(join(import.meta.dirname, "../../crates/statblock/tests/fixtures/layouts/book.txt"), "utf8");
const ANA = { name: "Ana", ac: 17, hp: 20 };

const named = (...names) => names.map((name) => HOUND.replace("Fen Hound", name)).join("\n");
const group = (gm, name) => gm.page.getByRole("group", { name, exact: true });
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function save(gm) {
  await gm.control(/^Save .*to your library/).click();
  await gm.page.waitForURL(/\/bestiary\?/);
  await gm.settled();
}

async function withBook(night, ...names) {
  const gm = await night.host("/bestiary/import");
  await gm.page.getByLabel("Open files").setInputFiles(file("fens.txt", named(...names)));
  await gm.sees("read.");
  await save(gm);
  return gm;
}

test("a correction is marked, carries what follows from it, and outlasts changes to the pasted text", async (t) => {
  const gm = await (await startNight(t)).host("/bestiary/import", PHONE);
  const figures = gm.page.getByRole("region", { name: "Figures" });
  await gm.fill("Paste stat blocks", HOUND);
  await gm.fill("Armor Class", 19, figures);
  await gm.fill("Dex", 18, group(gm, "Ability scores"));
  await gm.sees("Dex was 14");
  assert.equal(await gm.page.getByLabel("Initiative").inputValue(), "+4");

  await gm.fill("Paste stat blocks", HOUND.replace("smell.", "scent."));
  await gm.sees("rely on scent");
  await gm.fill("Paste stat blocks", named("Moor Hound"));
  await gm.page.getByRole("heading", { name: "Moor Hound" }).waitFor();
  await gm.sees("Armor Class was 13");
  await gm.screenshot("corrections", { fullPage: true });
  await gm.checkAccessibility();

  await gm.tap("Undo them all");
  await gm.seesNo("Dex was 14");
  assert.equal(await group(gm, "Ability scores").getByLabel("Dex").inputValue(), "14");
});

test("renaming moves a monster, and never takes another's place", async (t) => {
  const gm = await withBook(await startNight(t), "Ash Hound", "Bog Hound");
  await gm.visit("/bestiary/edit?monster=own/2014/Ash Hound");
  await gm.fill("Name", "Bog Hound");
  await gm.tap("Save to your library");
  await gm.sees("delete that one first");
  await gm.fill("Name", "Cave Hound");
  await save(gm);
  await gm.page.getByLabel("Show").selectOption("own");
  await gm.sees("2 monsters");
  await gm.seesNo("Ash Hound");

  await gm.visit("/bestiary/import");
  await gm.fill("Paste stat blocks", named("Bog Hound"));
  const asked = gm.page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.message()));
  await gm.tap("Save to your library");
  assert.match(await asked, /Replace Bog Hound/);
});

test("a book is deleted at once, and what was ticked in it no longer prints", async (t) => {
  const gm = await withBook(await startNight(t), "Ash Hound", "Bog Hound");
  await gm.page.getByLabel("Show").selectOption("book:fens.txt");
  await gm.sees("2 monsters");
  await gm.screenshot("library-book");
  gm.page.once("dialog", (dialog) => dialog.accept());
  await gm.tap("Delete the book…");
  await gm.sees("0 monsters");
  await gm.page.goto("/bestiary/cards?monster=own/2014/Ash Hound&monster=srd/2014/Orc");
  assert.deepEqual(await gm.page.locator(".stat-card h2").allTextContents(), ["Orc"]);
});

test("an export too large to preview is restored whole", async (t) => {
  const night = await startNight(t);
  const gm = await withBook(night, "Ash Hound", "Bog Hound");
  const exported = () => gm.page.evaluate(async () => (await fetch("/bestiary/export")).json());
  const [card] = (await exported()).monsters;
  card.stat_block.entries[0].text = "It sniffs. ".repeat(3000);
  const monsters = Array.from({ length: 400 }, (_, n) => ({ stat_block: { ...card.stat_block, name: `Pup ${n}` } }));
  await gm.visit("/bestiary/import");
  gm.page.once("dialog", (dialog) => dialog.accept());
  await gm.page.getByLabel("Open files").setInputFiles(file("library.json", JSON.stringify({ monsters })));
  await gm.page.getByText("402 monsters").first().waitFor({ timeout: 120_000 });
});

test("an exact name wins, and the GM's own is found in either edition, by the odds and in a download", async (t) => {
  const night = await startNight(t, ["--edition", "2024", "--rules", "small"]);
  const gm = await withBook(night, "Werewolf Lord", "Guard 7");
  await gm.visit("/odds?q=defense&ac=15&monster=guard 7");
  await gm.sees("Bite at +5");
  assert.equal(await gm.page.getByLabel("Rule set").inputValue(), "small");

  await gm.visit("/simulate");
  for (const name of ["wolf", "guard 7"]) {
    await gm.fill("Add a monster", name);
    await gm.press("Enter");
  }
  await gm.control("Remove Guard 7").waitFor();
  await gm.control("Remove Wolf").waitFor();

  const fight = JSON.stringify({ heroes: [ANA], monsters: [{ from: "Werewolf Lord" }] });
  await gm.page.locator("#open-fight").setInputFiles(file("den.json", fight));
  await gm.sees("den.json was opened");
  const [download] = await Promise.all([gm.page.waitForEvent("download"), gm.tap("Download")]);
  const elsewhere = await (await startNight(t)).host("/simulate");
  await elsewhere.page.locator("#open-fight").setInputFiles(await download.path());
  await elsewhere.page.getByRole("rowheader", { name: "Werewolf Lord" }).waitFor();
});
