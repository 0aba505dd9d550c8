// Character sheets, dropped on the GM's page and opened on a phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { dialog, hero, open, target } from "./fifth.js";

const fixture = (name) => readFileSync(new URL(`../../crates/statblock/tests/fixtures/${name}`, import.meta.url));

/** A PDF of one page with these boxes, and `padding` bytes of artwork. */
function pdf(fields, padding = 0) {
  const text = (words) => `<FEFF${Buffer.from(String(words), "utf16le").swap16().toString("hex")}>`;
  const widgets = Object.entries(fields).map(([name, value]) => `<</Subtype/Widget/T${text(name)}/V${text(value)}>>`);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Count 1/Kids[3 0 R]>>",
    `<</Type/Page/Parent 2 0 R/Annots[${widgets.join("")}]>>`,
    `<</Length ${padding}>>\nstream\n${"x".repeat(padding)}\nendstream`,
  ];
  let [body, places] = ["%PDF-1.4\n", ""];
  for (const [index, object] of objects.entries()) {
    places += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const table = `xref\n0 5\n0000000000 65535 f \n${places}trailer\n<</Size 5/Root 1 0 R>>\n`;
  return Buffer.from(`${body}${table}startxref\n${body.length}\n%%EOF\n`);
}

const file = (name, buffer) => ({ name, buffer, mimeType: "application/octet-stream" });
const ysolde = (level, hp) => ({
  CharacterName: "Ysolde",
  "CLASS  LEVEL": `Paladin ${level}`,
  AC: 19,
  MaxHP: hp,
  FeaturesTraits1: "* Wick Step • \nYou step from one flame to another.\n   | 2 / Short Rest • 1 Bonus Action",
});

async function choose(person, label, files) {
  const chooser = person.page.waitForEvent("filechooser");
  await person.click(person.page.getByText(label).filter({ visible: true }));
  await (await chooser).setFiles(files);
}

test("four sheets reach the first defense prompt in at most 12 taps, with no typing", async (t) => {
  const [table, gm] = await open(t, {});
  await gm.page.evaluate(() => addEventListener("keydown", () => reportError(new Error("a key was pressed"))));
  gm.taps = 0;
  await choose(gm, "Open character sheets…", [
    file("ysolde.pdf", pdf(ysolde(5, 44))),
    file("pell.pdf", pdf({ CharacterName: "Pell", ClassLevel: "rogue 5", AC: 15, HPMax: "21/33" })),
    file("tamsin.json", fixture("beyond.json")),
    file("actor.json", fixture("foundry-hero.json")),
  ]);
  await gm.sees("paladin 5 · AC 19 · HP 44");
  await gm.screenshot("sheets-preview");
  await gm.checkAccessibility();
  await gm.tap("Add 4 heroes");
  await gm.tap("Add monsters");
  await gm.tap(/^Add Acolyte/);
  await gm.tap(/^Acolyte/);
  await target(gm, "Ysolde");
  await gm.tap(/^Send/);
  const { prompts, combatants } = await table.view();
  assert.deepEqual([prompts.map(({ kind }) => kind), combatants.length], [["defense"], 5]);
  // The device's own dialog takes three more: the first file, the last, and Open.
  assert.ok(gm.taps + 3 <= 12, `${gm.taps} taps`);
});

test("a dropped file that is no sheet says why, and offers the builder", async (t) => {
  const [, gm] = await open(t, {});
  await gm.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "scan.pdf"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, String(pdf({})));
  await gm.sees("this PDF is flattened");
  await gm.tap("Build the hero instead");
  await dialog(gm).getByLabel("Name").waitFor();
});

test("a newer sheet of 3 MB on a phone levels a hero up, and keeps their wounds and their seat", async (t) => {
  const [table] = await open(t, { heroes: [hero("Izzy", { hp: 44, current_hp: 30 })] });
  const phone = await table.player("Izzy");
  await phone.tap("Sheet");
  await choose(phone, "Open a newer sheet…", [file("ysolde.pdf", pdf(ysolde(6, 52), 3e6))]);
  await phone.sees("This replaces the sheet of Izzy");
  await phone.tap(/^Not understood/);
  await phone.sees("Wick Step is not known: kept as a pool");
  await phone.screenshot("sheets-phone");
  await phone.checkAccessibility();
  await phone.tap("Update the hero");
  const { hp, max_hp, resources } = await table.who("Izzy");
  assert.deepEqual([hp, max_hp], [38, 52]);
  assert.match(JSON.stringify(resources), /Wick Step/);
  await phone.sees("38");
});
