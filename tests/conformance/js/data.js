// The files of protocol/, which are part of the specification.
import { readFileSync } from "node:fs";

const FOLDER = new URL("../../../protocol/", import.meta.url);

export const readBytes = (name) => readFileSync(new URL(name, FOLDER));
export const readJson = (name) => JSON.parse(readBytes(name));

export const SCHEMA = readJson("schema.json");

const game = readJson("game.json");
export const LABELS = game.board.flatMap((row) => row.split(" "));
export const FACES = game.deck;
export const WORDS = game.words;
export const CARD_NUMBERS = FACES.map((_, number) => number);

/** The hand size under these terms, or undefined if there is no such table. */
export const handSize = ({ players, teams }) =>
  game.tables.find((table) => table.players === players && table.teams === teams)?.hand;
