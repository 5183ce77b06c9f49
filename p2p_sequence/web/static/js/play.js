// Making a move: the board, the hand, the caption that explains a tap, and the button that confirms.

import { act, perform } from "./actions.js";
import { Aim } from "./aim.js";
import { BoardView, describeSpace } from "./board.js";
import { withCards } from "./cards.js";
import { art, fill, html, part, redraw, set } from "./dom.js";
import { words } from "./given.js";
import { HandView } from "./hand.js";
import { hold, release } from "./holding.js";
import { actionNamed, blankModel } from "./model.js";
import { toast } from "./toast.js";

/** @import { Line, Model } from "./model.js" */

export class Play {
  constructor() {
    this.model = blankModel("");
    this.aim = new Aim();
    /**
     * The subject of the move that was just sent, until the model has moved on from it.
     * @type {string | undefined}
     */
    this.sent = undefined;
    /**
     * The subject of a move that got no answer. The next model shows whether it was made.
     * @type {string | undefined}
     */
    this.inDoubt = undefined;
    /** Whether a hint has come since the last tap. */
    this.hintIsNew = false;
    this.board = new BoardView((space) => this.picked(() => this.aim.pickSpace(space)));
    this.hand = new HandView((index) => this.picked(() => this.aim.pickCard(index)));

    this.confirm = html("button", { type: "button", class: "primary", "data-confirm": true });
    this.confirm.addEventListener("click", () => this.move());
    // A finger's click comes a frame or two after it lifts, and by then the move can be made.
    this.confirm.addEventListener("pointerup", (event) => liftedOn(event) && this.move());
    // Enter held down would otherwise run on from a card to its space, and to the move.
    this.confirm.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
    this.hint = html("button", { type: "button", "aria-label": words("hint") }, art("hint"));
    this.hint.addEventListener("click", () => this.askForHint());
    const peek = html("button", { type: "button", "aria-label": words("peek") }, art("peek"));
    set(peek, { "aria-pressed": "false" }).addEventListener("click", () => {
      set(peek, { "aria-pressed": String(part("board").toggleAttribute("data-peek")) });
    });
    fill(part("controls"), this.hint, this.confirm, peek);
    addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && this.aimed(() => this.aim.clear()),
    );
  }

  /** @param {Model} model */
  update(model) {
    const before = suggestion(this.model);
    const moved = model.replay?.at !== this.model.replay?.at || model.stage !== this.model.stage;
    this.model = model;
    if (actionNamed(model, "move")?.subject !== this.sent) this.sent = undefined;
    if (this.inDoubt && actionNamed(model, "move")?.subject === this.inDoubt) {
      toast(words("move_lost"), "alert");
    }
    this.inDoubt = undefined;
    if (moved) this.aim.clear();
    this.aim.follow(model.hand);
    const suggested = suggestion(model);
    if (suggested && suggested !== before) {
      this.hintIsNew = true;
      // The bulb may have been a slip of the finger that was going for the button beside it.
      if (model.replay || !(this.aim.held || this.aim.space)) this.follow(suggested);
    }
    this.draw();
  }

  /** @param {string} suggested */
  follow(suggested) {
    this.aim.suggest(suggested);
    hold(part("controls"));
  }

  /** After the laptop was out of reach, the move that was sent may never have been made. */
  forgetSent() {
    this.sent = undefined;
  }

  /** @param {() => void} change */
  aimed(change) {
    change();
    this.draw();
  }

  /**
   * With a keyboard, the focus then goes on to the next step: a lit space, or the confirm button.
   * @param {() => void} pick
   */
  picked(pick) {
    this.hintIsNew = false;
    // Whoever aims is looking, and may confirm at once.
    for (const node of [document.body, part("controls")]) release(node);
    this.aimed(pick);
    if (!document.activeElement?.matches(":focus-visible:is([data-card], [data-space])")) return;
    const lit = this.aim.choices[0]?.space;
    if (this.aim.move) this.confirm.focus();
    else if (lit) this.board.focus(lit);
  }

  askForHint() {
    const suggested = suggestion(this.model);
    const action = actionNamed(this.model, "hint");
    if (suggested) this.aimed(() => this.follow(suggested));
    else if (action) perform(action);
  }

  async move() {
    const action = actionNamed(this.model, "move");
    const { move } = this.aim;
    if (!action || !move || this.sent !== undefined) return;
    this.sent = action.subject;
    const answer = act(action, move.move);
    if (this.confirm.matches(":focus-visible")) this.board.focus();
    this.aim.clear();
    // The request leaves first.
    setTimeout(() => this.draw());
    const { refusal, unanswered } = await answer;
    if (!refusal) return;
    if (unanswered) this.inDoubt = action.subject;
    else toast(refusal, "alert");
    this.aimed(() => this.forgetSent());
  }

  draw() {
    const { model, aim } = this;
    const mayMove = Boolean(actionNamed(model, "move")) && this.sent === undefined;
    this.board.draw(model, aim);
    this.hand.draw(aim);
    const myTurn = Boolean(model.me?.my_turn) && this.sent === undefined;
    set(part("bar"), { "data-my-turn": myTurn });
    set(part("frame"), { hidden: !myTurn });

    const next = words(aim.choices.length ? "pick_space" : "pick_card");
    const label = mayMove ? (aim.move?.label ?? next) : words("not_my_turn");
    redraw(this.confirm, label, () => withCards(label));
    set(this.confirm, { disabled: !(mayMove && aim.move) });
    const hint = actionNamed(model, "hint");
    set(this.hint, { disabled: !hint && !model.hint, title: hint?.consequence });

    const { text, tone } = this.caption();
    redraw(set(part("caption"), { "data-tone": tone }), text, () => withCards(text));
  }

  /** @returns {Line} */
  caption() {
    const { model, aim } = this;
    const hint = model.hint ?? model.replay?.advice;
    if (hint && (!hint.move || this.hintIsNew || aim.suggested || !(aim.held || aim.space))) {
      return { text: hint.text, tone: "good" };
    }
    if (model.clock?.urgent && model.me?.my_turn) return { text: model.clock.text, tone: "alert" };
    if (aim.held) return { text: aim.held.text, tone: "plain" };
    if (aim.space) return { text: describeSpace(model, aim.space), tone: "plain" };
    return model.notice.text ? model.notice : model.guidance;
  }
}

/**
 * A finger's events all go to where it came down, even if it has since slid off.
 * @param {PointerEvent} event
 */
function liftedOn({ pointerType, currentTarget, clientX: x, clientY: y }) {
  const button = /** @type {Element} */ (currentTarget);
  const { left, right, top, bottom } = button.getBoundingClientRect();
  return pointerType === "touch" && left <= x && x <= right && top <= y && y <= bottom;
}

/** @param {Model} model */
function suggestion(model) {
  return (model.hint ?? model.replay?.advice)?.move;
}
