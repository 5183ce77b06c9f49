// The choice of language. The laptop writes the page in it, so a change loads the page again.
//
// It is kept in a cookie, which is the one memory that the laptop is shown before it sends a page.

import { openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { LANGUAGE, LANGUAGES, words } from "./given.js";
import { role } from "./pass.js";

/** @import { Model } from "./model.js" */

const COOKIE = role === "board" ? "board-language" : "language";
const YEAR = 365 * 24 * 60 * 60;

const hasChosen = () => document.cookie.split("; ").some((each) => each.startsWith(`${COOKIE}=`));

export function showLanguages() {
  /** @type {(tag: string, name: string) => HTMLElement} */
  const button = (tag, name) =>
    html("button", { type: "button", lang: tag || LANGUAGE, click: () => choose(tag) }, name);
  const buttons = LANGUAGES.map(([tag, name]) => button(tag, name));
  openDialog({
    title: words("language"),
    source: () => null,
    body: () => [html("div", { class: "list" }, ...buttons, button("", words("usual_language")))],
  });
}

/** @param {string} tag empty for the browser's, or on the shared screen the laptop's */
function choose(tag) {
  // biome-ignore lint/suspicious/noDocumentCookie: a plain HTTP origin has no Cookie Store
  document.cookie = `${COOKIE}=${tag}; path=/; max-age=${tag ? YEAR : 0}; samesite=lax`;
  location.reload();
}

/** @param {Model} model */
export function followTheLaptop({ computers_language: laptops }) {
  if (role === "board" && laptops && laptops !== LANGUAGE && !hasChosen()) location.reload();
}
