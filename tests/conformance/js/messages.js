// "Encoding": canonical msgpack, typed by schema.json.
import { decode, encode } from "@msgpack/msgpack";
import { equal } from "./bytes.js";
import { SCHEMA } from "./data.js";
import { rejectUnless, Rejection } from "./rejection.js";

// The library allocates an array as soon as it reads the length, so lengths are bounded first.
const LIMITS = { maxArrayLength: 32, maxMapLength: 0, maxExtLength: 0 };

export const TAGS = Object.keys(SCHEMA.messages);

export const ascending = (numbers) => numbers.every((n, i) => i === 0 || numbers[i - 1] < n);

const expect = (condition) => rejectUnless(condition, "encoding");

function isText(value, max) {
  if (typeof value !== "string" || /^ *$/.test(value)) return false;
  const codes = Array.from(value, (character) => character.codePointAt(0));
  const forbidden = (code) => SCHEMA.forbidden_text.some(([low, high]) => low <= code && code <= high);
  return codes.length <= max && !codes.some(forbidden);
}

function readValue(value, field) {
  switch (field.type) {
    case "int":
      expect(Number.isInteger(value) && value >= 0 && value <= field.max);
      return value;
    case "bool":
      expect(typeof value === "boolean");
      return value;
    case "bytes":
      expect(value instanceof Uint8Array && value.length >= field.min && value.length <= field.max);
      return value;
    case "text":
      expect(isText(value, field.max));
      return value;
    case "array":
    case "set": {
      expect(Array.isArray(value) && value.length <= field.max);
      const items = value.map((item) => readValue(item, field.item));
      expect(field.type === "array" || ascending(items));
      return items;
    }
    case "maybe":
      return value === null ? null : readValue(value, field.item);
    case "message":
      return readMessage(value, [field.tag]);
    default:
      throw new Error(`schema.json has the unknown type ${field.type}`);
  }
}

function readMessage(value, tags) {
  expect(Array.isArray(value) && tags.includes(value[0]));
  const [tag, ...values] = value;
  const fields = SCHEMA.messages[tag];
  expect(values.length === fields.length);
  const named = fields.map((field, i) => [field.name, readValue(values[i], field)]);
  return { tag, ...Object.fromEntries(named) };
}

/** Decodes a message with one of `tags` to `{tag, ...fields}`, or rejects it as `encoding`. */
export function decodeMessage(bytes, tags) {
  let value;
  try {
    value = decode(bytes, LIMITS);
  } catch {
    throw new Rejection("encoding");
  }
  const message = readMessage(value, tags);
  // This also catches what the library forgives: 1.0 for 1, and bad UTF-8.
  expect(equal(encode(value), bytes));
  return message;
}
