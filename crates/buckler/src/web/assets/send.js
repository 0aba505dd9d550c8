// Posts to the server. A command is tried again under one key until it is answered, so it lands once or not at all.

import { showConnection } from "./notices.js";

const TIMEOUT_MS = 8000;
const PATIENCE_MS = 20_000;

/**
 * @param {string} url
 * @param {string} body JSON.
 * @param {Record<string, string>} [headers]
 * @returns {Promise<{status: number, text: string} | undefined>} Nothing, if the server was not reached.
 */
export async function post(url, body, headers) {
  const stop = new AbortController();
  // A large upload is given a second more for each 100 kB.
  const timer = setTimeout(() => stop.abort(), TIMEOUT_MS + body.length / 100);
  try {
    const options = { method: "POST", body, headers: { "Content-Type": "application/json", ...headers } };
    const response = await fetch(url, { ...options, signal: stop.signal });
    // These come from a proxy whose server is away.
    return [502, 503, 504].includes(response.status)
      ? undefined
      : { status: response.status, text: await response.text() };
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The command that was last left unanswered: sending it again reuses its key.
 * @type {{request: string, key: string} | undefined}
 */
let unanswered;

/** `crypto.randomUUID` is missing over plain http. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @param {string} url
 * @param {unknown} command
 * @returns {Promise<{redirect?: string, notice?: string, warning?: string}>}
 * @throws {Error} With the reason, if it was refused or never answered.
 */
export async function send(url, command) {
  const body = JSON.stringify(command);
  const key = unanswered?.request === url + body ? unanswered.key : newKey();
  unanswered = { request: url + body, key };
  const giveUp = Date.now() + PATIENCE_MS;
  do {
    const reply = await post(url, body, { "Idempotency-Key": key });
    showConnection(reply !== undefined);
    if (reply) {
      unanswered = undefined;
      if (reply.status >= 400) throw new Error(reason(reply));
      return reply.text.startsWith("{") ? JSON.parse(reply.text) : {};
    }
    await new Promise((resolve) => setTimeout(resolve, 700));
  } while (Date.now() < giveUp);
  throw new Error("Buckler did not answer. Try again once the connection is back: it will count only once.");
}

/**
 * @param {{status: number, text: string}} reply
 * @returns {string}
 */
export function reason(reply) {
  try {
    return JSON.parse(reply.text).error.message;
  } catch {
    return `Buckler answered with error ${reply.status}.`;
  }
}
