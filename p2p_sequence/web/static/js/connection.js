// Follows this viewer's model, and finds the laptop again by itself. stream.py is the other end.

import { words } from "./given.js";
import { pass } from "./pass.js";

/** The server writes every two seconds. A phone that loses its Wi-Fi hears only silence. */
const SILENCE_MS = 5000;
const RETRY_MS = [200, 500, 1000, 2000];

/** @import { Model } from "./model.js" */
/** @typedef {"live" | "cut-off" | "refused"} State */

export class Connection {
  /**
   * @param {(model: Model) => void} onModel
   * @param {(state: State) => void} onState
   */
  constructor(onModel, onState) {
    this.onModel = onModel;
    this.onState = onState;
    this.attempt = new AbortController();
    this.timer = 0;
    this.failures = 0;
    // A phone that was locked may have lost its socket and been told nothing.
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
    addEventListener("online", () => this.open());
    addEventListener("offline", () => this.retry());
  }

  async open() {
    this.stop();
    if (!pass()) return this.onState("refused");
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    this.expectWord();
    try {
      const response = await fetch("/api/models", { headers: { Authorization: pass() }, signal });
      if (response.status === 401) {
        this.stop();
        return this.onState("refused");
      }
      if (response.ok && response.body) await this.read(response.body);
    } catch (error) {
      // A fetch that fails throws a TypeError. The next attempt brings the whole model afresh.
      if (!signal.aborted && !(error instanceof TypeError)) console.error(error);
    }
    if (!signal.aborted) this.retry();
  }

  /** @param {ReadableStream<Uint8Array>} body */
  async read(body) {
    const reader = body.getReader();
    const decoder = new TextDecoder();
    let model = /** @type {Model} */ ({});
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      this.expectWord();
      const events = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n\n");
      unfinished = events.pop() ?? "";
      const changes = events.filter((event) => event.startsWith("data:"));
      if (changes.length) {
        model = Object.assign({}, model, ...changes.map((event) => JSON.parse(event.slice(5))));
        this.failures = 0;
        this.onState("live");
        this.onModel(model);
      }
    }
  }

  expectWord() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), SILENCE_MS);
  }

  /** Also after the laptop has closed the table, since `resume` may open it again. */
  retry() {
    this.stop();
    this.onState("cut-off");
    const delay = RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)];
    this.timer = setTimeout(() => this.open(), delay);
  }

  stop() {
    clearTimeout(this.timer);
    this.attempt.abort();
  }
}

/**
 * Posts `body`, or with none asks for `path`. It is never sent a second time.
 * @template [Answer={}]
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Partial<Answer> & {refusal?: string}>}
 */
export async function request(path, body) {
  const attempt = new AbortController();
  const timer = setTimeout(() => attempt.abort(), 2 * SILENCE_MS);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: pass(), "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: attempt.signal,
    });
    return await response.json();
  } catch {
    return /** @type {Partial<Answer> & {refusal: string}} */ ({ refusal: words("no_answer") });
  } finally {
    clearTimeout(timer);
  }
}
