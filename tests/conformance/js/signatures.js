// "Signatures". The library's own verify multiplies by the cofactor, so it would accept too much.
import { createHash } from "node:crypto";
import { ed25519, ED25519_TORSION_SUBGROUP } from "@noble/curves/ed25519";
import { equal, fromHex, littleEndian } from "./bytes.js";
import { DOMAIN, H } from "./hash.js";
import { memoise } from "./memo.js";

const { Point } = ed25519;
const L = Point.Fn.ORDER;

const yOf = (key) => BigInt.asUintN(255, littleEndian(key));
const SMALL_ORDER_YS = new Set(ED25519_TORSION_SUBGROUP.map((hex) => yOf(fromHex(hex))));

export const isSound = (key) => yOf(key) < Point.Fp.ORDER && !SMALL_ORDER_YS.has(yOf(key));

function verify(key, tag, payload, signature) {
  const R = signature.subarray(0, 32);
  const S = littleEndian(signature.subarray(32));
  if (S >= L) return false;
  let A;
  try {
    A = Point.fromBytes(key);
  } catch {
    return false;
  }
  const hashed = Buffer.concat([R, key, Buffer.from(`${DOMAIN}${tag}\0`), payload]);
  const k = littleEndian(createHash("sha512").update(hashed).digest()) % L;
  return equal(Point.BASE.multiplyUnsafe(S).subtract(A.multiplyUnsafe(k)).toBytes(), R);
}

export const isSignedBy = memoise((...args) => H("memo", ...args), verify);
