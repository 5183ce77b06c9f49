// "Hashes": H and Stream.
import { createHash } from "node:crypto";
import { bigEndian, u32 } from "./bytes.js";

export const DOMAIN = "p2p-sequence/1/";

export const sha256 = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();

/** Each part is bytes, text or an integer. */
export function H(label, ...parts) {
  const encoded = [DOMAIN + label, ...parts].map((part) =>
    typeof part === "number" ? u32(part) : Buffer.from(part),
  );
  return sha256(...encoded.flatMap((part) => [u32(part.length), part]));
}

export class Stream {
  #seed;
  #counter = 0;

  constructor(seed) {
    this.#seed = seed;
  }

  block() {
    return H("stream", this.#seed, this.#counter++);
  }

  below(bound) {
    return bigEndian(this.block()) % BigInt(bound);
  }

  shuffled(list) {
    const copy = [...list];
    for (let i = copy.length - 1; i >= 1; i--) {
      const j = Number(this.below(i + 1));
      [copy[i], copy[j]] = [copy[j], copy[i]];
    }
    return copy;
  }
}
