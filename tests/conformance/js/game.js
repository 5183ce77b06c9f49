// "The game": turns, draws, scores and the result. It knows nothing of cryptography.
import { Board } from "./board.js";
import { handSize } from "./data.js";

const TURN_LIMIT = 500;

export class Game {
  /** The seats that are owed a draw, oldest first. */
  owed = [];
  result = null;
  #terms;
  #board = new Board();
  #turn = null;
  #turnsEnded = 0;
  #exchanged = false;
  #scoredAt = [];

  constructor(terms, stayers) {
    this.#terms = terms;
    this.stayers = stayers;
    this.scores = Array(terms.teams).fill(0);
  }

  get mover() {
    const team = this.#teamOf(this.#turn);
    return this.#roundFrom(this.#turn).find((seat) => this.#stays(seat) && this.#teamOf(seat) === team);
  }

  start(dealer) {
    const round = this.#roundFrom(dealer + 1).filter((seat) => this.#stays(seat));
    this.owed = Array(handSize(this.#terms)).fill(round).flat();
    this.#turn = dealer;
    this.#passTurnOn();
  }

  /** `faces` are the cards that the mover opened: the whole hand, for a pass. */
  allows({ kind, face, space }, faces) {
    const team = this.#teamOf(this.#turn);
    const exchangeable = (each) => !this.#exchanged && this.#board.isDead(each);
    if (kind === "play") return this.#board.allows(team, face, space);
    if (kind === "dead") return exchangeable(face);
    return !faces.some((each) => exchangeable(each) || this.#board.allowsSomewhere(team, each));
  }

  play({ kind, face, space }) {
    if (kind === "dead") {
      this.#exchanged = true;
      this.owed.push(this.mover);
      return;
    }
    const team = this.#teamOf(this.#turn);
    const gained = kind === "play" ? this.#board.play(team, face, space) : 0;
    this.scores[team] += gained;
    if (gained > 0) this.#scoredAt[team] = this.#turnsEnded;
    this.#endTurn(team);
  }

  leave(leavers) {
    const moverLeaves = this.#turn !== null && leavers.includes(this.mover);
    this.stayers = this.stayers.filter((seat) => !leavers.includes(seat));
    this.owed = this.owed.filter((seat) => this.#stays(seat));
    const teams = this.#teamsLeft();
    if (teams.length === 1) this.result = { winner: teams[0], reason: "forfeit" };
    else if (moverLeaves && this.mover === undefined) this.#passTurnOn();
    else if (moverLeaves) this.#beginTurn();
  }

  standIn(seats) {
    const hands = Array(handSize(this.#terms)).fill(seats).flat();
    this.owed = [...this.owed.filter((seat) => !seats.includes(seat)), ...hands];
    if (seats.includes(this.mover)) this.#beginTurn();
  }

  /** Whether the seats in play, without these, make two teams or more. */
  survives(seats) {
    return new Set(this.stayers.filter((seat) => !seats.includes(seat)).map((seat) => this.#teamOf(seat))).size > 1;
  }

  /** The seat whose holder is the heir of `seat`, which is one of `leaving`. */
  nextAfter(seat, leaving) {
    const others = this.#roundFrom(seat).filter((each) => this.#stays(each) && !leaving.includes(each));
    return others.find((each) => this.#teamOf(each) === this.#teamOf(seat)) ?? others[0];
  }

  #endTurn(team) {
    this.#turnsEnded++;
    if (this.scores[team] >= this.#terms.target) this.result = { winner: team, reason: "sequences" };
    else if (this.#board.isFull()) this.result = { winner: this.#leader(), reason: "full board" };
    else if (this.#turnsEnded >= TURN_LIMIT) this.result = { winner: this.#leader(), reason: "turn limit" };
    else {
      if (this.#terms.rules === "official") this.owed.push(this.mover);
      this.#passTurnOn();
    }
  }

  #passTurnOn() {
    const teams = this.#teamsLeft();
    this.#turn = this.#roundFrom(this.#turn + 1).find((seat) => teams.includes(this.#teamOf(seat)));
    this.#beginTurn();
  }

  #beginTurn() {
    this.#exchanged = false;
    if (this.#terms.rules === "house") this.owed.push(this.mover);
  }

  #leader() {
    const scorers = this.#teamsLeft().filter((team) => this.scores[team] > 0);
    scorers.sort((a, b) => this.scores[b] - this.scores[a] || this.#scoredAt[a] - this.#scoredAt[b]);
    return scorers[0] ?? null;
  }

  #roundFrom(first) {
    const { players } = this.#terms;
    return Array.from({ length: players }, (_, i) => (first + i) % players);
  }

  #stays(seat) {
    return this.stayers.includes(seat);
  }

  #teamOf(seat) {
    return seat % this.#terms.teams;
  }

  #teamsLeft() {
    return [...new Set(this.stayers.map((seat) => this.#teamOf(seat)))];
  }
}
