// The QR code, and the address and code for a screen with no camera.

import { html, svg } from "./dom.js";
import { words } from "./given.js";

/** @import { PhoneInvitation } from "./model.js" */

const QUIET_ZONE = 4;

/** @param {PhoneInvitation} invitation */
export function invitationCard({ qr, address, code }) {
  const side = qr.length + 2 * QUIET_ZONE;
  const squares = qr.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return html(
    "div",
    { class: "invitation" },
    svg(
      "svg",
      { class: "qr", viewBox, role: "img", "aria-label": words("qr") },
      svg("path", { d: squares.join("") }),
    ),
    html(
      "div",
      {},
      html("h2", {}, words("scan")),
      html("p", {}, words("or_type"), html("b", {}, address)),
      html("p", {}, words("with_code"), html("b", {}, code)),
    ),
  );
}
