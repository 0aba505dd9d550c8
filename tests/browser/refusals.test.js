// Every form is given bad values, and must refuse them in a GM's words.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, hero, open, orcs, orcsAttack, SWORD, WIZARD } from "./fifth.js";
import { startNight } from "./harness.js";
import { scene } from "./stonetop.js";

/** A key, a type's name or a file's syntax. */
const PROGRAMMERS_WORDS =
  /[`{}]|\w_\w|\b[iu](8|16|32|64|size)\b|\b(invalid (type|value)|null|struct|enum|sequence|variant|unknown (key|field)|missing field)\b|expected a (string|map|boolean)/;
const BAD_VALUES = {
  number: ["-99999", "99999999999", "999"],
  text: ["abc", "1d6+", "2d6[fier]", "-3", "300", "1.5", " "],
};

/** Runs in the page. Sends each form of the open dialog, or else of the page, with each bad value in each field. */
async function provokeRefusals(badValues) {
  const { readForm } = await import("/assets/fields.js");
  const { commands } = document.getElementById("page").dataset;
  const post = (command) => fetch(commands, { method: "POST", body: JSON.stringify(command) });
  const refusals = new Set();
  async function send(form, button) {
    const base = Object.assign({}, ...[form, button].map((it) => JSON.parse(it.dataset.command ?? "{}")));
    try {
      const reply = await post(await readForm(form, base, button.dataset.without?.split(" ")));
      if (reply.ok) await post({ type: "undo" });
      else refusals.add((await reply.json()).error.message);
    } catch (error) {
      refusals.add(error.message);
    }
  }
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  for (const form of scope.querySelectorAll("form[data-command]")) {
    const button = [...form.querySelectorAll("button")].find((it) => it.type === "submit" && !it.disabled) ?? form;
    const fields = [...form.querySelectorAll("input[name]")].filter(({ type }) => type in badValues);
    for (const field of fields) if (field.required && !field.value) field.value = "3";
    form.querySelector("[type=radio]")?.click();
    await send(form, button);
    for (const field of fields) {
      const good = field.value;
      for (field.value of badValues[field.type]) await send(form, button);
      field.value = good;
    }
  }
  return [...refusals];
}

function assertPlain(t, refusals) {
  t.diagnostic(`${refusals.size} refusals`);
  assert.deepEqual(
    [...refusals].filter((refusal) => PROGRAMMERS_WORDS.test(refusal)),
    [],
  );
}

/** Opens each panel of a table's page by its taps, and provokes its forms. */
async function checkPanels(t, person, panels) {
  // The forms are to stay as they are while the table changes under them.
  await person.page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (url, options) => (url.endsWith("/wake") ? new Promise(() => {}) : fetch(url, options));
  });
  await person.visit(person.page.url());
  const refusals = new Set();
  for (const taps of panels) {
    for (const name of taps) await person.tap(name, (await dialog(person).count()) ? dialog(person) : undefined);
    assert.doesNotMatch(await person.page.locator("#page").textContent(), PROGRAMMERS_WORDS);
    const provoked = await person.page.evaluate(provokeRefusals, BAD_VALUES);
    assert.ok(provoked.length > 0, `nothing was refused under ${taps.join(" › ")}`);
    for (const refusal of provoked) refusals.add(refusal);
    await person.press("Escape");
  }
  assertPlain(t, refusals);
}

test("a 5e table's forms", async (t) => {
  const [table, gm] = await open(t, { heroes: [hero("Ana", { ...WIZARD, ...SWORD })], monsters: orcs(2) });
  await orcsAttack(table, ["Ana"]);
  await table.command({ type: "attack", attacks: [{ attacker: "Ana", target: "Orc 1", dice: [15] }] });
  await checkPanels(t, gm, [
    [/Ana/],
    ...["Monster", "Improvise", "Hero"].map((tab) => ["Add…", tab]),
    ...["Against a passive", "Contest", "Any roll"].map((tab) => ["Ask for a roll", tab]),
    ...["In this fight", "Sheet", "Attacks and spells"].map((tab) => ["Edit…", tab]),
    ...["An attack roll", "An effect with a save"].map((tab) => ["Other…", tab]),
    ...["Damage or heal", "Condition", "Buff", /^Active Defense/, /^Ana defend/, /^Ana damage/].map((name) => [name]),
  ]);
});

test("a Stonetop table's forms", async (t) => {
  const { table, gm, phone } = await scene(t, { foe: { name: "Boar", damage: "d8" } });
  await checkPanels(t, phone, [["Sheet"], ["Add a move…"], ["Add a follower…"]]);
  await table.command({ type: "attack", attacks: [{ attacker: "Boar", target: "Gethin" }] });
  await checkPanels(t, gm, [["Add…", "A hero"], [/^Gethin \d/, "HP, conditions and the sheet"], ["Edit the figures…"]]);
});

test("the forms outside a table, which answer as they are typed in", async (t) => {
  const gm = await (await startNight(t)).host();
  const block =
    "Imp\nTiny fiend\nArmor Class 13\nHit Points 10\nActions\nSting. Melee Weapon Attack: +5 to hit. Hit: 5 (1d4 + 3) piercing damage.";
  const pages = {
    "/": () => gm.page.getByLabel("Rule set").selectOption({ label: "Our own numbers" }),
    "/odds": () => {},
    "/odds?q=saving-attack": () => {},
    "/odds?q=stonetop": () => {},
    "/odds?q=dice": () => {},
    "/simulate": () => gm.tap(/^Fighter/),
    "/bestiary/import": () => gm.page.getByRole("textbox").first().fill(block),
  };
  const refusals = new Set();
  for (const [path, prepare] of Object.entries(pages)) {
    await gm.visit(path);
    await prepare();
    await gm.settled();
    const before = refusals.size;
    const fields = gm.page.locator("main input:is([type=text], [type=number], :not([type]))").filter({ visible: true });
    for (let place = 0; place < (await fields.count()); place++) {
      const [good, isNumber] = await fields.nth(place).evaluate(({ value, type }) => [value, type === "number"]);
      for (const value of [isNumber ? "99999999999" : "2d6[fier]+", good]) {
        await fields.nth(place).fill(value);
        await gm.settled();
        if (path === "/" && place > 0 && value !== good) await gm.press("Enter");
        for (const said of await gm.page.locator(".refusal, .note, [role=alert]").allTextContents())
          refusals.add(`${path}: ${said}`);
      }
    }
    assert.ok(refusals.size > before, `nothing was refused on ${path}`);
  }
  assertPlain(t, refusals);
});
