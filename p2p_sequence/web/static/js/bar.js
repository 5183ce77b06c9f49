// The bar at the top: whose turn it is, my team, and the clock or the progress of a shuffle.

import { asText, chip } from "./cards.js";
import { art, fill, part, redraw, set, write } from "./dom.js";
import { words } from "./given.js";
import { showMenu } from "./menu.js";
import { showHelp } from "./sheets.js";

/** @import { Clock, Model } from "./model.js" */

const TITLE = document.title;

export class Bar {
  constructor() {
    /** @type {Clock | null} */
    this.clock = null;
    this.deadline = 0;
    this.ticker = 0;
    set(fill(part("open-menu"), art("menu")), { "aria-label": words("menu"), click: showMenu });
    set(part("open-help"), { "aria-label": words("help"), click: showHelp });
  }

  /** @param {Model} model */
  update({ status, title, me, table, clock, progress, replay }) {
    write(part("status"), asText(status.text || title || TITLE));
    set(part("bar"), { "data-tone": status.tone, "data-urgent": Boolean(clock?.urgent) });
    set(part("open-help"), { hidden: !table });
    const tab = me?.my_turn ? words("title_my_turn") : TITLE;
    if (document.title !== tab) document.title = tab;
    const team = me?.team ?? table?.seats.find((seat) => seat.moving && !replay)?.team;
    redraw(part("my-chip"), [team], () => [team !== undefined && chip(team)]);

    if (clock && clock !== this.clock) this.deadline = performance.now() + clock.left * 1000;
    this.clock = clock;
    clearInterval(this.ticker);
    if (clock) {
      this.ticker = setInterval(() => this.tick(clock), 250);
      this.tick(clock);
    } else {
      write(part("seconds"), "");
      const label = words("shuffling");
      set(part("time"), { hidden: progress === null, value: progress, "aria-label": label });
    }
  }

  /** @param {Clock} clock */
  tick(clock) {
    const left = Math.max(0, (this.deadline - performance.now()) / 1000);
    write(part("seconds"), words("seconds", { seconds: Math.ceil(left) }));
    set(part("time"), { hidden: false, value: left / clock.total, "aria-label": clock.text });
  }
}
