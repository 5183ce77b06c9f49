// One line over the page. News shows for a few seconds, and a refusal until the next tap or key.

import { part, set, write } from "./dom.js";

let timer = 0;

/**
 * @param {string} text
 * @param {string} tone
 */
export function toast(text, tone) {
  write(set(part("toast"), { "data-tone": tone }), text);
  clearTimeout(timer);
  if (tone !== "alert") timer = setTimeout(clear, 3000 + 40 * text.length);
}

function clear() {
  write(part("toast"), "");
}

for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, clear);
