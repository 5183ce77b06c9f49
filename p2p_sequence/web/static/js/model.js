// The model as it arrives, as far as the page reads it. presenter/model.py explains each field.

/** @typedef {{text: string, tone: string}} Line */
/** @typedef {{seat: number, name: string, team: number, my_turn: boolean}} Me */
/** @typedef {{n: number, seat: number, kind: string, card: string, text: string}} Played */
/** @typedef {{number: number, name: string, score: number, out: boolean}} Team */
/** @typedef {{card: string, text: string, tag: string, dead: boolean, new: boolean}} Held */
/** @typedef {{cards: Held[], legal: Legal[], covered: number, title?: string}} Hand */
/** @typedef {{who: string, wins: number, team: number | null, note: string}} Standing */
/** @typedef {Omit<Hand, "legal"> & {legal: (Legal & {spaces: (string | null)[]})[]}} SentHand */
/** @typedef {{text: string, move: string | null}} Hint */
/** @typedef {{left: number, total: number, urgent: boolean, text: string}} Clock */
/** @typedef {{brief: string, saving: string}} Ending */
/** @typedef {{heading: string, lines: string[], verbatim: boolean}} Section */
/** @typedef {{name: string, title: string, sections: Section[]}} Sheet */
/** @typedef {{address: string, code: string, qr: string[]}} PhoneInvitation */
/** @typedef {{subject: string, text: string}} Prompt */
/** @typedef {{number: number, kind: string, text: string, tone: string, facts: Said}} News */
/** @typedef {{text?: string}} Said */
/** @typedef {{value: string, label: string}} Option */
/** @typedef {{title: string, text: string, no: string, yes: string}} Confirmation */

/**
 * @typedef {object} Seat
 * @property {number} number
 * @property {number} team
 * @property {string} name
 * @property {string} kind
 * @property {boolean} mine
 * @property {string} tag
 * @property {string} state
 * @property {string} state_word
 * @property {boolean} moving
 * @property {Played | null} last
 * @property {string | null} cut
 * @property {(string | null)[] | null} shown
 */

/**
 * @typedef {object} Table
 * @property {string} description
 * @property {number} target
 * @property {string} goal
 * @property {Seat[]} seats
 * @property {Team[]} teams
 * @property {string[]} watchers
 * @property {string} words
 * @property {Line[]} notes
 * @property {Standing[]} score
 * @property {{label: string, wins: number[], text: string, over: boolean} | null} match
 * @property {string} queue
 */

/**
 * @typedef {object} Board
 * @property {string} cells
 * @property {string[]} locked
 * @property {string[][]} sequences
 * @property {string[]} winning
 * @property {string[]} recent
 * @property {string | null} last
 * @property {string[]} playable
 * @property {number} pile
 * @property {string[]} discards
 */

/**
 * @typedef {object} Legal
 * @property {string} move
 * @property {string} kind
 * @property {string} card
 * @property {string | null} space
 * @property {boolean} jack
 * @property {string} label
 */

/**
 * @typedef {object} Replay
 * @property {number} at
 * @property {number} last
 * @property {Hint | null} advice
 * @property {string[]} costliest
 */

/**
 * @typedef {object} Action
 * @property {string} name
 * @property {string} label
 * @property {string} consequence
 * @property {string} place
 * @property {string} subject
 * @property {number | null} seat
 * @property {string} takes
 * @property {Option[]} options
 * @property {string} value
 * @property {Confirmation | null} confirm
 */

/**
 * @typedef {object} Model
 * @property {string} stage
 * @property {string} title
 * @property {Line} status
 * @property {Line} guidance
 * @property {Line} notice
 * @property {Action[]} actions
 * @property {Prompt[]} prompts
 * @property {Me | null} me
 * @property {Table | null} table
 * @property {Board | null} board
 * @property {Hand | null} hand
 * @property {Hint | null} hint
 * @property {Played[]} moves
 * @property {number | null} progress
 * @property {Clock | null} clock
 * @property {Ending | null} ending
 * @property {Replay | null} replay
 * @property {string} [computers_language]
 * @property {Section[]} joining
 * @property {Section | null} [far_away]
 * @property {PhoneInvitation | null} invitation
 * @property {string} trust
 * @property {News[]} feed
 * @property {number} call
 * @property {Sheet[]} sheets
 */

/**
 * What to draw before the laptop has sent anything.
 * @param {string} status
 * @param {string} guidance
 * @returns {Model}
 */
export function blankModel(status, guidance = "") {
  /** @param {string} text */
  const line = (text) => ({ text, tone: "plain" });
  return {
    ...{ stage: "waiting", title: "", trust: "", call: 0 },
    ...{ status: line(status), guidance: line(guidance), notice: line("") },
    ...{ actions: [], prompts: [], moves: [], joining: [], feed: [], sheets: [] },
    ...{ me: null, table: null, board: null, hand: null, hint: null, progress: null },
    ...{ clock: null, ending: null, replay: null, invitation: null },
  };
}

/**
 * updates.py sends what changed, and sends moves that differ only in their space as one.
 * @param {Model} model
 * @param {{hand?: SentHand | null}} update
 * @returns {Model}
 */
export function updated(model, update) {
  if (!update.hand) return patched(model, update);
  const legal = update.hand.legal.flatMap(({ spaces, ...pattern }) =>
    spaces.map((space) => {
      const [move, label] = [pattern.move, pattern.label].map((text) =>
        space ? text.replaceAll("@", space) : text,
      );
      return { ...pattern, move, label, space };
    }),
  );
  return patched(model, { ...update, hand: { ...update.hand, legal } });
}

/**
 * An object's patch has its changed fields. In a list of objects, a number is an old one's index.
 * @template Value
 * @param {Value} old
 * @param {unknown} patch
 * @returns {Value}
 */
function patched(old, patch) {
  if (!(old instanceof Object && patch instanceof Object)) return /** @type {Value} */ (patch);
  const before = /** @type {Record<string, unknown>} */ (old);
  if (Array.isArray(patch)) {
    const isKept = (/** @type {unknown} */ item) =>
      typeof item === "number" && before[item] instanceof Object;
    return /** @type {Value} */ (patch.map((item) => (isKept(item) ? before[item] : item)));
  }
  const fields = Object.entries(patch).map(([name, value]) => [name, patched(before[name], value)]);
  return { ...old, ...Object.fromEntries(fields) };
}

/**
 * @param {Model} model
 * @param {string} name
 */
export function actionNamed(model, name) {
  return model.actions.find((action) => action.name === name);
}

/**
 * @param {Model} model
 * @param {string[]} places
 */
export function actionsIn(model, ...places) {
  return model.actions.filter((action) => places.includes(action.place));
}

/**
 * The same action about the same thing, if it is still allowed.
 * @param {Model} model
 * @param {Action} action
 */
export function stillAllowed(model, action) {
  return model.actions.find((each) => each.name === action.name && each.subject === action.subject);
}
