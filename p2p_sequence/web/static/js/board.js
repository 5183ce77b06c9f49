// The board: a hundred buttons that are made once, and the lines through its sequences.

import { chip, rankOf, suitOf } from "./cards.js";
import { art, html, part, set, svg } from "./dom.js";
import { cardName, SPACES, words } from "./given.js";

/** @import { Aim } from "./aim.js" */
/** @import { Model } from "./model.js" */

const SIZE = Math.sqrt(SPACES.length);
const NUMBERS = new Map(SPACES.map(([name], number) => [name, number]));

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} space */
function placeOf(space) {
  const number = NUMBERS.get(space) ?? 0;
  return [number % SIZE, Math.floor(number / SIZE)];
}

/**
 * What lies on a space, as a sentence for a screen reader or for whoever taps it.
 * @param {Model} model
 * @param {string} space
 */
export function describeSpace({ board, table }, space) {
  const number = NUMBERS.get(space) ?? 0;
  const cell = board?.cells[number];
  if (cell === "*") return words("space_corner", { space });
  const card = cardName(SPACES[number][1]);
  const team = table?.teams[Number(cell)]?.name;
  if (!team)
    return words(board?.playable.includes(space) ? "space_held" : "space", { space, card });
  const key = board?.locked.includes(space) ? "space_locked" : "space_chip";
  return words(key, { space, card, team });
}

/**
 * As large as the room allows, with spaces no more oblong than a playing card.
 * @param {DOMRectReadOnly} room
 */
function fit(room) {
  const rail = Math.max(11, Math.min(room.width, room.height) / 38);
  const [across, down] = [room.width, room.height].map((side) => (side - 1.3 * rail) / SIZE);
  const [w, h] = [Math.min(across, 1.4 * down), Math.min(down, 1.4 * across)];
  const board = set(part("board"), { "data-wide": w > 1.05 * h });
  for (const [name, size] of Object.entries({ rail, w, h, least: Math.min(w, h) })) {
    board.style.setProperty(`--${name}`, `${size}px`);
  }
}

export class BoardView {
  /** @param {(space: string) => void} onTap */
  constructor(onTap) {
    this.buttons = SPACES.map(([name, card]) => {
      const corner = !/[SHDC]$/.test(card);
      const suit = suitOf(card);
      return html(
        "button",
        { type: "button", tabindex: -1, "data-space": name, "data-suit": corner ? "corner" : suit },
        html(
          "span",
          { class: "index", role: "img" },
          ...(corner ? [] : [rankOf(card), art(suit, "suit")]),
        ),
        art(corner ? "star" : suit, "pip"),
      );
    });
    this.tabStop = set(this.buttons[(SIZE * SIZE - SIZE) / 2 - 1], { tabindex: 0 });
    /** What each button was last drawn from, so that a move touches only those that change. */
    this.drawn = SPACES.map(() => "");
    this.lines = svg("svg", { class: "lines", "aria-hidden": "true" });
    /** @type {Map<string, Element>} */
    this.sequences = new Map();
    this.fresh = true;

    /** @type {(name: string, labels: string[]) => Element} */
    const rail = (name, labels) =>
      html("div", { class: name, "aria-hidden": "true" }, ...labels.map((l) => html("i", {}, l)));
    const names = SPACES.map(([name]) => name);
    const columns = names.slice(0, SIZE).map((name) => name[0]);
    const rows = names.filter((_, number) => number % SIZE === 0).map((name) => name.slice(1));
    const spaces = html("div", { class: "spaces" }, ...this.buttons, this.lines);
    set(part("board"), { "aria-label": words("board") });
    part("board").append(rail("columns", columns), rail("rows", rows), spaces);

    new ResizeObserver(([felt]) => fit(felt.contentRect)).observe(part("felt"));

    this.buttons.forEach((button, number) => {
      button.addEventListener("click", () => onTap(names[number]));
      button.addEventListener("focus", () => this.moveTabStop(names[number]));
      button.addEventListener("keydown", (event) => this.step(event, names[number]));
    });
  }

  /** Puts the keyboard's focus on a space, or else where it last was on the board. */
  focus(space = this.tabStop.dataset.space ?? "") {
    this.buttons[NUMBERS.get(space) ?? 0].focus();
  }

  /**
   * Tab reaches the board at one space only, and the arrow keys do the rest.
   * @param {string} space
   */
  moveTabStop(space) {
    set(this.tabStop, { tabindex: -1 });
    this.tabStop = set(this.buttons[NUMBERS.get(space) ?? 0], { tabindex: 0 });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} space
   */
  step(event, space) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const [column, row] = placeOf(space).map((at, axis) => (at + arrow[axis] + SIZE) % SIZE);
    this.buttons[row * SIZE + column].focus();
  }

  /**
   * @param {Model} model
   * @param {Aim} aim
   */
  draw(model, aim) {
    const { board } = model;
    if (!board) {
      this.fresh = true;
      return;
    }
    const lit = new Set(aim.choices.map((legal) => legal.space));
    const [lined, locked, winning, recent, playable] = [
      board.sequences.flat(),
      board.locked,
      board.winning,
      board.recent,
      board.playable,
    ].map((spaces) => new Set(spaces));
    const { move } = aim;
    set(part("board"), { "data-aiming": aim.choices.some((legal) => legal.space) });
    SPACES.forEach(([space], number) => {
      const cell = board.cells[number];
      const marks = {
        "data-team": /\d/.test(cell) && cell,
        "data-lined": lined.has(space),
        "data-locked": locked.has(space),
        "data-winning": winning.has(space),
        "data-moved": space === board.last ? "last" : recent.has(space) && "recent",
        "data-playable": playable.has(space),
        "data-lit": lit.has(space),
        "data-aimed": aim.space === space && (move?.kind ?? "look"),
      };
      const ghost = marks["data-aimed"] === "place" ? model.me?.team : undefined;
      const source = `${Object.values(marks)}${ghost}`;
      if (this.drawn[number] === source) return;
      this.drawn[number] = source;

      const button = this.buttons[number];
      if (button.getAttribute("data-team") !== (marks["data-team"] || null)) {
        this.changeChip(button, marks["data-team"]);
      }
      button.querySelector(".ghost")?.remove();
      if (ghost !== undefined) button.append(set(chip(ghost), { class: "chip ghost" }));
      const description = describeSpace(model, space);
      const note = lit.has(space) ? "space_lit" : space === board.last && "space_last";
      const label = note ? words(note, { description }) : description;
      set(button.children[0], { "aria-label": label });
      set(button, { ...marks, "aria-current": aim.space === space && "true" });
    });
    this.drawSequences(board.sequences);
    this.fresh = false;
  }

  /**
   * The chips that are there when the page opens do not drop in.
   * @param {HTMLElement} button
   * @param {string | false} team
   */
  changeChip(button, team) {
    const old = button.querySelector(".chip:not(.ghost, .leaving)");
    if (old) {
      old.classList.add("leaving");
      setTimeout(() => old.remove(), this.fresh ? 0 : 500);
    }
    if (!team) return;
    button.append(set(chip(Number(team)), { class: this.fresh ? "chip" : "chip landing" }));
  }

  /** @param {string[][]} sequences */
  drawSequences(sequences) {
    const wanted = new Map(sequences.map((run) => [run.join(), run]));
    for (const [key, line] of this.sequences) {
      if (wanted.has(key)) continue;
      line.remove();
      this.sequences.delete(key);
    }
    for (const [key, run] of wanted) {
      if (this.sequences.has(key)) continue;
      const [x1, y1, x2, y2] = [run[0], run[run.length - 1]]
        .flatMap(placeOf)
        .map((at) => `${((at + 0.5) * 100) / SIZE}%`);
      const line = svg("line", { x1, y1, x2, y2, pathLength: 1, class: !this.fresh && "made" });
      this.sequences.set(key, this.lines.appendChild(line));
    }
  }
}
