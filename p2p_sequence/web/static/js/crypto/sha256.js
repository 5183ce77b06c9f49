// SHA-256 (RFC 6234), with HMAC (RFC 2104) and HKDF (RFC 5869) over it.

import { concat, toBytes, viewOf } from "./bytes.js";

const BLOCK = 64;
/** The first 64. */
const PRIMES = Array.from({ length: 310 }, (_, at) => at + 2).filter((number, _, all) =>
  all.every((divisor) => divisor >= number || number % divisor),
);
const INITIAL = PRIMES.slice(0, 8).map((prime) => fractionOfRoot(prime, 2n));
const K = PRIMES.map((prime) => fractionOfRoot(prime, 3n));

/**
 * The first 32 bits after the point. It uses whole numbers, since browsers differ in `Math.cbrt`.
 * @param {number} prime
 * @param {bigint} degree
 */
function fractionOfRoot(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 35n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(root & 0xffffffffn);
}

/**
 * @param {number} word
 * @param {number} by
 */
function rotate(word, by) {
  return (word >>> by) | (word << (32 - by));
}

/** @param {Uint8Array} message */
export function sha256(message) {
  const zeros = new Uint8Array(-(message.length + 9) & (BLOCK - 1));
  const padded = viewOf(concat(message, [0x80], zeros, toBytes(8 * message.length, 8).reverse()));
  // Storing in an Int32Array, like `| 0`, reduces a sum modulo 2 to the 32.
  const hash = Int32Array.from(INITIAL);
  const w = new Int32Array(64);
  for (let start = 0; start < padded.byteLength; start += BLOCK) {
    for (let t = 0; t < 16; t++) w[t] = padded.getInt32(start + 4 * t);
    for (let t = 16; t < 64; t++) {
      const s0 = rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ (w[t - 15] >>> 3);
      const s1 = rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ (w[t - 2] >>> 10);
      w[t] = s1 + w[t - 7] + s0 + w[t - 16];
    }
    let [a, b, c, d, e, f, g, h] = hash;
    for (let t = 0; t < 64; t++) {
      const choice = (e & f) ^ (~e & g);
      const majority = (a & b) ^ (a & c) ^ (b & c);
      const t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + K[t] + w[t];
      const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
      [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    }
    for (const [at, word] of [a, b, c, d, e, f, g, h].entries()) hash[at] += word;
  }
  const digest = new Uint8Array(32);
  for (const [at, word] of hash.entries()) viewOf(digest).setInt32(4 * at, word);
  return digest;
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} message
 */
export function hmac(key, message) {
  const block = new Uint8Array(BLOCK);
  block.set(key.length > BLOCK ? sha256(key) : key);
  const [inner, outer] = [0x36, 0x5c].map((pad) => block.map((byte) => byte ^ pad));
  return sha256(concat(outer, sha256(concat(inner, message))));
}

/**
 * The first two blocks, with no `info`, which is all that Noise asks for.
 * @param {Uint8Array} salt
 * @param {Uint8Array} secret
 */
export function hkdf(salt, secret) {
  const key = hmac(salt, secret);
  const first = hmac(key, Uint8Array.of(1));
  return [first, hmac(key, concat(first, [2]))];
}
