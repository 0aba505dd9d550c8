// The past, on the GM's pages: the whole log, undos, backups, and a damaged table.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, startNight } from "./harness.js";

const FIGHT = { title: "The ford", heroes: [{ name: "Ana", ac: 15, hp: 300 }], monsters: [{ from: "orc" }] };

test("the GM reads back to the fight's first line, fixes it, and sees each undo", async (t) => {
  const night = await startNight(t);
  const table = await night.table(FIGHT);
  await table.command({ type: "damage", target: "Ana", amount: "77" });
  for (let count = 0; count < 65; count++) await table.command({ type: "damage", target: "Ana", amount: "1" });
  const gm = await table.gm();
  await gm.tap("Undo");
  await gm.sees(/The GM undid “Ana/);
  await gm.tap("Show earlier lines");
  await gm.tap(/^Fix: .*77/);
  await gm.tap("Strike it out");
  await gm.tap("Make the fix");
  await gm.sees(/The GM struck out “Ana/);
  assert.equal((await table.who("Ana")).hp, 236);
  await gm.tap("Show only the latest");
  await gm.page.locator(".correction").first().scrollIntoViewIfNeeded();
  await gm.screenshot("history-log");
  await gm.checkAccessibility();
});

test("the GM backs up, and restores under a player who is watching", async (t) => {
  const night = await startNight(t);
  const table = await night.table(FIGHT);
  const [gm, ana] = [await night.host("/", PHONE), await table.player("Ana")];
  await gm.tap("Backups");
  await gm.tap("Back up now");
  await table.command({ type: "damage", target: "Ana", amount: "77" });
  await ana.sees(/223/);
  gm.page.once("dialog", (question) => question.accept());
  await gm.tap(/^Restore buckler-/);
  await gm.sees("Restored.");
  await ana.seesNo(/223/);
  await gm.screenshot("history-backups", { fullPage: true });
  await gm.checkAccessibility();
});

test("a damaged table is recovered from its own page", async (t) => {
  const night = await startNight(t);
  const table = await night.table(FIGHT);
  for (const amount of ["1", "77"]) await table.command({ type: "damage", target: "Ana", amount });
  night.server.process.kill("SIGTERM");
  await once(night.server.process, "exit");
  const file = join(night.server.data, "buckler.sqlite");
  const scratched = readFileSync(file, "latin1").replaceAll('{"revision":2,"by"', '{"revision":2,"??"');
  writeFileSync(file, scratched, "latin1");
  await night.server.start();

  const gm = await table.gm();
  await gm.screenshot("history-damaged");
  await gm.click("Recover the table");
  await gm.sees("1 of its 2 commands are kept");
  await gm.click("Go to the table");
  await gm.sees(/299/);
});
