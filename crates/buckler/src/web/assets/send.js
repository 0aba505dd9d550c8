// Posts to the server. A command is tried again under one key until it is answered, so it lands once or not at all.

import { showConnection } from "./notices.js";

const TIMEOUT_MS = 8000;
const RETRY_MS = 700;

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

/** `crypto.randomUUID` is missing over plain http. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/**
 * @param {string} url
 * @param {unknown} command
 * @param {string} [moment] That of the drawing it was made on. The table drops it if that has passed.
 * @returns {Promise<{redirect?: string, notice?: string, warning?: string}>}
 * @throws {Error} With the reason, if it was refused.
 */
export async function send(url, command, moment) {
  const body = JSON.stringify(command);
  const headers = { "Idempotency-Key": newKey(), ...(moment && { "Buckler-Moment": moment }) };
  for (;;) {
    const reply = await post(url, body, headers);
    showConnection(reply !== undefined);
    if (reply && reply.status >= 400) throw new Error(reason(reply));
    if (reply) return reply.text.startsWith("{") ? JSON.parse(reply.text) : {};
    await pause();
  }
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
