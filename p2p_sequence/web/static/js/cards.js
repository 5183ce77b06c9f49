// Draws cards and chips. A card is its rank and then its suit, as in `7H` or `10S`.

import { art, html, set, svg } from "./dom.js";

/** Where the pips of each rank stand: across from -1 to 1, and down from -1 to 1. */
const PIPS = (() => {
  /** @param {number[]} rows */
  const sides = (...rows) => rows.flatMap((y) => [-1, 1].map((x) => [x, y]));
  /** @param {number[]} rows */
  const middle = (...rows) => rows.map((y) => [0, y]);
  const eight = sides(-1, -1 / 3, 1 / 3, 1);
  return /** @type {Record<string, number[][]>} */ ({
    2: middle(-1, 1),
    3: middle(-1, 0, 1),
    4: sides(-1, 1),
    5: [...sides(-1, 1), ...middle(0)],
    6: sides(-1, 0, 1),
    7: [...sides(-1, 0, 1), ...middle(-0.5)],
    8: [...sides(-1, 0, 1), ...middle(-0.5, 0.5)],
    9: [...eight, ...middle(0)],
    10: [...eight, ...middle(-2 / 3, 2 / 3)],
  });
})();

/** @type {Record<string, string>} */
const PORTRAITS = {
  K: "king",
  Q: "queen",
  JD: "two-eyed",
  JC: "two-eyed",
  JS: "one-eyed",
  JH: "one-eyed",
};

/** @type {Record<string, string>} */
const GLYPHS = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** @param {string} card */
export const rankOf = (card) => card.slice(0, -1);
/** @param {string} card */
export const suitOf = (card) => card.slice(-1);

/**
 * A whole playing card, 70 wide and 98 high.
 * @param {string} card
 */
export function cardFace(card) {
  const rank = rankOf(card);
  /** @type {(x: number, y: number, size: number, upsideDown?: boolean) => Element} */
  const pip = (x, y, size, upsideDown = false) =>
    svg("use", {
      href: `#${suitOf(card)}`,
      x: x - size / 2,
      y: y - size / 2,
      width: size,
      height: size,
      transform: upsideDown && `rotate(180 ${x} ${y})`,
    });
  /** @param {string | null} transform */
  const index = (transform) =>
    svg(
      "g",
      { transform },
      svg(
        "text",
        { x: 12, y: 22, textLength: rank === "10" && 20, lengthAdjust: "spacingAndGlyphs" },
        rank,
      ),
      pip(12, 34, 16),
    );
  const portrait = PORTRAITS[card] ?? PORTRAITS[rank];
  const pips = PIPS[rank]?.map(([x, y]) => pip(35 + x * 7.5, 49 + y * 26, 11, y > 0));
  return svg(
    "svg",
    { class: "face", viewBox: "0 0 70 98", "data-suit": suitOf(card), "aria-hidden": "true" },
    svg("rect", { class: "paper", width: 70, height: 98, rx: 7 }),
    index(null),
    ...(portrait
      ? [svg("use", { href: `#${portrait}` })]
      : [index("rotate(180 35 49)"), ...(pips ?? [pip(35, 49, 28)])]),
  );
}

/**
 * Without a variation selector, a phone draws a suit as an emoji.
 * @param {string} text
 */
export const asText = (text) => text.replace(/[♠♥♦♣]/g, "$&\ufe0e");

/**
 * A card small enough for a line of text.
 * @param {string} card
 */
export function cardTag(card) {
  const suit = suitOf(card);
  return html("span", { class: "tag", "data-suit": suit }, asText(rankOf(card) + GLYPHS[suit]));
}

/**
 * A sentence, with each card that it names drawn as a tag.
 * @param {string} text
 */
export function withCards(text) {
  return text.split(/\b((?:10|[2-9JQKA])[♠♥♦♣])/).map((piece, index) => {
    const suit = Object.keys(GLYPHS).find((letter) => piece.endsWith(GLYPHS[letter]));
    return index % 2 ? cardTag(rankOf(piece) + suit) : asText(piece);
  });
}

/** @param {number} team */
export function chip(team) {
  return set(art(`chip${team}`, "chip"), { "data-team": team });
}
