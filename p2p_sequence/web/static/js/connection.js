// Follows this viewer's model, and finds the laptop again by itself. visit.py is the other end.

import { Channel } from "./channel.js";
import { words } from "./given.js";
import { updated } from "./model.js";
import { pass } from "./pass.js";
import { Tabs } from "./tabs.js";

const RETRY_MS = [200, 500, 1000, 2000];

/** @import { Model } from "./model.js" */
/** @typedef {"live" | "cut-off" | "refused" | "resting"} State */

/**
 * The channel on which this page shows its pass, and so the one that carries its requests.
 * @type {Channel | undefined}
 */
let current;

export class Connection {
  /**
   * @param {(model: Model) => void} onModel
   * @param {(state: State) => void} onState
   */
  constructor(onModel, onState) {
    this.onModel = onModel;
    this.onState = onState;
    this.timer = 0;
    this.failures = 0;
    this.tabs = new Tabs(() => this.connect());
    // A phone that was locked may have lost its socket and been told nothing.
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
    addEventListener("pointerdown", () =>
      this.tabs.mustRest ? this.open() : this.tabs.comeToTheFront(),
    );
    addEventListener("online", () => this.connect());
    addEventListener("offline", () => this.retry("cut-off"));
  }

  /** Because the person has turned to this tab. */
  open() {
    this.tabs.comeToTheFront();
    this.connect();
  }

  async connect() {
    this.stop();
    if (this.tabs.mustRest) return this.onState("resting");
    if (!pass()) return this.onState("refused");
    let model = /** @type {Model} */ ({});
    const channel = new Channel((updates) => {
      model = updates.reduce(updated, model);
      this.failures = 0;
      this.onState("live");
      this.onModel(model);
    });
    current = channel;
    /** @type {{refusal?: string} | undefined} */
    const answer = await channel.ask({ want: "models", pass: pass() });
    if (current !== channel) return;
    // Only a refusal from inside the channel is the laptop's word on the pass.
    if (answer?.refusal && channel.isOpen) return this.retry("refused");
    await channel.closed;
    if (current === channel) this.retry("cut-off");
  }

  /**
   * Also after the laptop has closed the table or opened another, since `resume` may bring it back.
   * @param {State} state
   */
  retry(state) {
    this.stop();
    this.onState(state);
    const delay = RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)];
    this.timer = setTimeout(() => this.connect(), delay);
  }

  stop() {
    clearTimeout(this.timer);
    current?.close();
    current = undefined;
  }
}

/**
 * It is never sent a second time.
 * @template [Answer={}]
 * @param {object} content
 * @returns {Promise<Partial<Answer> & {refusal?: string, unanswered?: true}>}
 */
export async function request(content, channel = current) {
  const answer = (await channel?.ask(content)) ?? { refusal: words("no_answer"), unanswered: true };
  return /** @type {Partial<Answer> & {refusal?: string}} */ (answer);
}

/**
 * A channel without a pass lasts only seconds, so this opens one of its own.
 * @param {object} content
 */
export function requestWithoutPass(content) {
  const channel = new Channel();
  return request(content, channel).finally(() => channel.close());
}
