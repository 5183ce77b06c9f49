// "Records": from a file's bytes to its verdict or rejection.
import { equal, toHex } from "./bytes.js";
import { handSize, LABELS } from "./data.js";
import { H } from "./hash.js";
import { Log } from "./log.js";
import { decodeMessage } from "./messages.js";
import { Rejection, rejectUnless } from "./rejection.js";
import { isSound } from "./signatures.js";

const FIRST_LINE = Buffer.from("p2p-sequence record 1\n");
export const MOST_RECORD_BYTES = 16 * 1024 * 1024;
const MOST_FRAME_BYTES = 256 * 1024;

function readFrames(bytes) {
  rejectUnless(bytes.length <= MOST_RECORD_BYTES, "encoding");
  rejectUnless(equal(bytes.subarray(0, FIRST_LINE.length), FIRST_LINE), "encoding");
  const frames = [];
  for (let at = FIRST_LINE.length; at < bytes.length; ) {
    rejectUnless(at + 4 <= bytes.length, "encoding");
    const length = bytes.readUInt32BE(at);
    at += 4;
    rejectUnless(length > 0 && length <= MOST_FRAME_BYTES && at + length <= bytes.length, "encoding");
    frames.push(bytes.subarray(at, at + length));
    at += length;
  }
  rejectUnless(frames.length >= 2, "encoding");
  return frames;
}

function isUsable({ version, terms, board, seats }) {
  const onePerSeat = (values) => new Set(values).size === seats.length;
  return (
    version === 1 &&
    equal(board, H("board", LABELS.join(" "))) &&
    handSize(terms) !== undefined &&
    ["house", "official"].includes(terms.rules) &&
    terms.target >= 1 &&
    terms.target <= 4 &&
    seats.length === terms.players &&
    seats.every(({ key }) => isSound(key)) &&
    onePerSeat(seats.map(({ key }) => toHex(key))) &&
    onePerSeat(seats.map(({ name }) => name)) &&
    seats.every(({ runner }) => runner === null || seats[runner]?.runner === null)
  );
}

function replay(bytes) {
  const frames = readFrames(bytes);
  const charter = decodeMessage(frames[0], ["charter"]);
  const steps = frames.slice(1, -1).map((frame) => decodeMessage(frame, ["step"]));
  const { evidence } = decodeMessage(frames.at(-1), ["end"]);
  rejectUnless(steps.every(({ items }) => items.length > 0), "encoding");

  rejectUnless(isUsable(charter), "charter");
  const log = new Log(H("table", frames[0]), charter);
  for (const { items } of steps) log.addStep(items);
  rejectUnless(steps.length > 0 || evidence.length > 0, "incomplete");
  log.addEvidence(evidence);
  return log.verdict();
}

/** Gives `{valid: true, ...verdict}` or `{valid: false, rejection}` for a Buffer. */
export function checkRecord(bytes) {
  try {
    return { valid: true, ...replay(bytes) };
  } catch (error) {
    if (error instanceof Rejection) return { valid: false, rejection: error.message };
    throw error;
  }
}
