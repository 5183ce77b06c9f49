// X25519, as in section 5 of RFC 7748, whose names it keeps.
//
// BigInt does not promise constant time. A key is made for one handshake and multiplies twice, so
// there is no series of timings to learn it from.

import { toBytes, toNumber } from "./bytes.js";

const P = 2n ** 255n - 19n;
const A24 = 121665n;
const LOW_255_BITS = 2n ** 255n - 1n;

export const BASE_POINT = toBytes(9, 32);

/**
 * @param {Uint8Array} scalar 32 bytes
 * @param {Uint8Array} point 32 bytes
 */
export function x25519(scalar, point) {
  const k = (toNumber(scalar) & LOW_255_BITS & ~7n) | (1n << 254n);
  const x1 = toNumber(point) & LOW_255_BITS;
  let [x2, z2, x3, z3] = [1n, 0n, x1, 1n];
  for (let t = 254n; t >= 0n; t--) {
    const bit = (k >> t) & 1n;
    [x2, x3] = swapIf(bit, x2, x3);
    [z2, z3] = swapIf(bit, z2, z3);
    const aa = (x2 + z2) ** 2n % P;
    const bb = (x2 - z2) ** 2n % P;
    const e = aa - bb;
    const da = ((x3 - z3) * (x2 + z2)) % P;
    const cb = ((x3 + z3) * (x2 - z2)) % P;
    [x2, x3] = swapIf(bit, (aa * bb) % P, (da + cb) ** 2n % P);
    [z2, z3] = swapIf(bit, (e * (aa + A24 * e)) % P, (x1 * (da - cb) ** 2n) % P);
  }
  // `%` keeps the sign, so any value so far may be negative.
  return toBytes((((x2 * inverse(z2)) % P) + P) % P, 32);
}

/**
 * @param {bigint} bit
 * @param {bigint} a
 * @param {bigint} b
 */
function swapIf(bit, a, b) {
  const difference = -bit & (a ^ b);
  return [a ^ difference, b ^ difference];
}

/**
 * `z` to the power of P - 2.
 * @param {bigint} z
 */
function inverse(z) {
  let power = 1n;
  for (const digit of (P - 2n).toString(2)) {
    power = (power * power * (digit === "1" ? z : 1n)) % P;
  }
  return power;
}
