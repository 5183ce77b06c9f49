// A field and its button. If what was typed is refused, it stays there beside the reason.

import { html, set, write } from "./dom.js";

/** @import { Attributes } from "./dom.js" */

let made = 0;

/**
 * @param {string} label
 * @param {string} button
 * @param {Attributes} attributes for the field
 * @param {(value: string) => Promise<string>} submit gives the refusal, or "" if all went well
 */
export function textForm(label, button, attributes, submit) {
  const id = `field-${++made}`;
  const field = html("input", { id, autocomplete: "off", dir: "auto", ...attributes });
  const refusal = html("p", { role: "alert", "data-tone": "alert" });
  let sending = false;
  const form = html(
    "form",
    {},
    html("label", { for: id }, label),
    field,
    html("button", { type: "submit", class: "primary" }, button),
    refusal,
  );
  return set(form, {
    submit: async (event) => {
      event.preventDefault();
      if (sending) return;
      sending = true;
      const value = field.value;
      write(refusal, await submit(value));
      sending = false;
      if (!refusal.textContent && field.value === value) field.value = "";
    },
  });
}
