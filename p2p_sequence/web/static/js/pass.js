// The pass that this page shows inside each channel. access.py checks it.
//
// A link carries its token after the `#`, which a browser never sends. A phone adds a secret of
// its own making, and that secret is what holds its seat.

import { recall, remember } from "./memory.js";

/** @type {"phone" | "board" | "mine"} */
export const role =
  location.pathname === "/board" ? "board" : location.pathname === "/mine" ? "mine" : "phone";

const TOKEN = role === "mine" ? "owner" : "token";

/** @param {string} token */
export function keepToken(token) {
  remember(TOKEN, token);
}

/** Moves the token out of the address bar, where the owner's could be read or shared. */
export function takeTokenFromLink() {
  if (location.hash.length < 2) return;
  keepToken(location.hash.slice(1).replace(/[^\w-]/g, ""));
  history.replaceState(history.state, "", location.pathname);
}

/** It is "" if this browser has no token yet. */
export function pass() {
  const token = recall(TOKEN);
  if (!token) return "";
  return `${role}.${token}${role === "phone" ? `.${secretFor(token)}` : ""}`;
}

/**
 * Each table gets its own, so that one table's laptop learns nothing of use at another.
 * @param {string} token
 */
function secretFor(token) {
  const key = `secret ${token}`;
  if (!recall(key)) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    remember(key, bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall(key);
}
