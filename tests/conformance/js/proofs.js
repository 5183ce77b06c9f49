// The verifiers of the three proofs. The letters are those of the specification.
import { bigEndian, equal } from "./bytes.js";
import {
  combine,
  decodePoints,
  decodeScalars,
  encodePoint,
  encodePoints,
  Fn,
  G,
  GENERATORS,
  N,
  O,
  sum,
} from "./group.js";
import { H, sha256, Stream } from "./hash.js";
import { memoise } from "./memo.js";

const BIP374_TAG = sha256(Buffer.from("BIP0374/challenge"));

const challenge = (label, ...parts) => bigEndian(H(label, ...parts)) % N;

const sameMessage = (context, label, X, bases, images) =>
  H(label, context, encodePoint(X), encodePoints(bases), encodePoints(images));

/** `Same`. Its proof stays bytes, since `e` is a digest and need not be below N. */
export const verifySame = memoise(
  (proof, ...statement) => Buffer.concat([sameMessage(...statement), proof]),
  (proof, context, label, X, bases, images) => {
    const m = sameMessage(context, label, X, bases, images);
    const stream = new Stream(m);
    const weights = bases.map((_, i) => (i === 0 ? 1n : stream.below(N)));
    const digest = proof.subarray(0, 32);
    const [e, s] = [bigEndian(digest), bigEndian(proof.subarray(32))];
    if (s >= N) return false;
    const [B, C] = [combine(weights, bases), combine(weights, images)];
    const points = [X, B, C, G, combine([s, -e], [G, X]), combine([s, -e], [B, C])];
    if (points.some((point) => point.is0())) return false;
    return equal(digest, sha256(BIP374_TAG, BIP374_TAG, encodePoints(points), m));
  },
);

/** `Knows`, for a proof that has been decoded to scalars. */
const verifyKnows = memoise(
  (proof, context, label, equations, extra) =>
    H(label, context, proof.join(), ...equations.map(encodePoints), encodePoints(extra)),
  ([c, ...responses], context, label, equations, extra) => {
    const T = equations.map((equation) => combine([-c, ...responses], equation));
    const statement = encodePoints([...equations.flat(), ...extra]);
    return c === challenge(label, context, statement, encodePoints(T));
  },
);

export const verifyKey = (proof, context, X) => verifyKnows(proof, context, "key proof", [[X, G]], []);

export function verifyRecast(proof, context, X, Y, [A, C], [newA, newB]) {
  const equations = [
    [X, G, O],
    [newA, O, G],
    [C.subtract(newB), A, Y.negate()],
  ];
  return verifyKnows(proof, context, "recast proof", equations, [C, newB]);
}

const shuffleSeed = (body, context, Y, inputs, outputs) =>
  H("shuffle weights", context, ...[[Y], inputs.flat(), outputs.flat()].map(encodePoints), body.commitments);

/** The proof of a shuffle, from the undecoded fields of a `prove` body. */
export const verifyShuffle = memoise(
  (body, ...statement) => H("memo", shuffleSeed(body, ...statement), body.chain, body.scalars),
  (body, context, Y, inputs, outputs) => {
    const n = inputs.length;
    const commitments = decodePoints(body.commitments, n);
    const [h0, ...h] = GENERATORS.slice(0, n + 1);
    const chain = [h0, ...decodePoints(body.chain, n)];
    const [c, s1, s2, s3, s4, ...rest] = decodeScalars(body.scalars, 5 + 2 * n);
    const [sHat, sPrime] = [rest.slice(0, n), rest.slice(n)];

    const seed = shuffleSeed(body, context, Y, inputs, outputs);
    const stream = new Stream(seed);
    const u = inputs.map(() => stream.below(N));
    const product = u.reduce((a, b) => Fn.mul(a, b), 1n);

    // t₃, t₄ and t₅ all have the form s·base + Σs′ᵢ·afterᵢ − cΣuᵢ·beforeᵢ.
    const weights = [...sPrime, ...u.map((weight) => -c * weight)];
    const permuted = (s, base, after, before) => combine([s, ...weights], [base, ...after, ...before]);
    const half = (deck, side) => deck.map((ciphertext) => ciphertext[side]);
    const t = [
      combine([s1, -c], [G, sum(commitments).subtract(sum(h))]),
      combine([s2, -c, c * product], [G, chain[n], h0]),
      permuted(s3, G, h, commitments),
      permuted(-s4, G, half(outputs, 0), half(inputs, 0)),
      permuted(-s4, Y, half(outputs, 1), half(inputs, 1)),
      ...sHat.map((s, i) => combine([s, sPrime[i], -c], [G, chain[i], chain[i + 1]])),
    ];
    return c === challenge("shuffle challenge", seed, body.chain, encodePoints(t));
  },
);
