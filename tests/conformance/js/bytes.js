// Small operations on byte strings.

export const equal = (a, b) => Buffer.compare(a, b) === 0;
export const toHex = (bytes) => Buffer.from(bytes).toString("hex");
export const fromHex = (hex) => Buffer.from(hex, "hex");
export const bigEndian = (bytes) => BigInt(`0x0${toHex(bytes)}`);
export const littleEndian = (bytes) => bigEndian(Buffer.from(bytes).reverse());

export function u32(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}

export function split(bytes, size) {
  const count = Math.ceil(bytes.length / size);
  return Array.from({ length: count }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
}
