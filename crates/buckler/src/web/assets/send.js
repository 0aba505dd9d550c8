// Posts to the server. A command is tried again under one key until it is answered, so it lands once or not at all.

import { showConnection, showRefusedAddress } from "./notices.js";

/** @typedef {{status: number, text: string}} Reply */

/** The server holds a request for 7 s at most. */
const TIMEOUT_MS = 10_000;
const RETRY_MS = 700;
const TOO_LARGE =
  "This is more than the proxy or tunnel in front of Buckler lets through. Try it on Buckler's computer.";

/**
 * @param {string} url
 * @param {string} body
 * @param {{headers?: Record<string, string>, signal?: AbortSignal}} [options]
 * @returns {Promise<Reply | undefined>} Nothing, if Buckler's answer did not come.
 */
export async function post(url, body, { headers, signal } = {}) {
  const stop = new AbortController();
  const abort = () => stop.abort();
  // A large upload is given a second more for each 100 kB.
  const timer = setTimeout(abort, TIMEOUT_MS + body.length / 100);
  signal?.addEventListener("abort", abort);
  try {
    const options = { method: "POST", body, headers: { "Content-Type": "application/json", ...headers } };
    return await read(await fetch(url, { ...options, signal: stop.signal }));
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Buckler marks its answers. Whatever its status, any other is a proxy's, and says nothing of what became of the request.
 * @param {Response} response
 * @returns {Promise<Reply | undefined>}
 */
export async function read(response) {
  const mark = response.headers.get("Buckler-Answer");
  const reply = { status: response.status, text: await response.text() };
  // This one would come again for ever.
  if (!mark && reply.status === 413) return { status: 413, text: JSON.stringify({ error: { message: TOO_LARGE } }) };
  if (!mark) return undefined;
  // A page at a refused address waits, with all that it holds, for the GM to allow it.
  showRefusedAddress(mark === "refused" ? reason(reply) : "");
  return mark === "refused" ? undefined : reply;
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
  for (let mayHaveLanded = false; ; mayHaveLanded = true) {
    const reply = await post(url, body, { headers });
    showConnection(reply !== undefined);
    // These are answered before the key is looked up.
    const isPutOff = mayHaveLanded && (reply?.status === 408 || reply?.status === 429);
    if (reply && !isPutOff) {
      if (reply.status >= 400) throw new Error(reason(reply));
      return reply.text.startsWith("{") ? JSON.parse(reply.text) : {};
    }
    await pause();
  }
}

/**
 * @param {Reply} reply
 * @returns {string}
 */
export function reason(reply) {
  try {
    return JSON.parse(reply.text).error.message;
  } catch {
    return `Buckler answered with error ${reply.status}.`;
  }
}
