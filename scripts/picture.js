// Draws docs/table.png from the sample fight. Build first, and then: node scripts/picture.js

import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { startNight } from "../tests/browser/harness.js";

const PICTURE = fileURLToPath(new URL("../docs/table.png", import.meta.url));

test("the GM's screen beside a phone", async (t) => {
  const night = await startNight(t, ["--seed", "1"]);
  const gm = await night.host();
  await gm.tap(/Play the sample fight/);
  const table = await night.tableOf(gm);
  const [brannoch, tamsin] = [await table.player("Brannoch"), await table.player("Tamsin")];
  const target = (person, name) => person.tap(new RegExp(`^${name}`), person.page.getByLabel("Targets"));
  const answer = async (face) => {
    const [prompt] = (await table.view()).prompts;
    await table.command({ type: "answer", prompt: prompt.id, dice: [face] });
  };

  for (const [name, total] of Object.entries({ Tamsin: 18, "Orc 1": 14, Brannoch: 12, Isolde: 9, Ogre: 6 })) {
    await table.command({ type: "initiative", target: name, total });
  }
  await gm.tap("Start round 1");
  await tamsin.tap(/^Shortbow/);
  await target(tamsin, "Orc 2");
  for (const name of ["14", "9", "End turn"]) await tamsin.tap(name);
  await gm.sees("Orc 1 attacks");
  for (const name of ["Brannoch", "Tamsin", "Isolde", "Brannoch"]) await target(gm, name);
  await gm.tap("Send 4 attacks");
  for (const face of [5, 20, 11]) await answer(face);
  for (const name of ["Isolde", "Isolde"]) await target(gm, name);
  await brannoch.sees("Orc 4 attacks");

  const shots = [];
  for (const { page } of [gm, brannoch]) {
    await page.mouse.move(0, 0);
    await page.emulateMedia({ colorScheme: "dark", reducedMotion: "reduce" });
    shots.push(`<img src="data:image/png;base64,${(await page.screenshot()).toString("base64")}">`);
  }
  const { page } = await night.stranger({ viewport: { width: 1730, height: 884 } });
  await page.setContent(`<style>
    body { display: flex; gap: 20px; align-items: center; margin: 20px; background: #07080a }
    img { border-radius: 14px } img + img { border-radius: 30px }
  </style>${shots.join("")}`);
  await page.screenshot({ path: PICTURE });
});
