// The pages that every game shares: the first page, the invitation, joining, and the connection.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, startNight } from "./harness.js";

const hero = (name) => ({ name, ac: 15, hp: 30 });
const FIGHT = { title: "The ford", heroes: [hero("Ana"), hero("Bo"), hero("Cy")] };

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("the GM makes a table, renames it, exports it, deletes it and brings it back", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  assert.equal(await gm.page.evaluate(() => window.isSecureContext), false);
  assert.doesNotMatch(gm.page.url(), /key=/);

  await gm.fill("Name", "Tuesday <b>");
  await gm.page.getByLabel("Rule set").first().selectOption("ua");
  await gm.sees("kinder to the player");
  await gm.tap("Create the table");
  await night.tableOf(gm);
  await gm.sees("Tuesday <b>");

  await gm.tap("Table menu");
  await gm.tap("Rename the table…");
  await gm.fill("Name of the table", "Wednesday");
  await gm.press("Enter");
  await gm.sees("Wednesday");

  await gm.visit("/");
  await gm.tap("More for Wednesday");
  const [download] = await Promise.all([gm.page.waitForEvent("download"), gm.tap("Export")]);
  gm.page.once("dialog", (question) => question.accept());
  await gm.tap("More for Wednesday");
  await gm.tap("Delete…");
  await gm.sees("None yet");

  const exported = file(download.suggestedFilename(), readFileSync(await download.path()));
  await gm.page.getByLabel("Open a fight file").setInputFiles(exported);
  await night.tableOf(gm);
  await gm.sees("Wednesday");
});

test("a refused form says why and keeps what was typed", async (t) => {
  const gm = await (await startNight(t)).host();
  await gm.fill("Name", "Tuesday");
  await gm.page.getByLabel("Rule set").first().selectOption("own");
  await gm.fill("Off AC", "ten");
  await gm.tap("Create the table");
  await gm.sees("is no rule set", gm.page.locator("#new-table"));
  assert.equal(await gm.page.getByLabel("Name").inputValue(), "Tuesday");

  await gm.page.getByLabel("Open a fight file").setInputFiles(file("cave.toml", 'title = "Cave"\n[[heros]]\n'));
  await gm.sees(/cave.toml: line 2: .*heroes/);
});

test("players scan and tap their names, and the GM sees who is seated and frees a seat", async (t) => {
  const table = await (await startNight(t)).table(FIGHT);
  const gm = await table.gm();
  await gm.press("i");
  const late = await table.night.stranger();
  await late.visit(await gm.page.locator("#invitation").getAttribute("href"));

  const first = await table.player("Ana", "Bo");
  await late.page.getByRole("button", { name: "Bo taken", disabled: true }).waitFor();
  await gm.tap("Free Bo's seat");
  await late.tap("Bo");
  await late.page.waitForURL(/seat$/);

  await gm.tap("Free Ana's seat");
  await first.sees("Who are you?");
  await first.visit(`/t/${table.id}/gm`);
  await first.sees("You need a link");
});

test("a lost connection shows, mends itself, and a command sent meanwhile lands once", async (t) => {
  const night = await startNight(t);
  const table = await night.table(FIGHT);
  for (const amount of ["1", "2"]) await table.command({ type: "damage", target: "Ana", amount });
  const [gm, ana] = [await table.gm(), await table.player("Ana")];
  await ana.sees(/\b27\b/);

  await night.server.kill();
  await ana.sees("Connection lost");
  await gm.control(/^Undo/).click();
  await night.server.start();
  await ana.sees(/\b29\b/);
  await ana.seesNo("Connection lost");
  await gm.settled();
  assert.equal((await table.view()).revision, 3);
});

test("the shared pages pass axe on a laptop and on a phone", async (t) => {
  const night = await startNight(t);
  const table = await night.table(FIGHT);
  await table.player("Ana");
  for (const [size, device] of [["laptop"], ["phone", PHONE]]) {
    const gm = await night.host("/", device);
    const look = async (name) => {
      await gm.screenshot(`${name}-${size}`);
      await gm.checkAccessibility();
    };
    await look("first-page");
    await gm.visit(`/t/${table.id}/gm`);
    await gm.press("?");
    await gm.sees("Invite", gm.page.locator("#shortcuts"));
    await look("shortcuts");
    await gm.press("Escape");
    await gm.tap("Invite");
    await gm.tap("A phone can't connect?");
    await look("invitation");
    await gm.visit(`/t/${table.id}/join`);
    await look("join");
    await gm.visit("/nowhere");
    await look("trouble");
  }
});
