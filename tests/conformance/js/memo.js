// Records often share a long prefix, and curve arithmetic is slow in JavaScript.

const MOST_ANSWERS = 100_000;

/** Remembers a pure function's answers. `keyOf` must give bytes that fix every argument. */
export function memoise(keyOf, compute) {
  const answers = new Map();
  return (...args) => {
    const key = Buffer.from(keyOf(...args)).toString("latin1");
    if (!answers.has(key)) {
      if (answers.size >= MOST_ANSWERS) answers.clear();
      answers.set(key, compute(...args));
    }
    return answers.get(key);
  };
}
