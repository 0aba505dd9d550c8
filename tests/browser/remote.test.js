// Players who are not in the room: Invite › Remote, and play through proxies.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { dialog, hero, hp, orcs, orcsAttack, tapAll, target } from "./fifth.js";
import { LAPTOP, PHONE, startNight } from "./harness.js";
import { Cloudflared, freePort, startNginx, Tunnel } from "./proxies.js";
import { INSECURE_HOST, ROOT } from "./server.js";

const FIGHT = { settings: { monster_damage: "average" }, heroes: [hero("Ana"), hero("Bo")], monsters: orcs(2) };
const AXE = 9;

/** Someone who opens `link`. The browser logs a proxy's errors, which these tests bring about. */
async function arrive(night, link, device = PHONE) {
  const person = await night.stranger({ ...device, ignoreHTTPSErrors: true });
  person.page.on("console", () => {
    person.errors = person.errors.filter((error) => !/status of 5\d\d/.test(error));
  });
  await person.visit(link);
  return person;
}

async function seat(table, origin, name) {
  const player = await arrive(table.night, origin + (await table.links()).invitation);
  await player.click(name);
  await player.page.waitForURL(/\/seat$/);
  await player.settled();
  return player;
}

const hostAt = (night, origin, path) => arrive(night, `${origin}${path}?key=${night.server.hostToken}`, LAPTOP);

/** An orc hits Ana. Her prompt must come well before the server would have let her page's request go with no news. */
async function defend(t, table, ana) {
  const [before, began] = [await hp(table, "Ana"), Date.now()];
  await orcsAttack(table, ["Ana"]);
  await ana.page.getByLabel("Your roll").waitFor({ timeout: 4000 });
  t.diagnostic(`the prompt took ${Date.now() - began} ms`);
  await ana.tap("2");
  assert.equal(await hp(table, "Ana"), before - AXE);
}

/** Ana's answer is sent while Buckler is down, so that the proxy answers for it. */
async function defendThroughARestart(table, ana) {
  await orcsAttack(table, ["Ana"]);
  await ana.page.getByLabel("Your roll").waitFor();
  const { revision } = await table.view();
  await ana.settled();
  await table.night.server.kill();
  await ana.sees("Connection lost");
  await ana.control("3").click();
  await ana.sees("Sending 3");
  await table.night.server.start();
  await ana.settled();
  await ana.seesNo("Connection lost");
  assert.equal((await table.view()).revision, revision + 1);
}

async function look(gm, state) {
  await gm.checkAccessibility();
  await gm.screenshot(`remote-${state}`);
  await gm.page.setViewportSize(PHONE.viewport);
  await gm.screenshot(`remote-${state}-phone`);
  await gm.page.setViewportSize(LAPTOP.viewport);
}

test("the GM installs cloudflared, opens a tunnel, hears of its troubles, and closes it", async (t) => {
  const cloudflared = new Cloudflared(t);
  const night = await startNight(t);
  const [table, tunnel] = [await night.table(FIGHT), await Tunnel.to(t, night.server)];
  const gm = await table.gm();
  await tapAll(gm, "Invite", "Remote");
  await gm.sees("Anyone with the address reaches this Buckler");
  await look(gm, "off");
  await gm.tap("Start a tunnel");
  await gm.sees("not on this computer");
  await look(gm, "missing");

  await cloudflared.install();
  await cloudflared.startedBy(() => gm.tap("Try again"));
  assert.equal(cloudflared.args, `tunnel --config /dev/null --no-autoupdate --url ${night.server.url}`);
  cloudflared.log('ERR Failed to dial a quic connection error="timeout" connIndex=0');
  await gm.sees("Failed to dial");
  await look(gm, "opening");
  cloudflared.connect(tunnel.origin);
  const invitation = tunnel.origin + (await table.links()).invitation;
  await gm.sees(invitation);
  await look(gm, "open");
  await gm.page.evaluate(() => addEventListener("copy", () => Object.assign(window, { copied: `${getSelection()}` })));
  await gm.tap("Copy the invitation");
  assert.equal(await gm.page.evaluate(() => window.copied.trim()), invitation);
  await defend(t, table, await seat(table, tunnel.origin, "Ana"));
  const stranger = await arrive(night, `${tunnel.origin}/t/${table.id}/gm`);
  await stranger.sees("You need a link");

  cloudflared.log("INF Retrying connection in up to 2s connIndex=0");
  await gm.sees("under the same address");
  await look(gm, "interrupted");
  await gm.press("Escape");
  await gm.sees("Remote players are cut off");
  cloudflared.connect(tunnel.origin);
  await gm.seesNo("Remote players are cut off");
  cloudflared.exit("failed to serve: <b>out of luck</b>");
  await gm.sees("The tunnel has stopped");
  await look(gm, "alarm");
  await gm.tap("Show");
  await gm.sees("<b>out of luck</b>", dialog(gm));
  await gm.seesNo(tunnel.origin);
  await look(gm, "failed");

  await cloudflared.startedBy(() => gm.tap("Start a new tunnel"));
  await Promise.all([cloudflared.ended, gm.tap("Cancel")]);
  await cloudflared.startedBy(() => gm.tap("Start a tunnel"));
  night.server.process.kill("SIGINT");
  await Promise.all([cloudflared.ended, once(night.server.process, "exit")]);
});

test("a tunnel that buffers and fails loses no command or draft, and doubles none", async (t) => {
  const night = await startNight(t);
  const [table, tunnel] = [await night.table(FIGHT), await Tunnel.to(t, night.server)];
  const [gm, ana] = [await hostAt(night, tunnel.origin, `/t/${table.id}/gm`), await seat(table, tunnel.origin, "Ana")];
  await defend(t, table, ana);

  // The tunnel is down while the GM has an attack queued.
  await target(gm, "Bo");
  await gm.sees("Send 1 attack");
  tunnel.fault = ({ headers }) => ({ status: headers.referer?.endsWith("/gm") ? 530 : 404 });
  await table.command({ type: "damage", target: "Ana", amount: "1" });
  for (const person of [gm, ana]) await person.sees("Connection lost");
  while (tunnel.failed.filter((path) => path.endsWith("/body")).length < 4) await pause(50);
  for (const person of [gm, ana]) await person.seesNo(/Tunnel error|Buckler answered/);

  // It comes back, and loses the answers to a command that has landed.
  const { revision } = await table.view();
  const faults = [{ status: 404 }, { status: 520, hasLanded: true }, { status: 200 }, { status: 502, hasLanded: true }];
  tunnel.failNext("/commands", faults);
  await gm.tap("Send 1 attack");
  const after = await table.view();
  assert.deepEqual([faults, after.revision, after.prompts.length], [[], revision + 1, 1]);
  await ana.sees(/\b20\b/);
  await ana.seesNo("Connection lost");

  tunnel.failNext("/commands", [{ status: 520, hasLanded: true }]);
  await defend(t, table, ana);

  tunnel.headers = { host: "unheard-of.test" };
  await gm.page.reload();
  await gm.sees(/does not answer to the name "unheard-of.test".*Invite › Remote/);
  await gm.screenshot("refused-host");
});

test("the builder's answers come through that tunnel as they are worked out", async (t) => {
  const night = await startNight(t);
  const tunnel = await Tunnel.to(t, night.server);
  const faults = [{ status: 530 }, { status: 520, hasLanded: true }];
  tunnel.failNext("/after/0", faults);
  const gm = await hostAt(night, tunnel.origin, "/simulate");
  await gm.sees("Party wins");
  assert.deepEqual(faults, []);
  const asked = await gm.page.waitForRequest(/\/after\//);
  await gm.tap("Stop refining");
  const again = () => fetch(night.server.url + new URL(asked.url()).pathname, { method: "POST" });
  for (let tries = 0; (await again()).status !== 404; tries++) {
    assert.ok(tries < 100, "the run goes on");
    await pause(50);
  }

  await gm.visit(`${tunnel.origin}/odds?q=dice`);
  tunnel.fault = () => ({ status: 200 });
  await gm.page.locator("#question input:not([type=hidden])").first().fill("3d4");
  await gm.sees("Connection lost");
  await gm.seesNo("Tunnel error");
});

test("behind nginx's default proxy_pass a page says why it is refused, and plays once the GM allows it", async (t) => {
  const [night, port] = [await startNight(t), await freePort()];
  await startNginx(t, port, `server { listen 127.0.0.1:${port}; location / { proxy_pass ${night.server.url}; } }`);
  const [table, origin] = [await night.table(FIGHT), `http://${INSECURE_HOST}:${port}`];
  const ana = await arrive(night, origin + (await table.links()).invitation);
  await ana.sees(new RegExp(`${origin} for another site's page.*Invite › Remote`));
  await ana.screenshot("refused-origin");
  await ana.click("Ana");

  const gm = await table.gm();
  await tapAll(gm, "Invite", "Remote");
  await gm.fill("another tunnel", `${origin}/table`);
  await gm.tap("Use this address");
  await gm.sees("with no path");
  await gm.fill("another tunnel", origin);
  await gm.tap("Use this address");
  await gm.sees(origin + (await table.links()).invitation);
  await look(gm, "typed");
  await ana.page.waitForURL(/\/seat$/);
  await defend(t, table, ana);

  const remoteGm = await hostAt(night, origin, "/");
  const file = { name: "big.toml", mimeType: "text/plain", buffer: Buffer.alloc(1_100_000, "#") };
  await remoteGm.page.getByLabel("Open a fight file").setInputFiles(file);
  await remoteGm.sees("more than the proxy");

  await gm.tap("Stop using it");
  await ana.page.reload();
  await ana.sees("another site's page");
});

test("the manual's nginx serves a table over https, through a restart", async (t) => {
  const port = await freePort();
  const origin = `https://${INSECURE_HOST}:${port}`;
  const night = await startNight(t, ["--public-url", origin]);
  const block = readFileSync(join(ROOT, "docs/hosting.md"), "utf8")
    .match(/```nginx\n(.*?)```/s)[1]
    .replace(/listen \d+/, `listen 127.0.0.1:${port}`)
    .replace(/proxy_pass [^;]+/, `proxy_pass ${night.server.url}`)
    .replace(/\S+fullchain.pem/, "cert.pem")
    .replace(/\S+privkey.pem/, "key.pem");
  await startNginx(t, port, block);
  const table = await night.table(FIGHT);
  const ana = await seat(table, origin, "Ana");
  assert.deepEqual(new Set((await ana.context.cookies()).map(({ secure }) => secure)), new Set([true]));
  await defend(t, table, ana);
  await defendThroughARestart(table, ana);
  await (await hostAt(night, origin, "/simulate")).sees("Party wins");
});

test("a seat moves from a code scanner's browser to the phone's own, once", async (t) => {
  const table = await (await startNight(t)).table(FIGHT);
  const scanner = await table.player("Ana", "Bo");
  const address = scanner.page.url();
  const safari = await arrive(table.night, address);
  await safari.checkAccessibility();
  await safari.screenshot("handover");
  await defend(t, table, scanner);
  await safari.click("Play Ana and Bo here");
  await scanner.sees("Who are you?");
  await safari.page.waitForURL((url) => url.href !== address);
  await defend(t, table, safari);
  await (await arrive(table.night, address)).sees("You need a link");
});
