// A browser's tabs share six connections to the laptop. Each tab's channel holds one, and opening
// another takes two. So only the tabs that were used last keep a channel, and the others rest.

const MOST_TABS = 4;

export class Tabs {
  /** @param {() => void} onChange called when `mustRest` has changed */
  constructor(onChange) {
    this.id = Math.random();
    /**
     * The open tabs that have been used since this one was.
     * @type {Set<number>}
     */
    this.ahead = new Set();
    this.others = new BroadcastChannel("tabs");
    this.others.addEventListener("message", ({ data: { id, open } }) => {
      const before = this.mustRest;
      if (open) this.ahead.add(id);
      else this.ahead.delete(id);
      if (this.mustRest !== before) onChange();
    });
    addEventListener("pagehide", () => this.others.postMessage({ id: this.id, open: false }));
  }

  get mustRest() {
    return this.ahead.size >= MOST_TABS;
  }

  comeToTheFront() {
    this.ahead.clear();
    this.others.postMessage({ id: this.id, open: true });
  }
}
