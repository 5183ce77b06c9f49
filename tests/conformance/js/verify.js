// node verify.js FILE...
// Prints one JSON line a file. Exits 0 if all are valid, 1 if any is rejected, and 2 at a file that
// cannot be read: that is no verdict, and going on would put later lines against the wrong files.
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { checkRecord, MOST_RECORD_BYTES } from "./record.js";

async function main(paths) {
  if (paths.length === 0) {
    console.error("usage: node verify.js FILE...");
    return 2;
  }
  let status = 0;
  for (const path of paths) {
    let bytes;
    try {
      // `end` is inclusive, so this stops one byte past the limit: enough to reject a huge file.
      bytes = await buffer(createReadStream(path, { end: MOST_RECORD_BYTES }));
    } catch (error) {
      console.error(`cannot read ${path}: ${error.message}`);
      return 2;
    }
    const outcome = checkRecord(bytes);
    console.log(JSON.stringify(outcome));
    if (!outcome.valid) status = 1;
  }
  return status;
}

process.exitCode = await main(process.argv.slice(2));
