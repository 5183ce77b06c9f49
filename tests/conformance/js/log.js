// "The log": the chain of steps, the Drop steps in it, and evidence against it.
import { equal } from "./bytes.js";
import { H } from "./hash.js";
import { ascending, decodeMessage } from "./messages.js";
import { PHASES } from "./phases.js";
import { Foul, Rejection, rejectUnless } from "./rejection.js";
import { isSignedBy } from "./signatures.js";
import { Table } from "./table.js";

const STATEMENTS = {
  1: ["entry", "drop", "resign", "presence", "chat"],
  2: ["entry", "drop", "resign", "presence", "note", "status"],
};

const writerOf = (statement) => statement.writer ?? statement.seat;
const seatsOf = (statements) => statements.map(writerOf);
const sameSeats = (a, b) => a.length === b.length && a.every((seat, i) => seat === b[i]);
const sorted = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
const DISPUTED = { winner: null, reason: "disputed" };

export class Log {
  #version;
  #firstHolders;
  #keys;
  #table;
  /** The parent of each step, the open one last. */
  #parents;
  /** Who has written in the open step. Only a show step can stay open with entries in it. */
  #written = [];
  /** For each step before the open one, what a vote at that step is checked against. */
  #past = [];
  /** The Drop steps and the votes aside, as `#vote` gives them. */
  #drops = [];
  #asides = [];
  /** By writer: the step of its last entry. */
  #lastWrote = new Map();
  #leaversWhoForked = [];
  #cheater = null;

  constructor(id, charter) {
    this.#version = charter.version;
    this.#firstHolders = charter.seats.map(({ computer }, seat) => computer ?? seat);
    this.#keys = (charter.computers ?? charter.seats).map(({ key }) => key);
    this.#table = new Table(id, charter.terms, this.#firstHolders, charter.customs?.stand_ins ?? false);
    this.#parents = [id];
  }

  addStep(items) {
    const statements = items.map((item) => this.#authenticate(item));
    this.#past[this.#parents.length - 1] = this.#present();
    if (statements[0].tag === "drop") this.#addDrop(statements);
    else this.#addEntries(statements);
  }

  addAside(items) {
    const statements = items.map((item) => this.#authenticate(item));
    if (statements[0].tag === "drop") {
      const vote = this.#vote(statements, "aside");
      const known = this.#asides.filter(({ majority }) => majority === vote.majority).flatMap(({ signers }) => signers);
      rejectUnless(vote.resigned.length === 0 && this.#stands(vote), "aside");
      rejectUnless(!vote.signers.every((signer) => known.includes(signer)), "aside");
      this.#asides.push(vote);
      return;
    }
    const { seat } = statements[0];
    rejectUnless(statements.length === 2 && this.#isFork(...statements), "aside");
    rejectUnless(!this.#table.stayers.includes(seat) && !this.#leaversWhoForked.includes(seat), "aside");
    this.#leaversWhoForked.push(seat);
  }

  addEvidence(items) {
    const entries = items.map((item) => this.#authenticate(item));
    if (entries.length === 0) return;
    rejectUnless(entries.length === 1 ? this.#isFoul(...entries) : this.#isFork(...entries), "no proof");
    rejectUnless(this.#version === 1 || this.#table.stayers.includes(entries[0].seat), "no proof");
    this.#cheater = entries[0].seat;
  }

  verdict() {
    const { game, moves, words } = this.#table;
    const result = this.#result() ?? (this.#cheater === null ? null : { winner: null, reason: "cheat" });
    const cheat = this.#cheater ?? this.#leaversWhoForked[0];
    const signedBy = (votes) => sorted(votes.flatMap(({ seats }) => seats));
    const added = {
      ousted_by: signedBy(this.#asides.filter(({ majority }) => majority)),
      disputed_by: signedBy(this.#asides.filter(({ majority }) => !majority)),
      words,
    };
    return {
      finished: result !== null,
      winner: result?.winner ?? null,
      reason: result?.reason ?? null,
      scores: game.scores,
      cheater: cheat === undefined ? null : this.#firstHolders.indexOf(cheat),
      moves,
      claimed_by: signedBy(this.#drops.filter(({ claim }) => claim)),
      ...(this.#version > 1 ? added : {}),
    };
  }

  #result() {
    const table = this.#table;
    const { result } = table.game;
    const last = this.#drops.at(-1);
    const claimed = result?.reason === "forfeit" && last.claim;
    if (this.#asides.length === 0 || (result && !claimed)) return result;
    if (this.#asides.some(({ majority }) => majority)) return null;
    if (claimed) return last.majority ? result : DISPUTED;
    return table.game.survives(table.seatsOf(this.#asides.flatMap(({ signers }) => signers))) ? null : DISPUTED;
  }

  #stands({ step, signers }) {
    const resigned = (writer) => this.#drops.some((drop) => drop.resigned.includes(writer));
    const wentOn = (writer) =>
      this.#lastWrote.get(writer) > step || this.#drops.some((drop) => drop.step >= step && drop.signers.includes(writer));
    return !signers.some(resigned) && (signers.length === 1 || !signers.some(wentOn));
  }

  #present() {
    const { phase, game, stayers } = this.#table;
    return { mayDrop: phase !== "agree" && !game.result, stayers };
  }

  #authenticate({ payload, signature }) {
    const statement = decodeMessage(payload, STATEMENTS[this.#version]);
    const key = this.#keys[writerOf(statement)];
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
      this.#lastWrote.set(entry.seat, entry.step);
    }
    if (said.size < this.#due().length) {
      rejectUnless(this.#table.phase === "show", "incomplete");
      this.#written = seatsOf(entries);
      return;
    }
    PHASES[this.#table.phase].apply(this.#table, said);
    this.#drawAlone();
    this.#extend(entries);
  }

  /** A draw for which nobody is due takes no step. */
  #drawAlone() {
    while (this.#table.phase === "draw" && this.#due().length === 0) PHASES.draw.apply(this.#table, new Map());
  }

  #addDrop(statements) {
    rejectUnless(this.#isInOpenStep(statements[0]), "vote");
    const vote = this.#vote(statements, "vote");
    this.#drops.push(vote);
    this.#table.goOnWithout(statements[0].leavers);
    this.#extend(statements.slice(0, vote.signers.length));
  }

  /** Checks a Drop against the step of the chain that it names. */
  #vote(statements, rejection) {
    const { step, ballot, leavers, stayers } = statements[0];
    const then = this.#past[step] ?? this.#present();
    const [drops, resigns] = [statements.slice(0, stayers.length), statements.slice(stayers.length)];
    const agrees = (drop) =>
      drop.tag === "drop" &&
      drop.step === step &&
      this.#isOnChain(drop) &&
      drop.ballot === ballot &&
      sameSeats(drop.leavers, leavers) &&
      sameSeats(drop.stayers, stayers);
    const everyone = [...leavers, ...stayers].sort((a, b) => a - b);

    rejectUnless(then.mayDrop, rejection);
    rejectUnless(leavers.length > 0 && sameSeats(everyone, then.stayers), rejection);
    rejectUnless(sameSeats(seatsOf(drops), stayers) && drops.every(agrees), rejection);
    rejectUnless(resigns.every(({ tag, seat }) => tag === "resign" && leavers.includes(seat)), rejection);
    rejectUnless(resigns.every(({ step }) => step <= drops[0].step), rejection);
    rejectUnless(ascending(seatsOf(resigns)), rejection);

    return {
      step,
      signers: stayers,
      seats: this.#firstHolders.flatMap((writer, seat) => (stayers.includes(writer) ? [seat] : [])),
      resigned: seatsOf(resigns),
      claim: resigns.length < leavers.length,
      majority: stayers.length > leavers.length,
    };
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
