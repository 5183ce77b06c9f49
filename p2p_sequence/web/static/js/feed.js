// The last moves, the news and the chat.

import { send } from "./actions.js";
import { chip, withCards } from "./cards.js";
import { isShowing, openDialog } from "./dialog.js";
import { art, fill, html, list, part, set } from "./dom.js";
import { textForm } from "./form.js";
import { words } from "./given.js";
import { actionNamed, blankModel } from "./model.js";
import { toast } from "./toast.js";

/** @import { Content } from "./dialog.js" */
/** @import { Model, News } from "./model.js" */

const LINES_IN_VIEW = 6;
const LONGEST_TOAST = 66;

/** @param {News} item */
function line({ kind, text, tone, facts }) {
  const attributes = { "data-tone": tone, "data-kind": kind };
  if (kind !== "chat" || !facts.text) return html("p", attributes, ...withCards(text));
  return html("p", attributes, text.slice(0, -facts.text.length), html("bdi", {}, facts.text));
}

/**
 * Newest first. At a table, layout.css stacks them upwards and leaves out lines that do not fit.
 * @template Item
 * @param {Item[]} items
 */
const latest = (items) => items.slice(-LINES_IN_VIEW).reverse();

export class Feed {
  constructor() {
    this.model = blankModel("");
    /** @type {Content} */
    this.chat = {
      title: words("chat"),
      source: (model) => model.feed,
      body: (model) => [html("div", { class: "chat" }, ...model.feed.map(line))],
      fromEnd: true,
    };
    set(fill(part("open-chat"), art("chat")), { click: () => this.open() });
    this.markUnread(false);
  }

  open() {
    const say = actionNamed(this.model, "say");
    this.chat.foot =
      say &&
      textForm(say.consequence || say.label, say.label, { enterkeyhint: "send" }, async (text) =>
        text.trim() ? send(actionNamed(this.model, "say") ?? say, text) : "",
      );
    openDialog(this.chat);
    this.markUnread(false);
  }

  /** @param {boolean} unread */
  markUnread(unread) {
    const label = words(unread ? "chat_unread" : "chat");
    set(part("open-chat"), { "aria-label": label, "data-unread": unread });
  }

  /** @param {Model} model */
  update(model) {
    const before = this.model;
    this.model = model;
    set(part("open-chat"), { hidden: !model.table });
    list(part("feed"), latest(model.feed), line);
    const moves = latest(model.moves).map(({ seat, text }) => ({
      team: model.table?.seats[seat]?.team ?? 0,
      text,
    }));
    list(part("moves"), moves, ({ team, text }) =>
      html("p", {}, chip(team), html("span", {}, ...withCards(text))),
    );
    if (before.table) this.announce(before, model);
  }

  /**
   * @param {Model} before
   * @param {Model} model
   */
  announce(before, model) {
    const news = model.feed.filter((item) => !before.feed.some((it) => it.number === item.number));
    const moves = model.moves.filter((move) => !before.moves.some((it) => it.n === move.n));
    const announcer = part("announcer");
    announcer.append(...[...moves, ...news].map(({ text }) => html("p", {}, text)));
    while (announcer.children.length > LINES_IN_VIEW) announcer.children[0].remove();

    const loudest = news.filter((item) => item.tone !== "faint").pop();
    if (!loudest || isShowing(this.chat)) return;
    if (news.some((item) => item.kind === "chat")) this.markUnread(true);
    // In a lobby the feed may be below the fold, or behind the buttons at the foot.
    const { top, height } = part("feed").getBoundingClientRect();
    if (height && top < 0.75 * innerHeight) return;
    // A long line would cover the board, and the chat has all of it.
    const letters = [...loudest.text];
    toast(
      letters.length > LONGEST_TOAST
        ? `${letters.slice(0, LONGEST_TOAST).join("")}…`
        : loudest.text,
      "news",
    );
  }
}
