// The state at the head of the log, and the changes to it that several phases share.
import { CARD_NUMBERS } from "./data.js";
import { Game } from "./game.js";
import { CARDS, G, sum } from "./group.js";
import { rejectUnless } from "./rejection.js";

export class Table {
  phase = "agree";
  /** How many stayers have written, in a phase that they take in turn. */
  turnsTaken = 0;
  /** By seat: what it committed to, its key share, and its shuffle in the present mix. */
  commitments = new Map();
  keys = new Map();
  shuffles = new Map();
  jointKey = null;
  /** What the present mix is for: "deal", "discards" or "new pile". */
  mixing = null;
  provenShuffles = 0;
  dealt = false;
  /** Ciphertexts, while they are shuffled or blinded. */
  deck = [];
  /** A card of the pile or of a hand is `{shuffle, index, ciphertext}`. */
  pile = [];
  discards = [];
  moves = [];
  words = [];

  /** `holders` gives each seat's writer. */
  constructor(id, terms, holders, standIns) {
    const seats = Array.from({ length: terms.players }, (_, seat) => seat);
    this.id = id;
    this.terms = terms;
    this.holders = holders;
    this.standIns = standIns;
    this.game = new Game(terms, seats);
    this.hands = seats.map(() => []);
  }

  get stayers() {
    return [...new Set(this.game.stayers.map((seat) => this.holders[seat]))].sort((a, b) => a - b);
  }

  seatsOf(writers) {
    return this.game.stayers.filter((seat) => writers.includes(this.holders[seat]));
  }

  cardsOf(writer) {
    return this.seatsOf([writer]).flatMap((seat) => this.hands[seat]);
  }

  enter(phase) {
    this.phase = phase;
    this.turnsTaken = 0;
  }

  mix(numbers, purpose) {
    this.jointKey = sum(this.stayers.map((seat) => this.keys.get(seat)));
    rejectUnless(!this.jointKey.is0(), "unplayable");
    this.deck = numbers.map((number) => [G, CARDS[number].add(this.jointKey)]);
    this.mixing = purpose;
    this.shuffles = new Map();
    this.enter("shuffle");
  }

  playOn() {
    if (this.game.result) this.enter("close");
    else if (this.game.owed.length === 0) this.enter("move");
    else if (this.pile.length === 0) this.mix(this.discards, "discards");
    else this.enter("draw");
  }

  goOnWithout(leavers) {
    const seats = this.seatsOf(leavers);
    // A deal that starts again must forget the old dealer and the draws that were owed.
    if (!this.dealt) this.game = new Game(this.terms, this.game.stayers);
    if (this.standIns && this.game.survives(seats)) {
      const heir = (seat) => this.holders[this.game.nextAfter(seat, seats)];
      this.holders = this.holders.map((holder, seat) => (seats.includes(seat) ? heir(seat) : holder));
      if (this.dealt) this.game.standIn(seats);
    } else this.game.leave(seats);
    for (const seat of seats) this.hands[seat] = [];
    if (this.game.result) this.enter("close");
    else if (!this.dealt) this.enter("commit");
    else this.mix(CARD_NUMBERS.filter((number) => !this.discards.includes(number)), "new pile");
  }
}
