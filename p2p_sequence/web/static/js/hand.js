// My cards. Each keeps its button for as long as it is held, so only a new one is dealt in.

import { cardFace } from "./cards.js";
import { html, list, part, set, write } from "./dom.js";
import { cardName, words } from "./given.js";

/** @import { Aim } from "./aim.js" */

/** As the model writes a card that a replay cannot show. */
const FACE_DOWN = "?";

export class HandView {
  /** @param {(index: number) => void} onTap */
  constructor(onTap) {
    this.onTap = onTap;
    this.node = part("hand");
  }

  /** @param {Aim} aim */
  draw(aim) {
    const { cards, covered, title } = aim.hand;
    set(this.node, { "aria-label": title });
    const faces = [...cards.map((held) => held.card), ...Array(covered).fill(FACE_DOWN)];
    const buttons = list(this.node, faces, (card) => this.make(card));
    cards.forEach((held, index) => {
      if (held.card === FACE_DOWN) return;
      const card = cardName(held.card);
      const name = held.new ? words("card_new", { card }) : card;
      const button = set(buttons[index], {
        "aria-pressed": String(index === aim.index),
        "data-dead": held.dead,
        "data-new": held.new,
      });
      set(button.children[0], { "aria-label": held.tag ? `${name}, ${held.tag}` : name });
      write(button.children[1], held.tag || (held.new ? words("new") : ""));
    });
  }

  /** @param {string} card */
  make(card) {
    if (card === FACE_DOWN) {
      return html("span", { class: "card back", role: "img", title: words("face_down") });
    }
    const button = html(
      "button",
      { type: "button", class: "card", "data-card": card },
      set(cardFace(card), { role: "img", "aria-hidden": null }),
      html("span", { class: "ribbon", "aria-hidden": "true" }),
    );
    return set(button, { click: () => this.onTap([...this.node.children].indexOf(button)) });
  }
}
