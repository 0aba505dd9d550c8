// Times the fight builder in Chromium, and a table's commands while the simulator runs beside them:
// cargo build --release && BUCKLER=target/release/buckler node scripts/time-builder.js

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startNight } from "../tests/browser/harness.js";
import { ROOT } from "../tests/browser/server.js";

const REFERENCE = join(ROOT, "crates/buckler/samples/four-against-six-orcs.toml");
const LEVEL_9 = join(ROOT, "crates/buckler/samples/parties/level-9.toml");
const EDITS = 6;

/** @type {(times: number[], share: number) => number} */
const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];

/**
 * Runs in the page: clicks, and gives the milliseconds until the first answer to the new question is drawn.
 * @param {HTMLElement} button
 * @returns {Promise<number>}
 */
function timeEdit(button) {
  const began = performance.now();
  button.click();
  return new Promise((done) => {
    const look = () => {
      const isDrawn = /^(?!100,000)[\d,]+ fights/.test(document.querySelector(".progress")?.textContent ?? "");
      if (isDrawn) done(performance.now() - began);
      else requestAnimationFrame(look);
    };
    look();
  });
}

test("the builder's speed", async (t) => {
  const night = await startNight(t);
  const gm = await night.host("/simulate");
  const refined = () => gm.page.getByText("100,000 fights").waitFor({ timeout: 60_000 });
  const fights = {
    "young red dragon": `${readFileSync(LEVEL_9)}\n[[monsters]]\nfrom = "young red dragon"`,
    orc: `${readFileSync(REFERENCE)}`,
  };
  for (const [monster, text] of Object.entries(fights)) {
    const file = { name: "fight.toml", mimeType: "text/plain", buffer: Buffer.from(text) };
    await gm.page.locator("#open-fight").setInputFiles(file);
    await gm.page.getByRole("rowheader", { name: new RegExp(`^${monster}`, "i") }).waitFor();
    const edits = [];
    for (let edit = 0; edit < EDITS; edit++) {
      await refined();
      const button = new RegExp(edit % 2 ? `^One ${monster} fewer` : `^One more ${monster}`, "i");
      edits.push(await gm.control(button).evaluate(timeEdit));
    }
    const [median, worst] = [0.5, 1].map((share) => quantile(edits, share).toFixed(0));
    console.log(`${monster}: from an edit to the first answer, median ${median} ms, worst ${worst} ms`);
  }

  const table = await night.table({ heroes: [{ name: "Ana", ac: 15, hp: 1_000_000 }] });
  const damage = { type: "damage", target: (await table.who("Ana")).id, amount: 1 };
  /** @param {Promise<unknown>} end */
  const commandsUntil = async (end) => {
    let hasEnded = false;
    end.then(() => {
      hasEnded = true;
    });
    const times = [];
    while (!hasEnded) {
      const began = performance.now();
      await night.server.api(`/api/tables/${table.id}/commands`, damage);
      times.push(performance.now() - began);
    }
    return `median ${quantile(times, 0.5).toFixed(1)} ms, 99th percentile ${quantile(times, 0.99).toFixed(1)} ms of ${times.length}`;
  };
  await refined();
  console.log(`Commands with no run: ${await commandsUntil(gm.page.waitForTimeout(2000))}`);
  await gm.tap("Level 9");
  await gm.page.getByLabel("Compare with").selectOption("ua");
  await gm.page.locator("#stop").waitFor();
  console.log(`Commands during a run: ${await commandsUntil(refined())}`);
});
