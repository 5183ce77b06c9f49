// My cards. Each keeps its button for as long as it is held, so only a new one is dealt in.

import { cardFace } from "./cards.js";
import { html, part, set, write } from "./dom.js";
import { cardName, words } from "./given.js";

/** @import { Aim } from "./aim.js" */

export class HandView {
  /** @param {(index: number) => void} onTap */
  constructor(onTap) {
    this.onTap = onTap;
    /** @type {HTMLElement[]} */
    this.buttons = [];
    this.node = set(part("hand"), { "aria-label": words("hand") });
  }

  /** @param {Aim} aim */
  draw(aim) {
    const { cards, covered } = aim.hand;
    const spare = this.buttons;
    /** @type {(card: string | undefined) => HTMLElement} */
    const buttonFor = (card) => {
      const index = spare.findIndex((button) => button.dataset.card === card);
      return index < 0 ? this.make(card) : spare.splice(index, 1)[0];
    };
    const faces = [...cards.map((held) => held.card), ...Array(covered)];
    this.buttons = faces.map(buttonFor);
    for (const button of spare) button.remove();
    this.buttons.forEach((button, index) => {
      const there = this.node.children[index] ?? null;
      if (there !== button) this.node.insertBefore(button, there);
    });
    cards.forEach((held, index) => {
      const card = cardName(held.card);
      const name = held.new ? words("card_new", { card }) : card;
      const button = set(this.buttons[index], {
        "aria-label": held.tag ? `${name}, ${held.tag}` : name,
        "aria-pressed": String(index === aim.index),
        "data-dead": held.dead,
        "data-new": held.new,
      });
      write(button.children[1], held.tag || (held.new ? words("new") : ""));
    });
  }

  /** @param {string | undefined} card */
  make(card) {
    if (!card) return html("span", { class: "card back", role: "img", title: words("face_down") });
    const button = html(
      "button",
      { type: "button", class: "card", "data-card": card },
      cardFace(card),
      html("span", { class: "ribbon" }),
    );
    return set(button, { click: () => this.onTap(this.buttons.indexOf(button)) });
  }
}
