// "Moves": their notation, and what they do to the board. A space is an index into LABELS.
import { FACES, LABELS } from "./data.js";

const SIDE = 10;
const SPACES = LABELS.map((_, space) => space);
// As [rows, columns]. Each points down, or else right, so that a run is listed in locking order.
const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];

const isCorner = (space) => LABELS[space] === "**";
const isWild = (face) => face === "JD" || face === "JC";
const isRemover = (face) => face === "JS" || face === "JH";
const worth = (run) => (run.length >= 9 ? 2 : run.length >= 5 ? 1 : 0);

/** Gives `{kind, face, space}`, or null if `text` is not a move. */
export function parseMove(text) {
  const [, kind, discarded] = /^(dead|pass) (\w+)$/.exec(text) ?? [];
  if (FACES.includes(discarded)) return { kind, face: discarded };
  const [, face, column, row] = /^(\w+) ([a-j])([1-9]|10)$/.exec(text) ?? [];
  if (!FACES.includes(face)) return null;
  return { kind: "play", face, space: (Number(row) - 1) * SIDE + "abcdefghij".indexOf(column) };
}

export class Board {
  #chips = new Map();
  #locked = new Set();

  isFull() {
    return SPACES.every((space) => isCorner(space) || this.#chips.has(space));
  }

  isDead(face) {
    const spaces = SPACES.filter((space) => LABELS[space] === face);
    return spaces.length > 0 && spaces.every((space) => this.#chips.has(space));
  }

  allows(team, face, space) {
    if (!this.#chips.has(space)) return isWild(face) ? !isCorner(space) : LABELS[space] === face;
    return isRemover(face) && this.#chips.get(space) !== team && !this.#locked.has(space);
  }

  allowsSomewhere(team, face) {
    return SPACES.some((space) => this.allows(team, face, space));
  }

  /** Gives the points gained. A removal costs none, as the chips that make a run's worth are locked. */
  play(team, face, space) {
    if (isRemover(face)) {
      this.#chips.delete(space);
      return 0;
    }
    this.#chips.set(space, team);
    let gained = 0;
    for (const [down, across] of DIRECTIONS) {
      const before = this.#reach(team, space, -down, -across).reverse();
      const after = this.#reach(team, space, down, across);
      const run = [...before, space, ...after];
      const gain = worth(run) - worth(before) - worth(after);
      if (gain > 0) (worth(run) === 2 ? run : run.slice(0, 5)).forEach((each) => this.#locked.add(each));
      gained += gain;
    }
    return gained;
  }

  /** The unbroken line of the team's chips and corners that leads away from `from`. */
  #reach(team, from, down, across) {
    const [row, column] = [Math.floor(from / SIDE) + down, (from % SIDE) + across];
    if (row < 0 || row >= SIDE || column < 0 || column >= SIDE) return [];
    const space = row * SIDE + column;
    if (!isCorner(space) && this.#chips.get(space) !== team) return [];
    return [space, ...this.#reach(team, space, down, across)];
  }
}
