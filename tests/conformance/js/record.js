// "Records": from a file's bytes to its verdict or rejection.
import { equal, toHex } from "./bytes.js";
import { handSize, LABELS } from "./data.js";
import { H } from "./hash.js";
import { Log } from "./log.js";
import { decodeMessage } from "./messages.js";
import { Rejection, rejectUnless } from "./rejection.js";
import { isSound } from "./signatures.js";

const firstLine = (version) => Buffer.from(`p2p-sequence record ${version}\n`);
const MOST_ASIDES = 32;
export const MOST_RECORD_BYTES = 16 * 1024 * 1024;
const MOST_FRAME_BYTES = 256 * 1024;

function readFrames(bytes, version) {
  const FIRST_LINE = firstLine(version);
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

function isUsable({ version, terms, customs, board, computers, seats }, format) {
  const distinct = (values) => new Set(values).size === values.length;
  const writers = computers ?? seats;
  return (
    version === format &&
    equal(board, H("board", LABELS.join(" "))) &&
    handSize(terms) !== undefined &&
    ["house", "official"].includes(terms.rules) &&
    terms.target >= 1 &&
    terms.target <= 4 &&
    seats.length === terms.players &&
    writers.every(({ key }) => isSound(key)) &&
    distinct(writers.map(({ key }) => toHex(key))) &&
    distinct(seats.map(({ name }) => name)) &&
    (format === 1
      ? seats.every(({ runner }) => runner === null || seats[runner]?.runner === null)
      : distinct(computers.map(({ name }) => name)) &&
        seats.every(({ computer }) => computer < computers.length) &&
        computers.every((_, number) => seats.some(({ computer }) => computer === number)) &&
        (customs.clock === null || customs.clock >= 5))
  );
}

function replay(bytes) {
  const version = equal(bytes.subarray(0, firstLine(2).length), firstLine(2)) ? 2 : 1;
  const frames = readFrames(bytes, version);
  const charter = decodeMessage(frames[0], [version === 1 ? "charter" : "charter 2"]);
  const middle = frames.slice(1, -1).map((frame) => decodeMessage(frame, version === 1 ? ["step"] : ["step", "aside"]));
  const steps = middle.filter(({ tag }) => tag === "step");
  const asides = middle.slice(steps.length);
  const { evidence } = decodeMessage(frames.at(-1), ["end"]);
  rejectUnless(middle.every(({ items }) => items.length > 0), "encoding");
  rejectUnless(asides.length <= MOST_ASIDES && asides.every(({ tag }) => tag === "aside"), "encoding");

  rejectUnless(isUsable(charter, version), "charter");
  const log = new Log(H("table", frames[0]), charter);
  for (const { items } of steps) log.addStep(items);
  for (const { items } of asides) log.addAside(items);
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
