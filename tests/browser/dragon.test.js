// examples/dragon.toml, played to its end through the pages alone: two phones, and the GM for those who have none.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { startNight } from "./harness.js";

const FIGHT = fileURLToPath(new URL("../../examples/dragon.toml", import.meta.url));
const DRAGON = "Adult Red Dragon";
const FACES = [17, 14, 20, 9, 18, 16, 19, 15, 6, 18, 13];
const MOST_TURNS = 80;

const starting = (name) => new RegExp(`^${name}`);

test("a party of level 9 fights an adult dragon and its minions to the end", async (t) => {
  const night = await startNight(t, ["--seed", "9"]);
  const gm = await night.host();
  await gm.page.getByLabel("Open a fight file").setInputFiles(FIGHT);
  const table = await night.tableOf(gm);
  const [maelis, pair] = [await table.player("Maelis"), await table.player("Aldric", "Wren")];
  const phones = { Maelis: maelis, Aldric: pair, Wren: pair };
  const asked = new Set();
  let rolls = 0;

  const living = async (side) =>
    (await table.view()).combatants.filter((who) => who.side === side && who.state !== "dead");
  const target = (person, name) => person.tap(starting(name), person.page.getByLabel("Targets"));
  const pick = (person, name) => person.tap(starting(name), person.page.getByLabel("Actions"));

  /** Answers prompts until there are none: on a phone where there is one, and else at the GM's screen. */
  async function settle() {
    for (;;) {
      const { prompts, combatants } = await table.view();
      const prompt = prompts.find(({ answered, queued }) => !answered && !queued);
      if (!prompt) return;
      asked.add(prompt.kind);
      const phone = !prompt.gm_only && phones[combatants.find(({ id }) => id === prompt.for).name];
      const person = phone || gm;
      const card = person.page.locator(`[id="prompt-${prompt.id}"]`);
      // The party needs its luck: Maelis must act before the first breath, and the others must live through it.
      const lucky = prompt.kind === "save" || (phone === maelis && prompt.kind !== "defense");
      const face = () => String(lucky ? 20 : FACES[rolls++ % FACES.length]);
      const faces = Array.from({ length: prompt.d20?.count ?? 0 }, face);
      if (!prompt.d20 && prompt.choices.length > 0) await person.tap(starting(prompt.choices[0].label), card);
      else if (!prompt.d20) await person.tap(/^Roll for/, card);
      else if (phone) for (const shown of faces) await phone.tap(shown, card);
      else {
        await gm.fill("d20", faces.join(" "), card);
        await gm.press("Enter");
      }
    }
  }

  async function attack(person, weapon, times) {
    await pick(person, weapon);
    for (let blow = 0; blow < times; blow++) {
      const foes = (await living("monster")).filter(({ hidden }) => !hidden);
      if (foes.length === 0) return;
      await target(person, foes[0].name);
      await settle();
    }
  }

  async function blast(person, name) {
    await pick(person, name);
    const all = person.control(/^All \d/);
    await person.tap((await all.count()) > 0 ? all : person.page.getByLabel("Targets").getByRole("button").first());
    await person.tap(new RegExp(`^(Cast|Use) ${name}`));
    await settle();
  }

  const has = (who, resource) => who.resources.some(({ name, left }) => name === resource && left > 0);
  const sturdiest = async () => (await living("hero")).sort((a, b) => b.hp - a.hp)[0].name;

  const turns = {
    Aldric: () => attack(pair, "Longsword", 2),
    Wren: () => attack(pair, "Shortbow", 1),
    Maelis: (who) => (has(who, "Level 5 slots") ? blast(maelis, "Cone of Cold") : attack(maelis, "Ray of Frost", 1)),
    async Korra(who) {
      if (!who.conditions.includes("Rage")) for (const name of ["Buff", /^Rage/]) await gm.tap(name);
      await attack(gm, "Greataxe", 2);
    },
    async Odo() {
      const fallen = (await living("hero")).find(({ hp }) => hp === 0);
      if (!fallen) return attack(gm, "Sacred Flame", 1);
      await pick(gm, "Healing Word");
      await target(gm, fallen.name);
    },
    async monster(who, count) {
      if (who.name === DRAGON && has(who, "Fire Breath")) return blast(gm, "Fire Breath");
      for (let member = 0; member < count; member++) await target(gm, await sturdiest());
      await gm.tap(/^Send/);
    },
  };

  await gm.tap("Roll initiative");
  await settle();
  await gm.tap("Start round 1");
  for (let turn = 0; (await living("monster")).length > 0; turn++) {
    assert.ok(turn < MOST_TURNS, "the fight does not end");
    await settle();
    const view = await table.view();
    const acting = view.combatants.filter(({ id, state }) => view.turn.includes(id) && state === "up");
    const [who] = acting;
    if (who) {
      await gm.page.locator(".who.now", { hasText: who.group ?? who.name }).waitFor();
      await phones[who.name]?.page.getByRole("heading", { name: who.name, level: 1 }).waitFor();
      await (turns[who.name] ?? turns.monster)(who, acting.length);
      await settle();
    }
    if (who?.name === "Aldric" && has(await table.who(DRAGON), "Legendary actions") && view.round === 1) {
      await gm.tap("Tail Attack");
      await target(gm, "Maelis");
      await gm.tap("Send 1 attack");
      await settle();
    }
    const phone = phones[who?.name];
    await (phone ? phone.tap("End turn") : gm.tap("Next turn"));
  }

  await gm.sees("The fight is won");
  for (const kind of ["defense", "save", "saving_attack", "attack", "damage", "reaction", "legendary_resistance"]) {
    assert.ok(asked.has(kind), `no ${kind} prompt came up`);
  }
  await gm.tap("Recap");
  const dealt = await gm.page.locator("dialog tbody td:nth-child(2)").allTextContents();
  assert.ok(dealt.reduce((sum, figure) => sum + Number(figure), 0) >= 256);
  t.diagnostic(`${(await table.view()).round} rounds; the GM tapped ${gm.taps} times`);
});
