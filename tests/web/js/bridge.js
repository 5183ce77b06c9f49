// Lets test_primitives.py call the page's cryptography, in the folder that it names. Each line in
// is a name and its arguments, and each line out is the result. Bytes are written in hexadecimal.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const page = {};
for (const name of ["chacha20poly1305", "noise", "sha256", "x25519"]) {
  Object.assign(page, await import(pathToFileURL(`${process.argv[2]}/${name}.js`)));
}

let handshake;
let agreed;
const calls = {
  ...page,
  greet(prologue) {
    handshake = new page.Handshake(prologue);
    return handshake.greeting;
  },
  finish(reply) {
    agreed = handshake.finish(reply);
    return agreed.payload;
  },
  send: (plaintext) => agreed.sending.seal(plaintext),
  receive: (sealed) => agreed.receiving.unseal(sealed),
};

const fromHex = (_, value) =>
  typeof value === "string" ? Uint8Array.from(Buffer.from(value, "hex")) : value;
const toHex = (_, value) =>
  value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value;

for await (const line of createInterface({ input: process.stdin })) {
  const [, name, values] = line.match(/(\w+) (.*)/);
  let result = null;
  try {
    result = calls[name](...JSON.parse(values, fromHex));
  } catch (error) {
    if (!(error instanceof page.NotGenuine)) throw error;
  }
  console.log(JSON.stringify(result, toHex));
}
