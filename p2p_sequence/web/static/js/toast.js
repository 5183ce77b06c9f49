// A line that shows for a few seconds: a refusal, or chat and news while the feed is out of sight.

import { part, set, write } from "./dom.js";

let timer = 0;

/**
 * @param {string} text
 * @param {string} tone
 */
export function toast(text, tone) {
  write(set(part("toast"), { "data-tone": tone }), text);
  clearTimeout(timer);
  timer = setTimeout(() => write(part("toast"), ""), 3000 + 40 * text.length);
}
