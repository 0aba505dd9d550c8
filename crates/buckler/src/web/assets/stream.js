// Listens for the server's wake-ups, which carry no data, and notices when they stop.

/** The server beats every 4 s. */
const SILENCE_MS = 10_000;
const RETRY_MS = 1000;

/**
 * @param {string} url
 * @param {{wake: () => void, lost: () => void}} on
 */
export function listen(url, on) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  function lose() {
    close();
    on.lost();
    timer = setTimeout(open, RETRY_MS);
  }

  function heard() {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
  }

  // A browser holds only six connections to a host, so a hidden tab gives its own up.
  function open() {
    close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.addEventListener("wake", () => {
      heard();
      on.wake();
    });
    source.addEventListener("beat", heard);
    source.addEventListener("error", lose);
    heard();
  }

  document.addEventListener("visibilitychange", open);
  addEventListener("pageshow", (event) => event.persisted && open());
  addEventListener("online", open);
  addEventListener("offline", lose);
  addEventListener("pagehide", close);
  open();
  return close;
}
