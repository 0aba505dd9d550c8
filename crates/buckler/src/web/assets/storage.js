// What a tab remembers through a reload. Where storage is off or full, it remembers nothing.

/**
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function store(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value ?? null));
  } catch {
    // The caller still has it, until the next reload.
  }
}
