// Loopback hides races. With ROUGH=1 each request takes 300 ms, some replies are lost, and every tap is doubled.

export const ROUGH = Boolean(process.env.ROUGH);
export const DOUBLE_TAP_MS = 200;

/** Runs in the page. */
export function roughenNetwork() {
  const ONE_WAY_MS = 150;
  const LOSE_ONE_IN = 5;
  const travel = () => new Promise((resolve) => setTimeout(resolve, ONE_WAY_MS));
  const fetchAtOnce = window.fetch;
  let commands = 0;
  window.fetch = async (url, options) => {
    await travel();
    const response = await fetchAtOnce(url, options);
    await travel();
    // The first is lost, so that the shortest test meets one.
    if (options?.headers?.["Idempotency-Key"] && commands++ % LOSE_ONE_IN === 0) throw new TypeError("reply lost");
    return response;
  };
}
