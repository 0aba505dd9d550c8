// What can stand between a browser and Buckler: real nginx, and stand-ins for a tunnel and its program. All of them
// listen on 127.0.0.1, and none reaches any other address.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { INSECURE_HOST } from "./server.js";

const LOOPBACK = "127.0.0.1";
const NOBODY = 65534;

async function listen(server) {
  await once(server.listen(0, LOOPBACK), "listening");
  return server.address().port;
}

export async function freePort() {
  const server = net.createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** Runs nginx with this `server` block, which listens on `port`. It can name `cert.pem` and `key.pem`. */
export async function startNginx(t, port, serverBlock) {
  const folder = mkdtempSync(join(tmpdir(), "buckler-nginx-"));
  const spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const main = "daemon off; master_process off; pid nginx.pid; events {}";
  writeFileSync(join(folder, "nginx.conf"), `${main} http { access_log off; ${spools.join(" ")} ${serverBlock} }`);
  const selfSigned = `req -x509 -nodes -newkey rsa:2048 -subj /CN=${INSECURE_HOST} -keyout key.pem -out cert.pem`;
  execFileSync("openssl", selfSigned.split(" "), { cwd: folder, stdio: "ignore" });

  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) for (const name of [".", ...readdirSync(folder)]) chownSync(join(folder, name), user.uid, user.gid);
  const program = existsSync("/usr/sbin/nginx") ? "/usr/sbin/nginx" : "nginx";
  const nginx = spawn(program, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { ...user, stdio: "pipe" });
  const log = buffer(nginx.stderr);
  await once(nginx, "spawn");
  t.after(async () => {
    if (nginx.kill()) await once(nginx, "exit");
    rmSync(folder, { recursive: true, force: true });
  });
  // It writes this once it is listening.
  while (!existsSync(join(folder, "nginx.pid"))) {
    if (nginx.exitCode !== null) throw new Error(`nginx did not start on port ${port}: ${await log}`);
    await pause(20);
  }
}

/** A tunnel at its worst: it passes nothing on until the answer has ended, and fails when it is told to. */
export class Tunnel {
  /** Given a request, returns `{status}` to answer with an error page, and `hasLanded` to pass the request on first. */
  fault = () => undefined;
  /** Headers to put in the place of the browser's. */
  headers = {};
  /** The path of each request that it has failed. */
  failed = [];

  static async to(t, server) {
    const tunnel = new Tunnel();
    const front = http.createServer((request, response) =>
      tunnel.pass(server.port, request, response).catch(() => tunnel.fail(request, response, 502)),
    );
    tunnel.origin = `http://${INSECURE_HOST}:${await listen(front)}`;
    t.after(() => front.close().closeAllConnections());
    return tunnel;
  }

  async pass(port, request, response) {
    const [body, fault] = [await buffer(request), this.fault(request)];
    if (fault && !fault.hasLanded) return this.fail(request, response, fault.status);
    const headers = { ...request.headers, ...this.headers };
    const onward = http.request({ host: LOOPBACK, port, path: request.url, method: request.method, headers });
    response.on("close", () => response.writableEnded || onward.destroy());
    const [answer] = await once(onward.on("error", () => {}).end(body), "response");
    const whole = await buffer(answer);
    if (fault) return this.fail(request, response, fault.status);
    response.writeHead(answer.statusCode, answer.headers).end(whole);
  }

  fail(request, response, status) {
    this.failed.push(request.url);
    response.writeHead(status, { "Content-Type": "text/html" }).end(`<html><h1>Tunnel error ${status}</h1></html>`);
  }

  /** Fails the next requests whose path ends so, one for each of `faults`. */
  failNext(ending, faults) {
    this.fault = ({ url }) => (url.endsWith(ending) ? faults.shift() : undefined);
  }
}

/** A program in the place of `cloudflared`, which prints what the test tells it to. Make it before the server. */
export class Cloudflared {
  folder = mkdtempSync(join(tmpdir(), "buckler-cloudflared-"));
  path = join(this.folder, "cloudflared");
  control = net.createServer();

  constructor(t) {
    process.env.BUCKLER_CLOUDFLARED = this.path;
    t.after(() => {
      this.control.close();
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  async install() {
    const script = `#!${process.execPath}
      const test = require("node:net").connect(${await listen(this.control)}, "${LOOPBACK}");
      test.write(process.argv.slice(2).join(" "));
      test.pipe(process.stderr);`;
    writeFileSync(this.path, script, { mode: 0o755 });
  }

  /** Does what should start it, and waits until it runs. Then `args` are its arguments, and `ended` tells of its end. */
  async startedBy(action) {
    [[this.socket]] = await Promise.all([once(this.control, "connection"), action()]);
    this.ended = new Promise((resolve) => this.socket.on("error", () => {}).on("close", resolve));
    this.args = String(await once(this.socket, "data"));
  }

  log(...lines) {
    for (const line of lines) this.socket.write(`2026-01-01T20:00:00Z ${line}\n`);
  }

  connect(origin) {
    this.log(`INF |  ${origin}   |`, "INF Registered tunnel connection connIndex=0 protocol=quic");
  }

  exit(lastWords) {
    this.socket.end(`${lastWords}\n`);
  }
}
