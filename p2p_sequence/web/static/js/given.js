// What the server wrote into the document: the page's words, and the card printed on each space.

import { part } from "./dom.js";

/** @type {{words: Record<string, string>, languages: string[][], spaces: Record<string, string>}} */
const given = JSON.parse(part("given").textContent ?? "");

export const LANGUAGE = document.documentElement.lang;
/** Each one's tag, and its own name for itself. */
export const LANGUAGES = given.languages;

/** Each space's name and card, row by row. */
export const SPACES = Object.entries(given.spaces);

/**
 * @param {string} key one of PAGE_WORDS in the presenter's wording
 * @param {Record<string, string | number>} values
 */
export function words(key, values = {}) {
  return given.words[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * A card as it is said aloud.
 * @param {string} card
 */
export function cardName(card) {
  const rank = card.slice(0, -1);
  const suit = words(`suit_${card.slice(-1)}`);
  return words("card", { rank: given.words[`rank_${rank}`] ?? rank, suit });
}
