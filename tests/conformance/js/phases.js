// "Phases". Each has three parts:
//   due(table)                         the seats that must write;
//   judge(table, seat, body, context)  throws a Foul or gives what the entry says, and changes nothing;
//   apply(table, said)                 takes the complete step, as a map from seat to what it said.
import { parseMove } from "./board.js";
import { equal, split } from "./bytes.js";
import { CARD_NUMBERS, FACES, WORDS } from "./data.js";
import {
  cardNumber,
  decodeCiphertexts,
  decodePoint,
  decodePoints,
  decodeScalars,
  pointName,
  SCALAR_BYTES,
  sum,
} from "./group.js";
import { H, Stream } from "./hash.js";
import { verifyKey, verifyRecast, verifySame, verifyShuffle } from "./proofs.js";
import { foulUnless, rejectUnless } from "./rejection.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const RECAST_PROOF_BYTES = 3 * SCALAR_BYTES;

const all = (table) => table.stayers;
const nextInTurn = (table) => [table.stayers[table.turnsTaken]];
const holders = (table) => table.stayers.filter((seat) => table.cardsOf(seat).length > 0);
const ciphertextsOf = (cards) => cards.map((card) => card.ciphertext);
const distinct = (items) => new Set(items).size === items.length;

function cutForDealer(stream, cutters) {
  while (cutters.length > 1) {
    const cut = stream.shuffled(CARD_NUMBERS).slice(0, cutters.length);
    const ranks = cut.map((number) => RANKS.indexOf(FACES[number].slice(0, -1)));
    cutters = cutters.filter((_, i) => ranks[i] === Math.min(...ranks));
  }
  return cutters[0];
}

function provenShares(table, seat, body, context, label, ciphertexts) {
  const shares = decodePoints(body.shares, ciphertexts.length);
  const bases = ciphertexts.map(([A]) => A);
  foulUnless(verifySame(body.proof, context, label, table.keys.get(seat), bases, shares), "share proof");
  return shares;
}

/** The card numbers that a seat shows by opening these cards of its hand. */
function open(table, seat, body, context, cards) {
  const shares = provenShares(table, seat, body, context, "open", ciphertextsOf(cards));
  const numbers = cards.map(({ ciphertext: [, C] }, i) => cardNumber(C.subtract(shares[i])));
  rejectUnless(!numbers.includes(undefined), "unplayable");
  return numbers;
}

/** The draws of this step, as `{seat, card}`. */
const draws = (table) =>
  table.game.owed.slice(0, table.pile.length).map((seat, i) => ({ seat, card: table.pile[i] }));

const drawsByOthers = (table, seat) => draws(table).filter((draw) => table.holders[draw.seat] !== seat);

export const PHASES = {
  agree: {
    due: all,
    judge() {},
    apply: (table) => table.enter("commit"),
  },

  commit: {
    due: all,
    judge: (table, seat, body) => body.commitment,
    apply(table, said) {
      table.commitments = said;
      table.enter("reveal");
    },
  },

  reveal: {
    due: all,
    judge(table, seat, { share, proof, nonce }, context) {
      const key = decodePoint(share);
      foulUnless(equal(H("commit", table.id, seat, share, nonce), table.commitments.get(seat)), "commitment");
      foulUnless(verifyKey(decodeScalars(proof, 2), context, key), "key proof");
      return { key, nonce };
    },
    apply(table, said) {
      table.keys = new Map([...said].map(([seat, { key }]) => [seat, key]));
      const seed = H("seed", table.id, ...[...said.values()].map(({ nonce }) => nonce));
      const stream = new Stream(seed);
      table.words = Array.from(H("words", seed).subarray(0, 5), (byte) => WORDS[byte]);
      table.game.start(cutForDealer(stream, table.game.stayers));
      table.mix(stream.shuffled(CARD_NUMBERS), "deal");
    },
  },

  shuffle: {
    due: nextInTurn,
    judge: (table, seat, body) => decodeCiphertexts(body.cards, table.deck.length),
    apply(table, said) {
      const [[seat, deck]] = said;
      table.shuffles.set(seat, { inputs: table.deck, outputs: deck });
      table.deck = deck;
      if (++table.turnsTaken === table.stayers.length) table.enter("prove");
    },
  },

  prove: {
    due: all,
    judge(table, seat, body, context) {
      const { inputs, outputs } = table.shuffles.get(seat);
      foulUnless(verifyShuffle(body, context, table.jointKey, inputs, outputs), "shuffle proof");
    },
    apply(table) {
      const shuffle = table.provenShuffles++;
      table.pile = table.deck.map((ciphertext, index) => ({ shuffle, index, ciphertext }));
      if (table.mixing === "discards") table.discards = [];
      if (table.mixing === "new pile") table.enter("recast");
      else table.playOn();
    },
  },

  draw: {
    due: (table) => table.stayers.filter((seat) => drawsByOthers(table, seat).length > 0),
    judge(table, seat, body, context) {
      const cards = drawsByOthers(table, seat).map(({ card }) => card);
      const shares = provenShares(table, seat, body, context, "draw", ciphertextsOf(cards));
      return new Map(cards.map((card, i) => [card, shares[i]]));
    },
    apply(table, said) {
      const drawn = draws(table);
      for (const { seat, card } of drawn) {
        const [A, B] = card.ciphertext;
        const shares = [...said.values()].flatMap((given) => given.get(card) ?? []);
        table.hands[seat].push({ ...card, ciphertext: [A, B.subtract(sum(shares))] });
      }
      table.pile.splice(0, drawn.length);
      table.game.owed.splice(0, drawn.length);
      table.dealt = true;
      table.playOn();
    },
  },

  move: {
    due: (table) => [table.holders[table.game.mover]],
    judge(table, seat, body, context) {
      const move = parseMove(body.move);
      foulUnless(move, "malformed");
      const hand = table.hands[table.game.mover];
      const cards = body.positions.map(({ shuffle, index }) =>
        hand.find((card) => card.shuffle === shuffle && card.index === index),
      );
      foulUnless(!cards.includes(undefined), "not held");
      foulUnless(distinct(cards) && cards.length === (move.kind === "pass" ? hand.length : 1), "wrong opening");
      const numbers = open(table, seat, body, context, cards);
      const faces = numbers.map((number) => FACES[number]);
      foulUnless(faces[0] === move.face, "wrong card");
      foulUnless(table.game.allows(move, faces), "illegal move");
      return { text: body.move, move, card: cards[0], number: numbers[0] };
    },
    apply(table, said) {
      const [{ text, move, card, number }] = said.values();
      const seat = table.game.mover;
      table.hands[seat] = table.hands[seat].filter((held) => held !== card);
      table.discards.push(number);
      table.moves.push(text);
      table.game.play(move);
      table.playOn();
    },
  },

  recast: {
    due: all,
    judge(table, seat, body, context) {
      const held = ciphertextsOf(table.cardsOf(seat));
      const fresh = decodeCiphertexts(body.cards, held.length);
      foulUnless(body.proofs.length === held.length * RECAST_PROOF_BYTES, "malformed");
      const proofs = split(body.proofs, RECAST_PROOF_BYTES);
      const holds = (proof, i) =>
        verifyRecast(decodeScalars(proof, 3), context, table.keys.get(seat), table.jointKey, held[i], fresh[i]);
      foulUnless(proofs.every(holds), "recast proof");
      return fresh;
    },
    apply(table, said) {
      table.deck = ciphertextsOf(table.pile).concat(...said.values());
      table.enter("blind");
    },
  },

  blind: {
    due: nextInTurn,
    judge(table, seat, body, context) {
      const key = decodePoint(body.key);
      const deck = decodeCiphertexts(body.cards, table.deck.length);
      foulUnless(verifySame(body.proof, context, "blind", key, table.deck.flat(), deck.flat()), "blind proof");
      return deck;
    },
    apply(table, said) {
      [table.deck] = said.values();
      if (++table.turnsTaken === table.stayers.length) table.enter("tag");
    },
  },

  tag: {
    due: all,
    judge: (table, seat, body, context) => provenShares(table, seat, body, context, "tag", table.deck),
    apply(table, said) {
      const given = [...said.values()];
      const tags = table.deck.map(([, B], i) => pointName(B.subtract(sum(given.map((shares) => shares[i])))));
      const [inPile, held] = [tags.slice(0, table.pile.length), tags.slice(table.pile.length)];
      rejectUnless(distinct(inPile) && distinct(held) && held.every((tag) => inPile.includes(tag)), "unplayable");
      table.pile = table.pile.filter((_, i) => !held.includes(inPile[i]));
      table.playOn();
    },
  },

  close: {
    due: all,
    judge() {},
    apply: (table) => table.enter(holders(table).length > 0 ? "show" : "over"),
  },

  show: {
    due: holders,
    judge: (table, seat, body, context) => open(table, seat, body, context, table.cardsOf(seat)),
    apply: (table) => table.enter("over"),
  },

  over: { due: () => [] },
};
