// "The log": the chain of steps, the Drop steps in it, and evidence against it.
import { equal } from "./bytes.js";
import { H } from "./hash.js";
import { ascending, decodeMessage } from "./messages.js";
import { PHASES } from "./phases.js";
import { Foul, Rejection, rejectUnless } from "./rejection.js";
import { isSignedBy } from "./signatures.js";
import { Table } from "./table.js";

const STATEMENTS = ["entry", "drop", "resign", "presence", "chat"];

const seatsOf = (statements) => statements.map(({ seat }) => seat);
const sameSeats = (a, b) => a.length === b.length && a.every((seat, i) => seat === b[i]);

export class Log {
  #keys;
  #table;
  /** The parent of each step, the open one last. */
  #parents;
  /** Who has written in the open step. Only a show step can stay open with entries in it. */
  #written = [];
  #claimants = new Set();
  #cheater = null;

  constructor(id, charter) {
    this.#keys = charter.seats.map(({ key }) => key);
    this.#table = new Table(id, charter.terms);
    this.#parents = [id];
  }

  addStep(items) {
    const statements = items.map((item) => this.#authenticate(item));
    if (statements[0].tag === "drop") this.#addDrop(statements);
    else this.#addEntries(statements);
  }

  addEvidence(items) {
    const entries = items.map((item) => this.#authenticate(item));
    if (entries.length === 0) return;
    rejectUnless(entries.length === 1 ? this.#isFoul(...entries) : this.#isFork(...entries), "no proof");
    this.#cheater = entries[0].seat;
  }

  verdict() {
    const { game, moves } = this.#table;
    const result = game.result ?? (this.#cheater === null ? null : { winner: null, reason: "cheat" });
    return {
      finished: result !== null,
      winner: result?.winner ?? null,
      reason: result?.reason ?? null,
      scores: game.scores,
      cheater: this.#cheater,
      moves,
      claimed_by: [...this.#claimants].sort((a, b) => a - b),
    };
  }

  #authenticate({ payload, signature }) {
    const statement = decodeMessage(payload, STATEMENTS);
    const key = this.#keys[statement.seat];
    const ours = key !== undefined && equal(statement.table, this.#table.id);
    rejectUnless(ours && isSignedBy(key, statement.tag, payload, signature), "signature");
    return { ...statement, payload };
  }

  #addEntries(entries) {
    rejectUnless(ascending(seatsOf(entries)) && this.#written.length === 0, "order");
    const said = new Map();
    for (const entry of entries) {
      rejectUnless(this.#wouldJudge(entry), "not due");
      said.set(entry.seat, this.#judge(entry));
    }
    if (said.size < this.#due().length) {
      rejectUnless(this.#table.phase === "show", "incomplete");
      this.#written = seatsOf(entries);
      return;
    }
    PHASES[this.#table.phase].apply(this.#table, said);
    this.#extend(entries);
  }

  #addDrop(statements) {
    const table = this.#table;
    const { ballot, leavers, stayers } = statements[0];
    const [drops, resigns] = [statements.slice(0, stayers.length), statements.slice(stayers.length)];
    const agrees = (drop) =>
      drop.tag === "drop" &&
      this.#isInOpenStep(drop) &&
      drop.ballot === ballot &&
      sameSeats(drop.leavers, leavers) &&
      sameSeats(drop.stayers, stayers);
    const everyone = [...leavers, ...stayers].sort((a, b) => a - b);

    rejectUnless(table.phase !== "agree" && !table.game.result, "vote");
    rejectUnless(leavers.length > 0 && sameSeats(everyone, table.stayers), "vote");
    rejectUnless(sameSeats(seatsOf(drops), stayers) && drops.every(agrees), "vote");
    rejectUnless(resigns.every(({ tag, seat }) => tag === "resign" && leavers.includes(seat)), "vote");
    rejectUnless(resigns.every(({ step }) => step <= drops[0].step), "vote");
    rejectUnless(ascending(seatsOf(resigns)), "vote");

    if (resigns.length < leavers.length) stayers.forEach((seat) => this.#claimants.add(seat));
    table.goOnWithout(leavers);
    this.#extend(drops);
  }

  #extend(statements) {
    this.#parents.push(H("step", ...statements.map(({ payload }) => payload)));
  }

  #due() {
    return PHASES[this.#table.phase].due(this.#table);
  }

  #isOnChain({ step, parent }) {
    return step < this.#parents.length && equal(parent, this.#parents[step]);
  }

  #isInOpenStep(statement) {
    return statement.step === this.#parents.length - 1 && this.#isOnChain(statement);
  }

  #wouldJudge(statement) {
    return statement.tag === "entry" && this.#isInOpenStep(statement) && this.#due().includes(statement.seat);
  }

  #judge({ seat, parent, body }) {
    const table = this.#table;
    let message;
    try {
      message = decodeMessage(body, [table.phase]);
    } catch (error) {
      throw error instanceof Rejection ? new Foul("malformed") : error;
    }
    return PHASES[table.phase].judge(table, seat, message, H("context", table.id, parent, seat));
  }

  #isFoul(entry) {
    if (!this.#wouldJudge(entry) || this.#written.includes(entry.seat)) return false;
    try {
      this.#judge(entry);
      return false;
    } catch (error) {
      if (error instanceof Foul) return true;
      throw error;
    }
  }

  #isFork(a, b) {
    const chained = [a, b].every((entry) => entry.tag === "entry" && this.#isOnChain(entry));
    return chained && a.seat === b.seat && a.step === b.step && !equal(a.body, b.body);
  }
}
