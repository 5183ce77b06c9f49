// One encrypted channel to the laptop, inside plain HTTP. channel.py is the other end.
//
// After any failure the two ends may disagree about how many messages have passed, so the channel
// closes for good and nothing is sent a second time.

import { concat } from "./crypto/bytes.js";
import { Handshake } from "./crypto/noise.js";
import { LANGUAGE } from "./given.js";

/** @import { Cipher } from "./crypto/noise.js" */

const PROLOGUE = new TextEncoder().encode("p2p-sequence phones 1");
/** A request is padded to a whole number of these, so that every move has the same length. */
const BLOCK = 1024;
/** The laptop writes every two seconds. A phone that loses its Wi-Fi hears only silence. */
const SILENCE_MS = 5000;

export class Channel {
  /** @param {(updates: object[]) => void} onUpdates given all that arrived together */
  constructor(onUpdates = () => {}) {
    this.onUpdates = onUpdates;
    this.life = new AbortController();
    this.silence = 0;
    /** @type {{path: string, sending: Cipher} | undefined} */
    this.outlet = undefined;
    /**
     * Ends the wait for the handshake, or for the answer to the latest request.
     * @type {(answer?: object) => void}
     */
    this.settle = () => {};
    /** @type {Promise<object | undefined>} */
    this.queue = new Promise((resolve) => {
      this.settle = resolve;
    });
    /** Resolves once the channel has closed, for whatever reason. */
    this.closed = this.listen()
      .catch((error) => {
        // A fetch that fails throws a TypeError.
        if (this.isOpen && !(error instanceof TypeError)) console.warn(error);
      })
      .finally(() => this.close());
  }

  get isOpen() {
    return !this.life.signal.aborted;
  }

  close() {
    clearTimeout(this.silence);
    this.life.abort();
    this.settle();
  }

  /**
   * Requests go one at a time, since two on different connections could overtake each other.
   * @param {object} request
   * @returns the answer, or nothing if the channel closed first
   */
  ask(request) {
    this.queue = this.queue.then(() => this.send(request));
    return this.queue;
  }

  /**
   * @param {object} request
   * @returns {Promise<object | undefined>}
   */
  async send(request) {
    if (!this.outlet || !this.isOpen) return undefined;
    const answer = new Promise((resolve) => {
      this.settle = resolve;
    });
    const patience = setTimeout(() => this.close(), SILENCE_MS);
    this.post(this.outlet.path, this.outlet.sending.seal(padded(request)))
      .then(async (response) => {
        if (response.ok) return;
        // Too long, or one too many: the person can do something about those.
        const explained = [413, 429].includes(response.status);
        if (explained) this.settle({ refusal: await response.text() });
        this.close();
      })
      .catch(() => this.close());
    return answer.finally(() => clearTimeout(patience));
  }

  async listen() {
    const handshake = new Handshake(PROLOGUE);
    this.expectWord();
    const response = await this.post(`/channel?language=${LANGUAGE}`, handshake.greeting);
    if (!response.ok || !response.body) return;
    const decoder = new TextDecoder();
    /** @type {Cipher | undefined} */
    let receiving;
    let unfinished = "";
    for await (const messages of messagesIn(response.body)) {
      if (!this.isOpen) return;
      for (const message of messages) {
        if (receiving) unfinished += decoder.decode(receiving.unseal(message), { stream: true });
        else receiving = this.begin(handshake.finish(message));
        this.expectWord();
      }
      const lines = unfinished.split("\n");
      unfinished = lines.pop() ?? "";
      this.hear(lines.map((line) => JSON.parse(line)));
    }
  }

  /** @param {{payload: Uint8Array, sending: Cipher, receiving: Cipher}} agreed */
  begin({ payload, sending, receiving }) {
    const { channel } = JSON.parse(new TextDecoder().decode(payload));
    this.outlet = { path: `/channel/${channel}`, sending };
    this.settle();
    return receiving;
  }

  /** @param {{answer?: object, model?: object}[]} lines */
  hear(lines) {
    for (const { answer } of lines) if (answer) this.settle(answer);
    const updates = lines.flatMap(({ model }) => model ?? []);
    if (updates.length) this.onUpdates(updates);
  }

  expectWord() {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.close(), SILENCE_MS);
  }

  /**
   * Without `no-store`, Firefox holds a second tab's request until the first tab's has ended.
   * @param {string} path
   * @param {BufferSource} body
   */
  post(path, body) {
    return fetch(path, { method: "POST", body, cache: "no-store", signal: this.life.signal });
  }
}

/** @param {object} request */
function padded(request) {
  const text = new TextEncoder().encode(JSON.stringify(request));
  const line = new Uint8Array(Math.ceil(text.length / BLOCK) * BLOCK).fill(0x20);
  line.set(text);
  return line;
}

/**
 * For each piece of the stream that arrives, the messages that it completes.
 * @param {ReadableStream<Uint8Array>} stream
 */
async function* messagesIn(stream) {
  const reader = stream.getReader();
  let rest = new Uint8Array(0);
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    rest = concat(rest, piece.value);
    const messages = [];
    while (rest.length >= 2) {
      const end = 2 + 256 * rest[0] + rest[1];
      if (rest.length < end) break;
      messages.push(rest.subarray(2, end));
      rest = rest.subarray(end);
    }
    yield messages;
  }
}
