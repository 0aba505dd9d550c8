// One person at the table, with a browser profile of their own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import axe from "axe-core";
import { DOUBLE_TAP_MS, ROUGH, roughenNetwork } from "./rough.js";
import { TARGET } from "./server.js";

export const LAPTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** The page takes two taps for one if they are this close, in time and in place. */
const BOUNCE_MS = 500;
const BOUNCE_PX = 24;

export class Person {
  /** Presses of the mouse or a finger so far, counted by the page itself. Set it to 0 to start a count. */
  taps = 0;
  errors = [];
  /** Where and when the last press came down. */
  lastPress = { x: 0, y: 0, at: 0 };

  static async arrive(browser, baseURL, device) {
    const person = new Person();
    person.context = await browser.newContext({ baseURL, ...device });
    person.context.setDefaultTimeout(20_000);
    await person.context.exposeFunction("countTap", (press) => {
      if (person.isDoubling) return;
      person.taps++;
      person.lastPress = press;
    });
    await person.context.addInitScript(() => {
      const count = ({ target, x, y, timeStamp }) => {
        window.lastPressed = target;
        window.countTap({ x, y, at: performance.timeOrigin + timeStamp });
      };
      addEventListener("pointerdown", count, true);
    });
    if (ROUGH) await person.context.addInitScript(roughenNetwork);
    person.page = await person.context.newPage();
    person.page.on("pageerror", (error) => person.errors.push(error.stack));
    person.page.on("console", (message) => {
      // The browser logs each refusal and each lost connection, which tests bring about on purpose.
      const expected = /status of 4\d\d|net::ERR_/.test(message.text()) && !message.location().url.includes("/assets/");
      if (message.type() === "error" && !expected) person.errors.push(`${message.text()} (${message.location().url})`);
    });
    return person;
  }

  async visit(path) {
    await this.page.goto(path);
    await this.settled();
  }

  /** Waits until every tap has been answered, and every change that the page has heard of is drawn. */
  async settled() {
    await this.page.locator("html[data-ready] #page:not([aria-busy], [data-stale])").waitFor({ state: "attached" });
  }

  /** The button or link with this name; a string must match the whole name. A locator passes through. */
  control(name, within = this.page) {
    if (name.click) return name;
    const role = (kind) => within.getByRole(kind, { name, exact: true });
    const summary = within.locator("summary").filter({ hasText: name, visible: true });
    return role("button").or(role("link")).or(summary).first();
  }

  async tap(name, within) {
    await this.click(name, within);
    await this.settled();
  }

  /** Taps as one who has looked first, and does not wait for the outcome. */
  async click(name, within) {
    const control = this.control(name, within);
    await this.settled();
    const remaining = () => this.lastPress.at + BOUNCE_MS + 20 - Date.now();
    if (remaining() > 0) {
      await control.scrollIntoViewIfNeeded();
      const { x, y, width, height } = (await control.boundingBox()) ?? { ...this.lastPress, width: 0, height: 0 };
      const isNear = (start, size, last) => last > start - BOUNCE_PX && last < start + size + BOUNCE_PX;
      const isSameSpot = isNear(x, width, this.lastPress.x) && isNear(y, height, this.lastPress.y);
      const isSameControl = await control.evaluate((it) => it.contains(window.lastPressed ?? null));
      if (isSameSpot || isSameControl) await pause(remaining());
    }
    await control.click();
    if (ROUGH) await this.tapAgain(DOUBLE_TAP_MS);
  }

  /** Repeats the last press `delay` ms after it. It bears that time, however late a busy machine delivers it. */
  async tapAgain(delay) {
    this.devTools ??= await this.context.newCDPSession(this.page);
    await this.devTools.send("Runtime.evaluate", { expression: "0" });
    const { x, y, at } = this.lastPress;
    await pause(Math.max(0, at + delay - Date.now()));
    this.isDoubling = true;
    for (const type of ["mousePressed", "mouseReleased"]) {
      const timestamp = (at + delay) / 1000;
      await this.devTools.send("Input.dispatchMouseEvent", { type, x, y, timestamp, button: "left", clickCount: 1 });
    }
    await this.devTools.send("Runtime.evaluate", { expression: "0" });
    this.isDoubling = false;
  }

  /** Types into the visible field with this label. */
  async fill(label, text, within = this.page) {
    await within.getByLabel(label).filter({ visible: true }).first().fill(String(text));
    await this.settled();
  }

  async press(key) {
    await this.settled();
    await this.page.keyboard.press(key);
    await this.settled();
  }

  /** Waits for this text to show. */
  async sees(text, within = this.page) {
    await within.getByText(text).and(this.page.locator(":not(#announcer)")).filter({ visible: true }).first().waitFor();
  }

  /** Waits until this text shows nowhere. */
  async seesNo(text) {
    const shown = this.page.getByText(text).and(this.page.locator(":not(#announcer)")).filter({ visible: true });
    await shown.first().waitFor({ state: "detached" });
  }

  /** Saves target/screenshots/NAME-light.png and NAME-dark.png. */
  async screenshot(name, options) {
    await this.inBothSchemes((scheme) =>
      this.page.screenshot({ path: join(TARGET, "screenshots", `${name}-${scheme}.png`), ...options }),
    );
  }

  /** Fails on what axe-core finds serious, in light or dark, and on a page that is wider than its screen. */
  async checkAccessibility() {
    await this.page.evaluate(axe.source);
    await this.inBothSchemes(async (scheme) => {
      const { violations } = await this.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const found = serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      assert.deepEqual(found, [], `${this.page.url()}, ${scheme}:\n${found.join("\n")}`);
    });
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= this.page.viewportSize().width, `${this.page.url()} is ${width} px wide, and scrolls sideways`);
  }

  async inBothSchemes(look) {
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await look(colorScheme);
    }
  }
}
