// The card and the space that have been tapped. It only ever picks from the model's legal moves.

/** @import { Hand, Legal } from "./model.js" */

export class Aim {
  constructor() {
    /** @type {Hand} */
    this.hand = { cards: [], legal: [], covered: 0 };
    /** The place in the hand, since a hand can hold the same card twice. */
    this.index = -1;
    /** @type {string | null} */
    this.space = null;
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
    this.index = index;
    if (!this.move) this.space = this.choices.length === 1 ? this.choices[0].space : null;
  }

  /**
   * With no move of the chosen card there, it picks the space's own card, and never a jack.
   * @param {string} space
   */
  pickSpace(space) {
    this.space = space;
    if (this.move) return;
    const legal = this.hand.legal.find((each) => each.space === space && !each.jack);
    this.index = this.indexOf(legal?.card);
  }

  /** @param {string} move */
  pickMove(move) {
    const legal = this.hand.legal.find((each) => each.move === move);
    this.index = this.indexOf(legal?.card);
    this.space = legal?.space ?? null;
  }

  clear() {
    this.index = -1;
    this.space = null;
  }

  /** @param {string | undefined} card */
  indexOf(card) {
    return this.hand.cards.findIndex((held) => held.card === card);
  }
}
