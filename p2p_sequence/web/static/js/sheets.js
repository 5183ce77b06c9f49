// Things to read: the rules, the discards, the result, and any other sheet of the model.

import { withCards } from "./cards.js";
import { request } from "./connection.js";
import { openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { words } from "./given.js";
import { toast } from "./toast.js";

/** @import { Model, Section, Sheet } from "./model.js" */

/** @param {Section} section */
export function sectionOf({ heading, lines, verbatim }) {
  const text = verbatim ? [columns(lines)] : lines.map((line) => html("p", {}, ...withCards(line)));
  return html("section", { class: "prose" }, heading && html("h3", {}, heading), ...text);
}

/** @param {string[]} lines */
function columns(lines) {
  const node = html("pre", {}, ...withCards(lines.join("\n")));
  node.style.setProperty("--letters", String(Math.max(1, ...lines.map((line) => line.length))));
  return node;
}

/** @param {Sheet} sheet */
export function showSheet({ name, title }) {
  /** @param {Model} model */
  const source = (model) => model.sheets.find((sheet) => sheet.name === name);
  openDialog({ title, source, body: (model) => source(model)?.sections.map(sectionOf) ?? [] });
}

/** It is long, so it is not in the model, and is fetched when it is wanted. */
export async function showHistory() {
  /** @type {Partial<Sheet> & {refusal?: string}} */
  const { title = "", sections = [], refusal } = await request({ want: "history" });
  if (refusal) return toast(refusal, "alert");
  openDialog({ title, source: () => null, body: () => sections.map(sectionOf) });
}

/** @param {Model} model */
const trust = (model) => ({ heading: words("who_knows"), lines: [model.trust], verbatim: false });

export function showTrust() {
  openDialog({
    title: words("who_knows"),
    source: (model) => model.trust,
    body: (model) => [sectionOf({ ...trust(model), heading: "" })],
  });
}

/** Behind `?`: the rules, and all that a player need not read to play. */
export function showHelp() {
  /** @param {Model} model */
  const source = (model) => [
    ...model.sheets
      .filter((sheet) => ["rules", "table"].includes(sheet.name))
      .flatMap((sheet) => sheet.sections),
    trust(model),
  ];
  openDialog({ title: words("help"), source, body: (model) => source(model).map(sectionOf) });
}
