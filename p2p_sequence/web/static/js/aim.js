// The card and the space that have been tapped. A move is always one that the model lists.

/** @import { Hand, Legal } from "./model.js" */

export class Aim {
  constructor() {
    /** @type {Hand} */
    this.hand = { cards: [], legal: [], covered: 0 };
    /** The place in the hand, since a hand can hold the same card twice. */
    this.index = -1;
    /** @type {string | null} */
    this.space = null;
    /** Whether a hint chose them, and not a tap. */
    this.suggested = false;
    /** Whether the last tap was on the chosen card, so that another puts it down. */
    this.justLifted = false;
  }

  get held() {
    return this.index < 0 ? undefined : this.hand.cards[this.index];
  }

  /** The moves of the chosen card. */
  get choices() {
    return this.hand.legal.filter((legal) => legal.card === this.held?.card);
  }

  /** @returns {Legal | undefined} */
  get move() {
    return this.choices.find((legal) => legal.space === this.space);
  }

  /**
   * Keeps the chosen card, and the space too if that is still a move.
   * @param {Hand | null} hand
   */
  follow(hand) {
    if (hand === this.hand) return;
    const card = this.held?.card;
    this.hand = hand ?? { cards: [], legal: [], covered: 0 };
    if (this.held?.card !== card) this.index = this.indexOf(card);
    if (!this.move) this.space = null;
  }

  /** @param {number} index */
  pickCard(index) {
    if (this.justLifted && index === this.index) return this.clear();
    this.index = index;
    this.suggested = false;
    this.justLifted = true;
    if (!this.move) this.space = this.choices.length === 1 ? this.choices[0].space : null;
  }

  /**
   * With no move of the chosen card there, it picks the space's own card, and never a jack.
   * @param {string} space
   */
  pickSpace(space) {
    this.space = space;
    this.suggested = this.justLifted = false;
    if (this.move) return;
    const legal = this.hand.legal.find((each) => each.space === space && !each.jack);
    this.index = this.indexOf(legal?.card);
  }

  /**
   * It need not be one of my own moves: in a replay it is advice for whoever moves next.
   * @param {string} move such as `7H d6` or `dead 7H`
   */
  suggest(move) {
    const [first, second] = move.split(" ");
    const onASpace = this.indexOf(first) >= 0;
    this.index = this.indexOf(onASpace ? first : second);
    this.space = onASpace ? second : null;
    this.suggested = true;
    this.justLifted = false;
  }

  clear() {
    this.index = -1;
    this.space = null;
    this.justLifted = false;
  }

  /** @param {string | undefined} card */
  indexOf(card) {
    return this.hand.cards.findIndex((held) => held.card === card);
  }
}
