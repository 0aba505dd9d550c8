// Hears from the server by asking it, and asking again. It holds each request until it has news, and then answers in
// full, which passes even a proxy that holds streams back.

import { showConnection } from "./notices.js";
import { pause, post, reason } from "./send.js";

/**
 * Follows a table. The server answers with a tag as soon as that differs from the one that it was sent.
 * @param {string} url
 * @param {{wake: () => void, lost: () => void}} on
 */
export function listen(url, on) {
  let current = new AbortController();
  const close = () => current.abort();

  // A browser holds only six connections to a host, so a hidden tab gives its own up.
  async function open() {
    close();
    current = new AbortController();
    const { signal } = current;
    let seen = "";
    while (!signal.aborted && !document.hidden) {
      const reply = await post(url, seen, { signal });
      if (signal.aborted) return;
      const tag = reply?.status === 200 ? reply.text : "";
      if (!tag) {
        on.lost();
        await pause();
      } else if (tag !== seen) on.wake();
      seen = tag;
    }
  }

  document.addEventListener("visibilitychange", open);
  addEventListener("pageshow", (event) => event.persisted && open());
  // The request in hand may be on a network that has gone.
  addEventListener("online", open);
  addEventListener("offline", open);
  addEventListener("pagehide", close);
  open();
}

/**
 * Starts one of the runs of `web/pages/runs.rs`, and yields its latest result whenever there is a new one.
 * @param {string} url
 * @param {string} question JSON.
 * @param {AbortSignal} signal Stops the run, on the server too.
 * @returns {AsyncGenerator<string>}
 * @throws {Error} With the reason, if the question was refused.
 */
export async function* results(url, question, signal) {
  let [run, seen] = ["", 0];
  const stop = () => run && navigator.sendBeacon(`${run}/stop`);
  addEventListener("pagehide", stop);
  try {
    while (!signal.aborted) {
      // A start is waited for, since only its answer says what to stop.
      const reply = await (run ? post(`${run}/after/${seen}`, "", { signal }) : post(url, question));
      if (!signal.aborted) showConnection(reply !== undefined);
      if (!run && reply?.status === 200) run = JSON.parse(reply.text).run;
      else if (signal.aborted) return;
      else if (!reply) await pause();
      // The server has dropped it, or has been restarted.
      else if (run && reply.status === 404) [run, seen] = ["", 0];
      else if (reply.status !== 200) throw new Error(reason(reply));
      else {
        const { count, markup, done } = JSON.parse(reply.text);
        if (count > seen) yield markup;
        if (done) return;
        seen = count;
      }
    }
  } finally {
    removeEventListener("pagehide", stop);
    stop();
  }
}
