// The controls of a replay. They are made once, so that the slider can be dragged while it plays.

import { performWith } from "./actions.js";
import { art, fill, html, part, set, write } from "./dom.js";
import { words } from "./given.js";
import { actionNamed, blankModel } from "./model.js";

/** @import { Model } from "./model.js" */

/** Each button's action, its argument, its picture and its words. */
const STEPS = [
  ["turning", "-1", "skip-back", "replay_turning_back"],
  ["step", "-1", "back", "replay_back"],
  ["step", "1", "on", "replay_on"],
  ["turning", "1", "skip-on", "replay_turning_on"],
];

export class ReplayControls {
  constructor() {
    this.model = blankModel("");
    this.seeking = false;
    this.slider = html("input", { type: "range", min: 0, "aria-label": words("replay_position") });
    this.slider.addEventListener("input", () => this.seek());
    this.position = html("span", { class: "position" });
    const buttons = STEPS.map(([name, value, picture, label]) => {
      const click = () => this.act(name, value);
      return html("button", { type: "button", "aria-label": words(label), click }, art(picture));
    });
    fill(part("replay"), ...buttons, this.slider, this.position);
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  async act(name, value) {
    const action = actionNamed(this.model, name);
    if (action) await performWith(action, value);
  }

  /** One request at a time, and the last is for wherever the slider came to rest. */
  async seek() {
    if (this.seeking) return;
    this.seeking = true;
    for (let asked = ""; asked !== this.slider.value; ) {
      asked = this.slider.value;
      await this.act("go", asked);
    }
    this.seeking = false;
  }

  /** @param {Model} model */
  update(model) {
    this.model = model;
    const { replay } = model;
    set(part("replay"), { hidden: !replay });
    if (!replay) return;
    set(this.slider, { max: replay.last });
    if (!this.seeking) this.slider.value = String(replay.at);
    write(this.position, `${replay.at}/${replay.last}`);
  }
}
