// The bestiary: importing and correcting, the library, adding to a table, and printing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, startNight } from "./harness.js";
import { TARGET } from "./server.js";

const fixture = (name) => join(import.meta.dirname, "../../crates/statblock/tests/fixtures", name);
const HOUND = readFileSync(fixture("layouts/book.txt"), "utf8");
const ANA = { name: "Ana", ac: 17, hp: 20, spell_dc: 13, passive_perception: 14, features: ["shield"] };

const group = (gm, name) => gm.page.getByRole("group", { name, exact: true });

async function arrive(gm, name, address) {
  await gm.control(name).click();
  await gm.page.waitForURL(address);
  await gm.settled();
}

test("a pasted block is corrected, saved, and added to the table that the GM came from", async (t) => {
  const night = await startNight(t);
  const table = await night.table({ title: "Tuesday", rules: "small", heroes: [ANA] });
  const gm = await night.host(`/bestiary/import?table=${table.id}`);
  await gm.fill("Paste stat blocks", HOUND.replace("+5 to hit", "+51 to hit"));
  await gm.sees("a bonus far from what the ability scores suggest");
  await gm.screenshot("import", { fullPage: true });
  await gm.checkAccessibility();

  await gm.fill("Hit Points", "lots", gm.page.getByRole("region", { name: "Figures" }));
  await gm.tap("Save to your library");
  await gm.sees(/nothing was saved.*Hit Points/i);
  await gm.fill("Hit Points", 30, gm.page.getByRole("region", { name: "Figures" }));
  await gm.fill("Attack bonus", "+6", group(gm, "Bite"));
  await gm.sees("Defend vs DC 18");
  await gm.seesNo("a bonus far from");

  await arrive(gm, "Save to your library", /\/bestiary\?/);
  await gm.sees("yours");
  await gm.fill("How many", 2);
  await arrive(gm, "Add and go back", /\/gm$/);
  assert.equal((await table.who("Fen Hound 2")).hp, 30);
  await table.command({ type: "attack", attacks: [{ attacker: "Fen Hound 1", target: "Ana" }] });
  assert.equal((await table.view()).prompts[0].dc, 18);

  const later = await night.table({ heroes: [ANA], monsters: [{ from: "fen hound" }] });
  assert.equal((await later.who("Fen Hound")).hp, 30);
});

test("an attack outside every block is reported, and a garbled bonus keeps its damage", async (t) => {
  const gm = await (await startNight(t)).host("/bestiary/import");
  const trap = "Scythe Trap. Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 7 (2d6) slashing damage.";
  await gm.fill("Paste stat blocks", `${trap}\n\n${HOUND.replace("+5 to hit", "+? to hit")}`);
  await gm.sees("this attack is in no stat block");
  await gm.sees("1 monster has something marked to check");
  assert.match(await group(gm, "Bite").getByLabel("Damage", { exact: true }).inputValue(), /piercing/);
});

test("the list follows the search, and a misspelt name suggests the nearest", async (t) => {
  const gm = await (await startNight(t)).host("/bestiary");
  await gm.fill("Search", "undead cr 1");
  await gm.sees("2 monsters");
  await gm.tap(/^Specter/);
  await gm.sees("Life Drain.");
  await gm.fill("Search", "gobbin");
  await gm.tap("Goblin");
  await gm.sees("Defend vs DC 26");
  await gm.page.getByLabel("Rule set").selectOption("players-roll");
  await gm.sees("Defend vs DC 16");
  await gm.fill("Search", "dragon");
  await gm.screenshot("bestiary");
  await gm.checkAccessibility();

  await gm.fill("Search", "owlbear");
  await arrive(gm, "Add to the table", /\/gm$/);
  await gm.sees("Owlbear");
});

test("on a phone a card takes the list's place, and a built-in monster can be made one's own", async (t) => {
  const gm = await (await startNight(t)).host("/bestiary", PHONE);
  await gm.fill("Search", "gho");
  await gm.screenshot("bestiary-phone-list");
  await gm.tap(/^Ghoul/);
  await gm.screenshot("bestiary-phone-card", { fullPage: true });
  await gm.checkAccessibility();

  await arrive(gm, "Make your own copy…", /\/edit/);
  await gm.fill("Name", "<b>Old</b> Ghoul");
  await gm.fill("Save DC", 14, group(gm, "Claws"));
  await gm.screenshot("import-phone", { fullPage: true });
  await gm.checkAccessibility();
  await arrive(gm, "Save to your library", /\/bestiary\?/);
  await gm.sees("<b>Old</b> Ghoul");
  await gm.sees("Constitution save, DC 14");

  gm.page.once("dialog", (dialog) => dialog.accept());
  await gm.tap("Delete…");
  await gm.fill("Search", "old ghoul");
  await gm.sees("0 monsters");
});

test("dropped and opened files are read together, and a hero shows how their AC was worked out", async (t) => {
  const night = await startNight(t);
  const table = await night.table({ heroes: [ANA] });
  const gm = await night.host(`/bestiary/import?table=${table.id}`);
  const dataTransfer = await gm.page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], "fen.txt"));
    return dropped;
  }, `${HOUND}\nBog Wisp\nTiny fey, neutral\nArmor Class 15\nSpeed 30 ft.\n`);
  await gm.page.dispatchEvent("main", "drop", { dataTransfer });
  await gm.sees(/fen.txt, line 19: Bog Wisp: it has no Hit Points/);
  await gm.sees("1 monster read");

  await gm.page.getByLabel("Open files").setInputFiles(fixture("foundry-hero.json"));
  await gm.tap(/^Ysolde/);
  await gm.sees("14 (Scale Mail) + 2 (Dexterity) + 2 (Shield) + 1 (Warding Ring)");
  await gm.fill("Armor Class", 20);
  await gm.sees("corrected from 19");
  await gm.screenshot("import-hero", { fullPage: true });
  await gm.tap("Add to the table");
  await gm.sees("Ysolde joined");
  const { ac, hp } = await table.who("Ysolde");
  assert.deepEqual([ac, hp], [20, 26]);

  await gm.tap("Start over");
  await gm.seesNo("1 monster read");
});

/** Prints the page to target/screenshots, and counts its sheets. */
async function print(gm, name, format) {
  const pdf = await gm.page.pdf({ format, path: join(TARGET, "screenshots", `${name}-${format}.pdf`) });
  return pdf.toString("latin1").match(/\/Type\s*\/Page\b/g).length;
}

test("the reference is one page, and no card is taller than one, on A4 and on Letter", async (t) => {
  const night = await startNight(t);
  const features = ["shield", "lucky", "evasion", "uncanny_dodge", "war_caster", "magic_resistance"];
  const heroes = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo"].map((name) => ({ ...ANA, name, features, portent: [3] }));
  heroes[5].rules = "active";
  const chief = { name: "Chief", ac: 16, hp: 93, attacks: [{ name: "Glaive", bonus: 6, damage: "2d10+4[slashing]" }] };
  const table = await night.table({ rules: "small", heroes, monsters: [{ from: "orc", count: 3, hp: 20 }, chief] });

  const gm = await night.host(`/t/${table.id}/gm`);
  await gm.page.goto(`/t/${table.id}/reference`);
  await gm.page.getByRole("row", { name: /Ana \+7\s*AC 17.* \+5\s*DC 13/ }).waitFor();
  assert.deepEqual([await print(gm, "reference", "A4"), await print(gm, "reference", "Letter")], [1, 1]);

  await table.command({ type: "add", side: "monster", combatant: { from: "troll" }, prepared: "The bridge" });
  await gm.page.goto(`/t/${table.id}/cards`);
  assert.deepEqual(await gm.page.locator(".stat-card h2").allTextContents(), ["Orc", "Chief", "Troll"]);
  await gm.sees("Defend vs DC 18");

  // Letter is the shorter sheet and A4 the narrower: 259 mm and 190 mm inside the margins.
  await gm.page.goto("/bestiary/cards?shelf=2024");
  await gm.page.emulateMedia({ media: "print" });
  await gm.page.setViewportSize({ width: 718, height: 980 });
  const heights = await gm.page.locator(".stat-card").evaluateAll((cards) => cards.map((card) => card.offsetHeight));
  assert.ok(heights.length > 300 && Math.max(...heights) < 980, `the tallest card is ${Math.max(...heights)} px`);
});
