// The first page in place of a terminal, the manual, and what small and old browsers are given.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hero, open, orcs, orcsAttack, WIZARD } from "./fifth.js";
import { PHONE, startNight } from "./harness.js";
import { BUCKLER, ROOT } from "./server.js";
import { GETHIN } from "./stonetop.js";

const FIXTURES = join(ROOT, "crates/statblock/tests/fixtures");

test("a stat block and a sheet that are dropped on the program are shown in the running Buckler", async (t) => {
  const night = await startNight(t);
  const files = ["marsh-queen.md", "beyond.json"].map((name) => join(FIXTURES, name));
  const said = execFileSync(BUCKLER, [...files, "--no-open", "--data", night.server.data], { encoding: "utf8" });
  const gm = await night.stranger();
  await gm.visit(said.trim().split(night.server.url).pop());
  await gm.sees("1 monster read");
  await gm.tap(/hero$/);
  await gm.sees("Hit Points");
  await gm.tap("Add to the table");
  assert.equal((await night.server.api("/api/tables")).tables.length, 1);
});

test("the first page opens what is dropped on it, saves a backup, and quits", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  const drop = (name, text) =>
    gm.page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, text],
    );
  await drop("notes.txt", "Buy milk");
  await gm.sees("Could not open notes.txt: this is not a fight file");
  await drop("hound.txt", "Marsh hound\nGroup, stealthy\nHP 6; Armor 1\nDamage bite d6+1 (close)");
  await gm.sees("Marsh hound");
  await gm.tap("Keep in the library");
  await gm.sees("Marsh hound is in your library");

  await gm.visit("/");
  await gm.tap("Backups");
  await gm.tap("Back up now");
  const [download] = await Promise.all([gm.page.waitForEvent("download"), gm.tap(/^Save a copy/)]);
  assert.match(readFileSync(await download.path(), "latin1"), /^SQLite format 3.*Marsh hound/s);
  await gm.screenshot("first-page");

  const ended = once(night.server.process, "exit");
  gm.page.once("dialog", (question) => question.accept());
  await gm.tap("Quit Buckler…");
  await gm.sees("Buckler has stopped.");
  assert.deepEqual(await ended, [0, null]);
});

test("the manual is a tap away, and reads on a laptop and a phone", async (t) => {
  const night = await startNight(t);
  const gm = await night.host();
  await gm.tap("Manual");
  await gm.tap("Hosting");
  await gm.sees("The data folder");
  await gm.screenshot("manual");

  const player = await night.stranger({ ...PHONE, viewport: { width: 320, height: 640 } });
  await player.visit("/manual");
  await player.tap("credits");
  await player.page.locator("#credits:target").waitFor();
  await player.visit("/manual/hosting");
  await player.checkAccessibility();
  await player.screenshot("manual-phone");
});

test("a phone's first load, from the invitation to its seat, is under 100 kB", async (t) => {
  const night = await startNight(t);
  for (const fight of [
    { heroes: [hero("Gethin", WIZARD)], monsters: orcs(6) },
    { game: "stonetop", heroes: [GETHIN] },
  ]) {
    const [table, phone] = [await night.table(fight), await night.stranger()];
    const tools = await phone.context.newCDPSession(phone.page);
    let bytes = 0;
    tools.on("Network.loadingFinished", ({ encodedDataLength }) => {
      bytes += encodedDataLength;
    });
    await tools.send("Network.enable");
    await phone.visit((await table.links()).invitation);
    await phone.click("Gethin");
    await night.tableOf(phone);
    await phone.page.waitForURL(/\/seat$/);
    await phone.settled();
    t.diagnostic(`${fight.game ?? "5e"}: ${bytes} bytes`);
    assert.ok(bytes > 10_000 && bytes < 100_000, `${bytes} bytes`);
  }
});

test("a browser that is too old is told so", async (t) => {
  const night = await startNight(t);
  for (const lack of ["delete String.prototype.replaceAll", "delete window.HTMLDialogElement"]) {
    const person = await night.stranger();
    await person.context.addInitScript(lack);
    await person.page.goto("/manual");
    await person.sees("This browser is too old for Buckler");
  }
});

test("Firefox for Android is offered a field's suggestions as buttons", async (t) => {
  const userAgent = "Mozilla/5.0 (Android 14; Mobile; rv:130.0) Gecko/130.0 Firefox/130.0";
  const gm = await (await startNight(t)).host("/odds", { ...PHONE, userAgent });
  const field = gm.page.getByPlaceholder("by name").first();
  await field.pressSequentially("owlb", { delay: 100 });
  await gm.screenshot("suggestions");
  await gm.tap("Owlbear");
  assert.equal(await field.inputValue(), "Owlbear");
});

test("a field for two d20s has a keyboard with a space", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana"), hero("Bo")], monsters: orcs(2) });
  await orcsAttack(table, ["Ana"], { advantage: true });
  await orcsAttack(table, ["Bo"]);
  const keyboard = (label) => gm.page.getByLabel(label, { exact: true }).getAttribute("inputmode");
  assert.deepEqual([await keyboard("Ana's 2 d20s"), await keyboard("Bo's d20")], [null, "decimal"]);
});
