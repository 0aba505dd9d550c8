// A table in each browser but Chromium: WebKit, as on an iPhone, Firefox, and the old Chromium of a TV.

// biome-ignore-all lint/performance/useDomNodeTextContent: only the words that show count

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { firefox, television, until, webkit } from "./engines.js";
import { hero, hp, orcs, orcsAttack, WIZARD } from "./fifth.js";
import { LAPTOP, PHONE, startNight } from "./harness.js";
import { TARGET } from "./server.js";
import { figures, GETHIN, WREN } from "./stonetop.js";

/** Elsewhere, nothing packages these. */
const LINUX_ONLY = { skip: process.platform !== "linux" && "its driver is packaged only for Linux" };
/** The page takes two taps for one if they are closer than this, in time and in place. */
const BOUNCE_MS = 520;

/** Runs in the page: the middle of the last control whose words start so, once nothing is pending or over it. */
function findControl(start) {
  if (!document.querySelector("html[data-ready] #page:not([aria-busy]):not([data-stale])")) return null;
  const words = (control) => (control.getAttribute("aria-label") ?? control.innerText).trim();
  const isNamed = (control) => new RegExp(`^${start}\\b`).test(words(control)) && control.getClientRects().length > 0;
  for (const control of [...document.querySelectorAll("button:enabled")].filter(isNamed).reverse()) {
    control.scrollIntoView({ block: "nearest" });
    const { left, top, width, height } = control.getBoundingClientRect();
    const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)];
    if (control.contains(document.elementFromPoint(x, y))) return { x, y };
  }
  return null;
}

/** A night, and one person at it in that browser. */
async function arrive(t, engine, { viewport }) {
  let browser;
  t.after(() => browser?.close());
  const night = await startNight(t);
  browser = await engine(viewport, `127.0.0.1:${night.server.port}`);
  let last = { x: 0, y: 0, at: 0 };
  const person = {
    run: browser.run,
    visit: (path) => browser.visit(night.origin + path),
    sees: (text) =>
      until(text, async () => {
        const shown = await browser.run(() => document.body.innerText);
        assert.ok(shown.includes(text), shown);
        return true;
      }),
    async tap(...names) {
      for (const name of names) {
        const find = () => until(`the button ${name}`, () => browser.run(findControl, name));
        const { x, y } = await find();
        if (Math.hypot(x - last.x, y - last.y) < 24) await pause(last.at + BOUNCE_MS - Date.now());
        const spot = await find();
        await browser.press(spot.x, spot.y);
        last = { ...spot, at: Date.now() };
      }
    },
    async sitAs(table, name) {
      await person.visit((await table.links()).invitation);
      await pause(last.at + BOUNCE_MS - Date.now());
      await person.tap(name);
      await until("the seat", () => browser.run(() => location.pathname.endsWith("/seat")));
    },
    /** Saves a screenshot, and fails on a page that is wider than its screen, or is called too old. */
    async look(name) {
      mkdirSync(join(TARGET, "screenshots"), { recursive: true });
      writeFileSync(join(TARGET, "screenshots", `${engine.name}-${name}.png`), await browser.screenshot());
      const faults = () => [
        document.documentElement.scrollWidth > innerWidth,
        /too old/.test(document.body.innerText),
        isSecureContext,
      ];
      assert.deepEqual(await browser.run(faults), [false, false, false]);
    },
  };
  return [night, person];
}

const FIGHT = {
  settings: { monster_damage: "average" },
  heroes: [hero("Ana", { ...WIZARD, level: 1, ac: 17 })],
  monsters: orcs(2),
};

for (const [engine, options] of [
  [webkit, LINUX_ONLY],
  [firefox, {}],
  [television, LINUX_ONLY],
]) {
  test(`${engine.name}: a defense, a saving attack and a Defend`, options, async (t) => {
    const [night, player] = await arrive(t, engine, PHONE);
    const table = await night.table(FIGHT);
    await player.sitAs(table, "Ana");
    await orcsAttack(table, ["Ana", "Ana"]);
    await player.sees("You need 10 or more");
    await player.look("defense");
    await player.tap("13");
    await player.sees("30 vs DC 27");
    await player.tap("5");
    await player.sees("22 vs DC 27");
    assert.equal(await hp(table, "Ana"), 21);

    await player.tap("Acid Splash", "Orc 1", "Orc 2");
    await player.look("saving-attack");
    await player.tap("Cast Acid Splash on 2", "10", "2", "4");
    await until("the damage", async () => (await hp(table, "Orc 1")) === 11);
    assert.equal(await hp(table, "Orc 2"), 15);

    const monsters = [{ name: "Crag cat", hp: 12, damage: "pounce d8" }];
    const scene = await night.table({ game: "stonetop", heroes: [GETHIN], allies: [WREN], monsters });
    await player.sitAs(scene, "Gethin");
    await player.tap("Defend", "Wren");
    await player.look("defend");
    await player.tap("5", "4");
    await player.sees("Defending Wren");
    assert.equal((await figures(scene, "Gethin")).readiness, 3);
  });
}

test("a TV's shared screen follows the fight, fits, and says when the table is out of reach", LINUX_ONLY, async (t) => {
  const [night, tv] = await arrive(t, television, LAPTOP);
  const heroes = ["Ana", "Bo", "Cy", "Di"].map((name) => hero(name));
  const table = await night.table({ heroes, monsters: orcs(6) });
  await tv.visit((await table.links()).screen);
  const newer = () =>
    [
      [].at,
      Object.hasOwn,
      document.body.replaceChildren,
      CSS.supports("selector(:focus-visible)"),
      CSS.supports("selector(:is(a))"),
    ].map(Boolean);
  assert.deepEqual(await tv.run(newer), [false, false, false, false, false]);

  await orcsAttack(table, ["Ana", "Bo"]);
  await tv.sees("Orc 2 attacks Bo");
  await tv.look("screen");
  assert.equal(await tv.run(() => document.documentElement.scrollHeight - innerHeight), 0);

  const scene = await night.table({ game: "stonetop", heroes: [GETHIN], allies: [WREN] });
  await tv.visit((await scene.links()).screen);
  await scene.command({ type: "add", monsters: [{ name: "Crag cat", hp: 12, damage: "pounce d8" }] });
  await tv.sees("Crag cat");
  await tv.look("stonetop-screen");
  await night.server.kill();
  await until("the banner", () =>
    tv.run(() => document.getElementById("connection").textContent.includes("Connection lost")),
  );
});
