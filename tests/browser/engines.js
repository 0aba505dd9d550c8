// The other browsers at a table. Playwright drives only its own builds of most, so each is driven in the way it allows:
//
//   visit(url), run(function, argument), press(x, y), screenshot() and close()
//
// Each takes the test's own server as its proxy. So it finds `table.test`, and reaches nothing else.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import CDP from "chrome-remote-interface";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";
import { PROGRAMS } from "./programs.js";

/** Tries `attempt` until it gives something, or for half a minute. */
export async function until(what, attempt) {
  let fault;
  for (const began = Date.now(); Date.now() - began < 30_000; await pause(50)) {
    const found = await attempt().catch((error) => {
      fault = error;
    });
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}${fault ? `: ${fault.message}` : ""}`);
}

async function freePort() {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return port;
}

/** Starts a program on a screen and in a home of its own, and gives what ends it and all that it started. */
function onScreen(home, command, env) {
  const options = {
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env },
    detached: true,
    stdio: "ignore",
  };
  const child = spawn(PROGRAMS.xvfb, ["-a", "-s", `-screen 0 1920x1200x24 -fbdir ${home}`, ...command], options);
  const ended = once(child, "exit");
  const end = async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  // It is in a group of its own, which Ctrl-C does not reach.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => end().finally(() => process.exit(1)));
  return end;
}

/** The top left of such a screen, as a PNG. Xvfb keeps it in an XWD file, whose last bytes are rows of BGRX. */
function photograph(home, width, height) {
  const pixels = readFileSync(join(home, "Xvfb_screen0")).subarray(-1920 * 1200 * 4);
  const picture = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) {
    const from = (Math.floor(at / width) * 1920 + (at % width)) * 4;
    picture.data.set([pixels[from + 2], pixels[from + 1], pixels[from], 255], at * 4);
  }
  return PNG.sync.write(picture);
}

const newHome = () => mkdtempSync(join(tmpdir(), "buckler-browser-"));

/** WebKitGTK, through WebDriver. */
export async function webkit({ width, height }, proxy) {
  const [home, port] = [newHome(), await freePort()];
  const end = onScreen(home, [PROGRAMS.webkit, "--host=127.0.0.1", `--port=${port}`], {
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  });
  const call = async (path, body) => {
    const method = body ? "POST" : "GET";
    const { value } = await (
      await fetch(`http://127.0.0.1:${port}${path}`, {
        method,
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(60_000),
      })
    ).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await until("WebKitWebDriver", () => call("/status"));
    const session = `/session/${(await call("/session", { capabilities: { alwaysMatch: { proxy: { proxyType: "manual", httpProxy: proxy, sslProxy: proxy } } } })).sessionId}`;
    await call(`${session}/window/rect`, { width, height });
    return {
      visit: (url) => call(`${session}/url`, { url }),
      run: (script, argument) =>
        call(`${session}/execute/sync`, { script: `return (${script})(...arguments)`, args: [argument ?? null] }),
      press(x, y) {
        const actions = [
          { type: "pointerMove", x, y },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ];
        return call(`${session}/actions`, { actions: [{ type: "pointer", id: "mouse", actions }] });
      },
      // The driver's own screenshot sometimes never comes.
      screenshot: () => pause(200).then(() => photograph(home, Math.max(width, 450), height)),
      close: end,
    };
  } catch (error) {
    await end();
    throw error;
  }
}

/** Firefox, through WebDriver BiDi. */
export async function firefox(viewport, proxy) {
  const [host, port] = proxy.split(":");
  const settings = {
    type: 1,
    http: host,
    http_port: Number(port),
    ssl: host,
    ssl_port: Number(port),
    failover_direct: false,
    allow_bypass: false,
  };
  const extraPrefsFirefox = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [`network.proxy.${name}`, value]),
  );
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: PROGRAMS.firefox,
    extraPrefsFirefox,
    defaultViewport: viewport,
  });
  const page = await browser.newPage().catch((error) => browser.close().then(() => Promise.reject(error)));
  return {
    visit: (url) => page.goto(url),
    run: (script, argument) => page.evaluate(script, argument),
    press: (x, y) => page.mouse.click(x, y),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

/** Qt 5's Chromium 87, less `replaceChildren` and `:focus-visible`, which came after 85, through the DevTools protocol. */
export async function television({ width, height }, proxy) {
  const [home, port] = [newHome(), await freePort()];
  const view = `import QtQuick 2.0; import QtWebEngine 1.0; WebEngineView { width: ${width}; height: ${height}; url: "about:blank" }`;
  writeFileSync(join(home, "view.qml"), view);
  const flags = ["--disable-gpu", "--disable-blink-features=CSSFocusVisible"];
  const end = onScreen(home, [PROGRAMS.qt, join(home, "view.qml")], {
    http_proxy: `http://${proxy}`,
    QT_SELECT: "qt5",
    QT_QUICK_BACKEND: "software",
    QTWEBENGINE_REMOTE_DEBUGGING: `127.0.0.1:${port}`,
    QTWEBENGINE_CHROMIUM_FLAGS: [...flags, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])].join(" "),
  });
  try {
    const tools = await until("Qt's web view", () => CDP({ host: "127.0.0.1", port, local: true }));
    await tools.Page.enable();
    await tools.Page.addScriptToEvaluateOnNewDocument({ source: "delete Element.prototype.replaceChildren" });
    return {
      visit: (url) => Promise.all([tools.Page.loadEventFired(), tools.Page.navigate({ url })]),
      async run(script, argument) {
        const expression = `(${script})(${JSON.stringify(argument)})`;
        const { result, exceptionDetails } = await tools.Runtime.evaluate({ expression, returnByValue: true });
        if (exceptionDetails) throw new Error(result.description);
        return result.value;
      },
      async press(x, y) {
        for (const type of ["mousePressed", "mouseReleased"])
          await tools.Input.dispatchMouseEvent({ type, x, y, button: "left", clickCount: 1 });
      },
      screenshot: async () => Buffer.from((await tools.Page.captureScreenshot()).data, "base64"),
      close: () => tools.close().finally(end),
    };
  } catch (error) {
    await end();
    throw error;
  }
}
