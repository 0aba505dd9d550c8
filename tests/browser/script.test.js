// What the page's script promises to every game. The markup here stands in for a game's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { startNight } from "./harness.js";

const json = (value) => `'${JSON.stringify(value)}'`;
const headers = { "Buckler-Answer": "given" };

/** A GM's page whose body is `render(draft)`, over a slow connection. Its commands are gathered in `sent`. */
async function stage(t, render) {
  const table = await (await startNight(t)).table({ heroes: [{ name: "Ana", ac: 15, hp: 900 }] });
  const gm = await table.gm();
  const scene = { gm, page: gm.page, sent: [], keys: [], answer: (route) => route.fulfill({ status: 204, headers }) };
  let renders = 0;
  await gm.page.route("**/body", async (route) => {
    await pause(60);
    scene.draft = route.request().postDataJSON();
    const body = `${render(scene.draft)}<p data-announce>render ${++renders}</p>`;
    await route.fulfill({ contentType: "text/html", headers, body }).catch(() => {});
  });
  await gm.page.route("**/commands", (route) => {
    scene.sent.push(route.request().postDataJSON());
    scene.keys.push(route.request().headers()["idempotency-key"]);
    return scene.answer(route);
  });
  /** Someone else changes the table. */
  scene.wake = async () => {
    const before = renders;
    await table.command({ type: "damage", target: "Ana", amount: "1" });
    await gm.page.waitForFunction((n) => Number(document.body.textContent.match(/render (\d+)/)?.[1]) > n, before);
  };
  await scene.wake();
  return scene;
}

const clickAtOnce = (page, ...ids) =>
  page.evaluate((ids) => {
    for (const id of ids) document.getElementById(id).click();
  }, ids);

const batch = ({ queue = [] }) => `
  <button id="ana" data-key="1" data-push=${json({ queue: `orc ${queue.length + 1}` })}>Ana</button>
  <button id="send" data-key="Enter" data-command=${json({ queue })} data-clear="queue">Send ${queue.length}</button>`;

test("quick taps and keys each see what the one before did", async (t) => {
  const { gm, page, sent } = await stage(t, batch);
  await clickAtOnce(page, "ana", "ana", "ana", "send");
  await gm.settled();
  for (const key of ["1", "1", "Enter"]) await page.keyboard.press(key);
  await gm.settled();
  assert.deepEqual(sent, [{ queue: ["orc 1", "orc 2", "orc 3"] }, { queue: ["orc 1", "orc 2"] }]);
});

test("Enter sends the batch, rather than pressing again the button that was clicked", async (t) => {
  const { gm, sent } = await stage(t, batch);
  await gm.tap("Ana");
  await gm.press("Enter");
  assert.deepEqual(sent, [{ queue: ["orc 1"] }]);
});

test("the draft survives a reload", async (t) => {
  const { gm, page } = await stage(t, batch);
  await gm.tap("Ana");
  await page.reload();
  await gm.sees("Send 1");
});

test("a double tap answers one prompt, and not the next as well", async (t) => {
  let prompt = 0;
  const face = () => `<button id="face" data-command=${json({ prompt: `p${prompt++}`, dice: [13] })}>13</button>`;
  const { gm, page, sent } = await stage(t, face);
  await clickAtOnce(page, "face", "face");
  await gm.settled();
  assert.equal(sent.length, 1);
});

test("set, toggle, pick, push and clear change the draft", async (t) => {
  const buttons = `
    <button id="set" data-set=${json({ "a.b": 1, gone: null })}></button>
    <button id="toggle" data-toggle=${json({ edge: "advantage" })}></button>
    <button id="x" data-pick=${json({ picked: "x" })}></button>
    <button id="y" data-pick=${json({ picked: "y" })}></button>
    <button id="push" data-push=${json({ list: [1, 2, 3] })}></button>
    <button id="clear" data-clear="list.1 nothing.here"></button>`;
  const scene = await stage(t, () => buttons);
  await clickAtOnce(scene.page, "set", "toggle", "toggle", "x", "y", "x", "push", "clear");
  await scene.gm.settled();
  assert.deepEqual(scene.draft, { a: { b: 1 }, picked: ["y"], list: [1, 3] });
});

const FORM = `
  <form data-command=${json({ type: "spell", cast: { level: 1 } })} data-set=${json({ done: true })}>
    <input aria-label="Bonus" name="cast.bonus" data-type="number">
    <input aria-label="Dice" name="dice" data-type="numbers">
    <input name="remove"> <input name="note" data-blank='""'>
    <input type="checkbox" name="half" checked> <input type="checkbox" name="crit">
    <input type="checkbox" name="targets[]" value="a" checked> <input type="checkbox" name="targets[]" value="b">
    <select name="attacks.0.cover"><option>half</option></select>
    <button data-command=${json({ choice: "go" })}>Go</button>
  </form>`;

test("a form's fields go into its command, and a refusal keeps them and the draft as they were", async (t) => {
  const scene = await stage(t, ({ done }) => (done ? "" : FORM));
  const { gm, page, sent, answer } = scene;
  await gm.fill("Bonus", "\u22122");
  await gm.fill("Dice", "13, 4 7");
  scene.answer = (route) => route.fulfill({ status: 422, headers, json: { error: { message: "no such face" } } });
  await gm.tap("Go");
  await scene.wake();
  await gm.sees("no such face", page.locator("form"));
  assert.deepEqual([await page.getByLabel("Dice").inputValue(), scene.draft], ["13, 4 7", {}]);
  const fields = { dice: [13, 4, 7], note: "", half: true, crit: false, targets: ["a"], attacks: [{ cover: "half" }] };
  assert.deepEqual(sent, [{ type: "spell", choice: "go", cast: { level: 1, bonus: -2 }, ...fields }]);

  scene.answer = answer;
  await gm.tap("Go");
  assert.equal(await page.locator("form").count(), 0);
});

test("a command whose answer is lost is sent again under the same key", async (t) => {
  const scene = await stage(t, batch);
  const { answer, keys } = scene;
  scene.answer = (route) => (keys.length === 1 ? route.abort() : answer(route));
  await scene.gm.tap("Send 0");
  await scene.gm.tap("Send 0");
  assert.deepEqual([keys.length, keys[1] === keys[0], keys[2] === keys[0]], [3, true, false]);
});

test("a live update keeps focus, half-typed text, choices, what is open, and the scroll", async (t) => {
  let news = "";
  const { gm, page, wake } = await stage(
    t,
    () => `${news}
      <div class="card"><details><summary>More</summary>inside</details></div>
      <div class="card" id="list" style="height:50px;overflow:auto">${news}<div style="height:900px"></div></div>
      <button data-open="ask">Ask</button>
      <div class="card"><dialog id="ask">${news}<form>
        <select aria-label="Save" name="save"><option>Str</option><option>Dex</option></select>
        <input aria-label="Amount" name="amount"> <input aria-label="Count" name="count" value="${news.length}">
      </form></dialog></div>`,
  );
  await gm.tap("More");
  await page.locator("#list").evaluate((list) => list.scrollTo(0, 300));
  await gm.tap("Ask");
  await page.getByLabel("Save").selectOption("Dex");
  await page.getByLabel("Amount").pressSequentially("2d");
  news = '<div class="card"></div>';
  await wake();
  await page.keyboard.type("6");

  const values = await Promise.all(["Save", "Amount", "Count"].map((label) => page.getByLabel(label).inputValue()));
  assert.deepEqual(values, ["Dex", "2d6", String(news.length)]);
  assert.equal(await page.locator("details[open], #ask:modal").count(), 2);
  assert.ok((await page.locator("#list").evaluate((list) => list.scrollTop)) >= 300);
  assert.match(await page.locator("#announcer").textContent(), /^render \d+$/);
});

test("a die typed for one prompt does not pass to the next", async (t) => {
  let prompt = "p1";
  const form = () => `<form data-command=${json({ prompt })}><input aria-label="Die" name="dice"></form>`;
  const { gm, page, wake } = await stage(t, form);
  await gm.fill("Die", 13);
  prompt = "p2";
  await wake();
  assert.equal(await page.getByLabel("Die").inputValue(), "");
});

test("a drafted dialog previews what is typed, and Escape clears its draft", async (t) => {
  const scene = await stage(t, ({ fix }) => {
    const form = `<form data-draft="fix" data-draft-base=${json({ revision: 3 })}>
      <input aria-label="Die" name="die" type="number" value="${fix?.die ?? ""}"></form>`;
    const dialog = `<dialog id="fix" data-shown data-clear="fix">${form}<p>would be ${fix?.die}</p></dialog>`;
    return `<button data-set=${json({ fix: { revision: 3 } })}>Fix</button>${fix ? dialog : ""}`;
  });
  await scene.gm.tap("Fix");
  await scene.page.keyboard.type("1234", { delay: 25 });
  await scene.gm.sees("would be 1234");
  assert.deepEqual(scene.draft, { fix: { revision: 3, die: 1234 } });
  await scene.gm.press("Escape");
  await scene.page.locator("#fix").waitFor({ state: "detached" });
  assert.deepEqual(scene.draft, {});
});

test("a hidden tab gives up its connection, and catches up when it is shown", async (t) => {
  let words = "before";
  const { gm, page } = await stage(t, () => words);
  const hide = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await Promise.all([page.waitForEvent("requestfailed", (request) => request.url().endsWith("/wake")), hide(true)]);
  words = "after";
  await hide(false);
  await gm.sees("after");
});
