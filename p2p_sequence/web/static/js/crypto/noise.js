// The initiator of Noise_NN_25519_ChaChaPoly_SHA256, from revision 34 of the Noise specification.
// noise.py is the responder.
//
//   -> e
//   <- e, ee

import { concat, toBytes } from "./bytes.js";
import { seal, unseal } from "./chacha20poly1305.js";
import { hkdf, sha256 } from "./sha256.js";
import { BASE_POINT, x25519 } from "./x25519.js";

/** It is exactly as long as a hash, so it is used as it is. */
const NAME = new TextEncoder().encode("Noise_NN_25519_ChaChaPoly_SHA256");
const NOTHING = new Uint8Array(0);
const KEY_BYTES = 32;

/** The bytes are not the next message that the other end sealed. */
export class NotGenuine extends Error {}

/** One direction. Messages are counted, so each opens only once and only in its turn. */
export class Cipher {
  /** @param {Uint8Array} key */
  constructor(key) {
    this.key = key;
    this.count = 0;
  }

  get nonce() {
    return concat([0, 0, 0, 0], toBytes(this.count, 8));
  }

  /** @param {Uint8Array} plaintext */
  seal(plaintext) {
    const sealed = seal(this.key, this.nonce, NOTHING, plaintext);
    this.count++;
    return sealed;
  }

  /**
   * @param {Uint8Array} sealed
   * @param {Uint8Array} associated
   */
  unseal(sealed, associated = NOTHING) {
    const plaintext = unseal(this.key, this.nonce, associated, sealed);
    if (!plaintext) throw new NotGenuine();
    this.count++;
    return plaintext;
  }
}

export class Handshake {
  /** @param {Uint8Array} prologue */
  constructor(prologue) {
    this.prologue = prologue;
    this.secret = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
    /** The first message: a fresh public key, and no payload. */
    this.greeting = x25519(this.secret, BASE_POINT);
  }

  /** @param {Uint8Array} reply the second message */
  finish(reply) {
    const theirs = reply.subarray(0, KEY_BYTES);
    const shared = x25519(this.secret, theirs);
    // A point of small order gives zeros, which anybody could work out.
    if (!shared.some(Boolean)) throw new NotGenuine();
    let hash = NAME;
    for (const part of [this.prologue, this.greeting, NOTHING, theirs]) {
      hash = sha256(concat(hash, part));
    }
    const [chainingKey, key] = hkdf(NAME, shared);
    const payload = new Cipher(key).unseal(reply.subarray(KEY_BYTES), hash);
    const [sending, receiving] = hkdf(chainingKey, NOTHING).map((each) => new Cipher(each));
    return { payload, sending, receiving };
  }
}
