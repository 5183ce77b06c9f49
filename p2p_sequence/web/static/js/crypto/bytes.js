// Strings of bytes, and the little-endian numbers that X25519 and Poly1305 read them as.

/** @param {ArrayLike<number>[]} parts */
export function concat(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** @param {Uint8Array} bytes */
export function viewOf(bytes) {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** @param {Uint8Array} bytes */
export function toNumber(bytes) {
  return bytes.reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);
}

/**
 * What does not fit in `length` bytes is dropped.
 * @param {bigint | number} number
 * @param {number} length
 */
export function toBytes(number, length) {
  return Uint8Array.from({ length }, (_, at) => Number((BigInt(number) >> BigInt(8 * at)) & 255n));
}
