// What this browser remembers. A private window may refuse, and then it lasts only for this page.

/** @type {Map<string, string>} */
const forThisPage = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(key) ?? forThisPage.get(key) ?? "";
  } catch {
    return forThisPage.get(key) ?? "";
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    forThisPage.set(key, value);
  }
}
