// Refusals have their own classes, so that a bug in the checker is never taken for a verdict.

/** Input that the specification refuses. The message is its name for the refusal. */
export class Rejection extends Error {}

/** The kind of rejection that convicts an entry's writer. */
export class Foul extends Rejection {}

export function rejectUnless(condition, name) {
  if (!condition) throw new Rejection(name);
}

export function foulUnless(condition, name) {
  if (!condition) throw new Foul(name);
}
