// A real `buckler serve` on the loopback address, with a data folder of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const BUCKLER = process.env.BUCKLER ?? join(TARGET, "debug", "buckler");

/** Phones reach a table over plain http, where browsers withhold features that 127.0.0.1 would be given. */
export const INSECURE_HOST = "table.test";

export class Server {
  data = mkdtempSync(join(tmpdir(), "buckler-"));
  port = "0";

  constructor(args = []) {
    this.args = args;
  }

  /** Starts it, on the same port and data as before if it has been killed. */
  async start() {
    const place = ["--data", this.data, "--bind", "127.0.0.1", "--port", this.port, "--allow-host", INSECURE_HOST];
    this.process = spawn(BUCKLER, ["serve", "--json", ...place, ...this.args], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    for await (const line of createInterface({ input: this.process.stdout })) {
      ({ url: this.url, host_token: this.hostToken } = JSON.parse(line));
      this.port = new URL(this.url).port;
      return this;
    }
    throw new Error("buckler serve ended before it was listening");
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.data, { recursive: true, force: true });
  }

  /** Calls the API: a GET, or a POST if there is a body. A refusal throws. */
  async api(path, body, token = this.hostToken) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const response = await fetch(this.url + path, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${answer.error.message}`);
    return answer;
  }
}
