// Fails unless the binary in $BUCKLER has its manual, starts each sample, and serves all that the table's page loads.

import assert from "node:assert/strict";
import { Server } from "../tests/browser/server.js";

const server = await new Server().start();
try {
  const page = async (path) => {
    const response = await fetch(server.url + path, { headers: { Authorization: `Bearer ${server.hostToken}` } });
    assert.equal(response.status, 200, path);
    return response.text();
  };
  const samples = [...(await page("/")).matchAll(/data-post="\/tables\/sample" data-command="([^"]+)"/g)];
  assert.ok(samples.length > 0, "the first page offers no sample");
  assert.match(await page("/manual/hosting"), /<h1/, "the manual is missing");
  for (const [, choice] of samples) {
    const { redirect } = await server.api("/tables/sample", JSON.parse(choice.replaceAll("&quot;", '"')));
    const html = await page(redirect);
    const { combatants } = await server.api(`/api/tables/${redirect.split("/")[2]}`);
    assert.ok(html.includes(combatants[0].name), `${redirect} shows no combatant`);
    for (const [asset] of html.matchAll(/\/assets\/[\w.-]+/g)) await page(asset);
  }
} finally {
  await server.remove();
}
