// ChaCha20, Poly1305 and the authenticated cipher made of them, as in section 2 of RFC 8439.

import { concat, toBytes, toNumber, viewOf } from "./bytes.js";

const CONSTANTS = new TextEncoder().encode("expand 32-byte k");
const P = 2n ** 130n - 5n;
const CLAMP = 0x0ffffffc0ffffffc0ffffffc0fffffffn;
const TAG_BYTES = 16;

/**
 * @param {Int32Array} x
 * @param {number} a
 * @param {number} b
 * @param {number} c
 * @param {number} d
 */
function quarterRound(x, a, b, c, d) {
  x[a] += x[b];
  x[d] = rotate(x[d] ^ x[a], 16);
  x[c] += x[d];
  x[b] = rotate(x[b] ^ x[c], 12);
  x[a] += x[b];
  x[d] = rotate(x[d] ^ x[a], 8);
  x[c] += x[d];
  x[b] = rotate(x[b] ^ x[c], 7);
}

/**
 * @param {number} word
 * @param {number} by
 */
function rotate(word, by) {
  return (word << by) | (word >>> (32 - by));
}

/**
 * @param {Uint8Array} key 32 bytes
 * @param {number} counter
 * @param {Uint8Array} nonce 12 bytes
 * @param {Uint8Array} text
 */
export function chacha20(key, counter, nonce, text) {
  const start = viewOf(concat(CONSTANTS, key, toBytes(counter, 4), nonce));
  const state = Int32Array.from({ length: 16 }, (_, at) => start.getInt32(4 * at, true));
  const x = new Int32Array(16);
  const blocks = concat(text, new Uint8Array(-text.length & 63));
  const words = viewOf(blocks);
  for (let block = 0; block < blocks.length; block += 64) {
    x.set(state);
    for (let round = 0; round < 10; round++) {
      quarterRound(x, 0, 4, 8, 12);
      quarterRound(x, 1, 5, 9, 13);
      quarterRound(x, 2, 6, 10, 14);
      quarterRound(x, 3, 7, 11, 15);
      quarterRound(x, 0, 5, 10, 15);
      quarterRound(x, 1, 6, 11, 12);
      quarterRound(x, 2, 7, 8, 13);
      quarterRound(x, 3, 4, 9, 14);
    }
    for (let word = 0; word < 16; word++) {
      const at = block + 4 * word;
      words.setInt32(at, words.getInt32(at, true) ^ (x[word] + state[word]), true);
    }
    state[12]++;
  }
  return blocks.subarray(0, text.length);
}

/**
 * BigInt does not promise constant time, but each key serves one message.
 * @param {Uint8Array} key 32 bytes
 * @param {Uint8Array} message
 */
export function poly1305(key, message) {
  const r = toNumber(key.subarray(0, 16)) & CLAMP;
  const view = viewOf(message);
  let sum = 0n;
  let at = 0;
  for (; at + 16 <= message.length; at += 16) {
    const block = view.getBigUint64(at, true) | (view.getBigUint64(at + 8, true) << 64n);
    sum = ((sum + block + 2n ** 128n) * r) % P;
  }
  if (at < message.length) sum = ((sum + toNumber(concat(message.subarray(at), [1]))) * r) % P;
  return toBytes(sum + toNumber(key.subarray(16)), TAG_BYTES);
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} nonce
 * @param {Uint8Array} associated
 * @param {Uint8Array} ciphertext
 */
function tagOf(key, nonce, associated, ciphertext) {
  const parts = [associated, ciphertext];
  const padded = parts.flatMap((part) => [part, new Uint8Array(-part.length & 15)]);
  const lengths = parts.map((part) => toBytes(part.length, 8));
  return poly1305(chacha20(key, 0, nonce, new Uint8Array(32)), concat(...padded, ...lengths));
}

/**
 * @param {Uint8Array} key 32 bytes
 * @param {Uint8Array} nonce 12 bytes, never used before with this key
 * @param {Uint8Array} associated
 * @param {Uint8Array} plaintext
 */
export function seal(key, nonce, associated, plaintext) {
  const ciphertext = chacha20(key, 1, nonce, plaintext);
  return concat(ciphertext, tagOf(key, nonce, associated, ciphertext));
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} nonce
 * @param {Uint8Array} associated
 * @param {Uint8Array} sealed
 * @returns the plaintext, or null unless `seal` made exactly this from the same three
 */
export function unseal(key, nonce, associated, sealed) {
  if (sealed.length < TAG_BYTES) return null;
  const ciphertext = sealed.subarray(0, -TAG_BYTES);
  const shown = sealed.subarray(-TAG_BYTES);
  // Every byte is compared, so that the time taken does not say how many were right.
  const tag = tagOf(key, nonce, associated, ciphertext);
  const differs = tag.reduce((bits, byte, at) => bits | (byte ^ shown[at]), 0);
  return differs ? null : chacha20(key, 1, nonce, ciphertext);
}
