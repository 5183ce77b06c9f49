// What this browser remembers.
//
// A browser may refuse to store anything. The tab's own history is the second place, and that at
// least outlasts a reload.

/** @type {Record<string, string>} */
const refused = history.state ?? {};

/** @param {string} key */
export function recall(key) {
  const inThisTab = refused[key] ?? "";
  try {
    return localStorage.getItem(key) ?? inThisTab;
  } catch {
    return inThisTab;
  }
}

/**
 * @param {string} key
 * @param {string} value
 * @returns whether it will outlast this tab
 */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    refused[key] = value;
    history.replaceState(refused, "");
    return false;
  }
}
