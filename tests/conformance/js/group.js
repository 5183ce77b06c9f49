// "The group": secp256k1 and its encodings. Whatever will not decode is the foul `malformed`.
import { pippenger } from "@noble/curves/abstract/curve";
import { secp256k1 } from "@noble/curves/secp256k1";
import { bigEndian, split, toHex } from "./bytes.js";
import { CARD_NUMBERS } from "./data.js";
import { H } from "./hash.js";
import { memoise } from "./memo.js";
import { foulUnless } from "./rejection.js";

const { Point } = secp256k1;
export const { BASE: G, ZERO: O, Fn } = Point;
export const N = Fn.ORDER;
export const POINT_BYTES = 33;
export const SCALAR_BYTES = 32;

// Measured: for fewer terms than this, separate multiplications are faster.
const BUCKET_METHOD_FROM = 8;

// Encoding a point costs a field inversion, and most points are hashed many times.
const encodings = new WeakMap([[O, Buffer.alloc(POINT_BYTES)]]);

export function encodePoint(point) {
  if (!encodings.has(point)) encodings.set(point, point.is0() ? encodings.get(O) : point.toBytes(true));
  return encodings.get(point);
}

export const encodePoints = (points) => Buffer.concat(points.map(encodePoint));

const pointOrNull = memoise(
  (bytes) => bytes,
  (bytes) => {
    try {
      return Point.fromBytes(bytes);
    } catch {
      return null;
    }
  },
);

export function decodePoints(bytes, count) {
  foulUnless(bytes.length === count * POINT_BYTES, "malformed");
  const points = split(bytes, POINT_BYTES).map((part) => pointOrNull(part));
  foulUnless(!points.includes(null), "malformed");
  return points;
}

export const decodePoint = (bytes) => decodePoints(bytes, 1)[0];

export function decodeScalars(bytes, count) {
  foulUnless(bytes.length === count * SCALAR_BYTES, "malformed");
  const scalars = split(bytes, SCALAR_BYTES).map(bigEndian);
  foulUnless(scalars.every((scalar) => scalar < N), "malformed");
  return scalars;
}

/** Each ciphertext is the pair `[A, B]`. */
export function decodeCiphertexts(bytes, count) {
  const points = decodePoints(bytes, 2 * count);
  return Array.from({ length: count }, (_, i) => points.slice(2 * i, 2 * i + 2));
}

export const sum = (points) => points.reduce((total, point) => total.add(point), O);

/** Σ scalarsᵢ·pointsᵢ. A checker holds no secrets, so this need not take constant time. */
export function combine(scalars, points) {
  const reduced = scalars.map((scalar) => Fn.create(scalar));
  if (points.length >= BUCKET_METHOD_FROM) return pippenger(Point, Fn, points, reduced);
  return sum(points.map((point, i) => point.multiplyUnsafe(reduced[i])));
}

function hashToPoint(label, index) {
  for (let attempt = 0; ; attempt++) {
    const point = pointOrNull(Buffer.concat([Buffer.of(2), H(label, index, attempt)]));
    if (point) return point;
  }
}

export const CARDS = CARD_NUMBERS.map((number) => hashToPoint("card", number));
export const GENERATORS = Array.from({ length: CARDS.length + 1 }, (_, i) => hashToPoint("generator", i));

export const pointName = (point) => toHex(encodePoint(point));

const numbers = new Map(CARDS.map((card, number) => [pointName(card), number]));

/** The `i` for which `point` is Mᵢ, or undefined. */
export const cardNumber = (point) => numbers.get(pointName(point));
