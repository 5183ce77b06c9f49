// node vectors.js [FILE...]
// Checks every vector in protocol/vectors/, or in those of its files,
// prints each disagreement, and exits 1 if there is any.
import { isDeepStrictEqual } from "node:util";
import { fromHex, toHex } from "./bytes.js";
import { CARD_NUMBERS, readBytes, readJson } from "./data.js";
import {
  CARDS,
  decodeCiphertexts,
  decodePoint,
  decodePoints,
  decodeScalars,
  GENERATORS,
  POINT_BYTES,
  pointName,
} from "./group.js";
import { H, Stream } from "./hash.js";
import { decodeMessage, TAGS } from "./messages.js";
import { verifyKey, verifyRecast, verifySame, verifyShuffle } from "./proofs.js";
import { checkRecord } from "./record.js";
import { Rejection } from "./rejection.js";
import { isSignedBy, isSound } from "./signatures.js";

const point = (hex) => decodePoint(fromHex(hex));
const ciphertext = (hex) => decodeCiphertexts(fromHex(hex), 1)[0];
const scalars = (hex, count) => decodeScalars(fromHex(hex), count);
const countPoints = (hex) => Math.floor(fromHex(hex).length / POINT_BYTES);

/** For a vector with `valid`. Input that will not decode is refused. */
const validity = (accepts) => (vector) => {
  try {
    return [Boolean(accepts(vector)), vector.valid];
  } catch (error) {
    if (error instanceof Rejection) return [false, vector.valid];
    throw error;
  }
};

// By file and list. Each check gives `[what this checker finds, what the vector says]`.
const CHECKS = {
  "encodings.json": {
    hashes({ label, parts, digest }) {
      const decoded = parts.map((part) => (typeof part === "number" ? part : fromHex(part)));
      return [toHex(H(label, ...decoded)), digest];
    },
    streams(v) {
      const stream = new Stream(fromHex(v.seed));
      const blocks = v.blocks.map(() => toHex(stream.block()));
      return [
        [blocks, Number(stream.below(1000)), stream.shuffled(CARD_NUMBERS)],
        [v.blocks, v.then_below_1000, v.then_shuffled_0_to_103],
      ];
    },
    cards: (hex, i) => [pointName(CARDS[i]), hex],
    generators: (hex, i) => [pointName(GENERATORS[i]), hex],
    points: validity((v) => point(v.bytes)),
    scalars: validity((v) => scalars(v.bytes, 1)),
    messages: validity((v) => decodeMessage(fromHex(v.bytes), TAGS)),
    keys: validity((v) => isSound(fromHex(v.key))),
    signatures: validity((v) => isSignedBy(fromHex(v.key), v.tag, fromHex(v.payload), fromHex(v.signature))),
  },
  "proofs.json": {
    same: validity((v) => {
      const lists = [v.bases, v.images].map((hex) => decodePoints(fromHex(hex), countPoints(v.bases)));
      return verifySame(fromHex(v.proof), fromHex(v.context), v.label, point(v.key), ...lists);
    }),
    key: validity((v) => verifyKey(scalars(v.proof, 2), fromHex(v.context), point(v.key))),
    recast: validity((v) => {
      const statement = [point(v.key), point(v.joint), ciphertext(v.held), ciphertext(v.recast)];
      return verifyRecast(scalars(v.proof, 3), fromHex(v.context), ...statement);
    }),
    shuffle: validity((v) => {
      const count = Math.floor(countPoints(v.inputs) / 2);
      const decks = [v.inputs, v.outputs].map((hex) => decodeCiphertexts(fromHex(hex), count));
      const body = { commitments: fromHex(v.commitments), chain: fromHex(v.chain), scalars: fromHex(v.scalars) };
      return verifyShuffle(body, fromHex(v.context), point(v.key), ...decks);
    }),
  },
  "records.json": {
    records({ base, keep, append, verdict, rejection }) {
      const bytes = Buffer.concat([readBytes(`vectors/${base}`).subarray(0, keep), fromHex(append)]);
      return [checkRecord(bytes), verdict ? { valid: true, ...verdict } : { valid: false, rejection }];
    },
  },
};

CHECKS["version-2/encodings.json"] = CHECKS["encodings.json"];
CHECKS["version-2/records.json"] = CHECKS["records.json"];

function disagreement(check, vector, index) {
  // A list that is added later must fail here, not pass unseen.
  if (!check) return "there is no check for this list";
  const [found, expected] = check(vector, index);
  if (isDeepStrictEqual(found, expected)) return null;
  return `found ${JSON.stringify(found)}, expected ${JSON.stringify(expected)}`;
}

let total = 0;
let disagreements = 0;
for (const file of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS)) {
  const checks = CHECKS[file];
  for (const [list, vectors] of Object.entries(readJson(`vectors/${file}`))) {
    for (const [index, vector] of vectors.entries()) {
      total++;
      const problem = disagreement(checks[list], vector, index);
      if (problem === null) continue;
      disagreements++;
      console.log(`${file} ${list}[${index}]${vector.why ? ` (${vector.why})` : ""}: ${problem}`);
    }
  }
}
console.log(`${total} vectors, ${disagreements} disagreements`);
process.exitCode = disagreements === 0 ? 0 : 1;
