// A game night for one test: a real server, and Chromium with a context for each person.
//
//   test("an orc attacks", async (t) => {
//     const night = await startNight(t);
//     const table = await night.table({ heroes: [{ name: "Ana", ac: 15, hp: 20 }], monsters: [{ from: "orc" }] });
//     const [gm, ana] = [await table.gm(), await table.player("Ana")];
//     await gm.tap(/Ana/);
//     await ana.sees("Defend");
//   });
//
// Build first, and then: node --test tests/browser/NAME.test.js. An error in anyone's console fails the test.
// With ROUGH=1, the same test is played on a bad network with clumsy fingers: see rough.js.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { LAPTOP, Person, PHONE } from "./person.js";
import { PROGRAMS } from "./programs.js";
import { INSECURE_HOST, Server } from "./server.js";

export { LAPTOP, PHONE };

let launched;
after(async () => (await launched)?.close());

function browser() {
  const onlyOurServer = `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  launched ??= chromium.launch({
    executablePath: PROGRAMS.chromium,
    args: [onlyOurServer, "--no-proxy-server", "--disable-gpu"],
  });
  return launched;
}

/** `args` go to `buckler serve`, such as `["--seed", "1"]`. */
export async function startNight(t, args) {
  const night = new Night(await new Server(args).start());
  t.after(() => night.end());
  return night;
}

class Night {
  people = [];

  constructor(server) {
    this.server = server;
    this.origin = `http://${INSECURE_HOST}:${server.port}`;
  }

  /** Someone who has been given no link. */
  async stranger(device = PHONE) {
    const person = await Person.arrive(await browser(), this.origin, device);
    this.people.push(person);
    return person;
  }

  /** The GM, who has followed their link to `path`. */
  async host(path = "/", device = LAPTOP) {
    const person = await this.stranger(device);
    await person.visit(`${path}${path.includes("?") ? "&" : "?"}key=${this.server.hostToken}`);
    return person;
  }

  /** A new table, made through the API. */
  async table(fight) {
    return new Table(this, (await this.server.api("/api/tables", fight)).id);
  }

  /** The table whose page this person is on, or on their way to. */
  async tableOf(person) {
    await person.page.waitForURL(/\/t\//);
    await person.settled();
    return new Table(this, new URL(person.page.url()).pathname.split("/")[2]);
  }

  async end() {
    await Promise.all(this.people.map((person) => person.context.close()));
    await this.server.remove();
    const errors = this.people.flatMap((person) => person.errors);
    assert.deepEqual(errors, [], `errors in the console:\n${errors.join("\n")}`);
  }
}

class Table {
  constructor(night, id) {
    this.night = night;
    this.id = id;
  }

  gm(device) {
    return this.night.host(`/t/${this.id}/gm`, device);
  }

  /** A phone that has scanned the invitation and tapped each of these names. */
  async player(...heroes) {
    const person = await this.night.stranger();
    for (const hero of heroes) {
      await person.visit((await this.links()).invitation);
      await person.click(hero);
      await person.page.waitForURL(/\/seat$/);
    }
    await person.settled();
    person.taps = 0;
    return person;
  }

  async screen(device = LAPTOP) {
    const person = await this.night.stranger(device);
    await person.visit((await this.links()).screen);
    return person;
  }

  links() {
    return this.night.server.api(`/api/tables/${this.id}/seats`);
  }

  /** The GM's view, from the API. */
  view() {
    return this.night.server.api(`/api/tables/${this.id}`);
  }

  async who(name) {
    return (await this.view()).combatants.find((combatant) => combatant.name === name);
  }

  /** Sends a command as the GM. Combatants' names stand for their ids. */
  async command(command) {
    const ids = new Map((await this.view()).combatants.map(({ name, id }) => [name, id]));
    const withIds = JSON.parse(JSON.stringify(command), (key, value) => (key !== "name" && ids.get(value)) || value);
    return this.night.server.api(`/api/tables/${this.id}/commands`, withIds);
  }
}
