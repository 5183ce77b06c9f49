// What a person could not read or reach on the page as it stands. test_layout.py runs it there.

/* biome-ignore lint/correctness/noUnusedVariables: the test calls it. */
function illegible() {
  const SLACK = 1.5;
  const faults = [];
  const root = document.querySelector("dialog[open]") ?? document.body;
  const screen = new DOMRect(0, 0, document.documentElement.clientWidth, innerHeight);
  // These leave out whole lines or names that have no room, and that is no fault.
  const MAY_BE_LEFT_OUT = "#moves, #feed, .name";
  const LIES_OVER_THE_PAGE = "#overlays, [data-view=room] :is(#bar, #actions)";
  const NOT_PROSE = "svg, script, .unseen, #board, .card";

  const within = (inner, outer, [from, to]) =>
    inner[from] >= outer[from] - SLACK && inner[to] <= outer[to] + SLACK;
  const common = (a, b, [from, to]) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  const [ACROSS, DOWN] = [
    ["left", "right"],
    ["top", "bottom"],
  ];

  /** "shown" if all of the box can be seen, be that by scrolling up or down; else "cut" or "gone". */
  function sight(box, element) {
    let scrolls = false;
    for (let at = element; at; at = at.parentElement) {
      const style = getComputedStyle(at);
      const isPage = at === document.documentElement;
      if (style.overflowY === "visible" && !isPage) continue;
      const frame = isPage ? screen : at.getBoundingClientRect();
      const { view, role } = root.dataset;
      const pageScrolls = isPage && view === "room" && role !== "board";
      const canScroll = style.overflowY === "auto" || pageScrolls;
      const isAboveTheTop = canScroll && box.top < frame.top - at.scrollTop - SLACK;
      scrolls ||= canScroll && at.clientHeight >= Math.min(box.height, 40) && !isAboveTheTop;
      if (within(box, frame, ACROSS) && (scrolls || within(box, frame, DOWN))) continue;
      const isGone = Math.min(common(box, frame, ACROSS), common(box, frame, DOWN)) < SLACK;
      return isGone && at.matches(MAY_BE_LEFT_OUT) ? "gone" : "cut";
    }
    return "shown";
  }

  const pieces = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const element = node.parentElement;
    if (!node.data.trim() || element.closest(NOT_PROSE) || !element.checkVisibility()) continue;
    const range = document.createRange();
    range.selectNode(node);
    const lines = [...range.getClientRects()];
    if (lines.length > 2 && node.data.length < 4 * lines.length)
      faults.push(`squeezed: ${node.data}`);
    for (const line of lines) {
      // A line's box is taller than its letters, and may reach into the next.
      const box = new DOMRect(line.x, line.y + line.height / 5, line.width, line.height * 0.6);
      const seen = sight(box, element);
      const holder = element.closest("button");
      const spills =
        holder &&
        ![ACROSS, DOWN].every((axis) => within(box, holder.getBoundingClientRect(), axis));
      if (seen === "cut" || (seen === "shown" && spills)) faults.push(`clipped: ${node.data}`);
      const layer = element.closest(`${LIES_OVER_THE_PAGE}, #dialog-body`);
      if (seen === "shown") pieces.push({ box, node, layer });
    }
  }
  for (const solid of root.querySelectorAll("#board, #hand, .qr")) {
    const node = { data: `the ${solid.id || "QR code"}` };
    if (!solid.checkVisibility()) continue;
    pieces.push({ box: solid.getBoundingClientRect(), node, layer: solid.closest("#dialog-body") });
    if (sight(solid.getBoundingClientRect(), solid) !== "shown")
      faults.push(`clipped: ${node.data}`);
  }
  pieces.forEach((one, index) => {
    for (const other of pieces.slice(index + 1)) {
      const overlap = Math.min(
        common(one.box, other.box, ACROSS),
        common(one.box, other.box, DOWN),
      );
      if (one.layer === other.layer && one.node !== other.node && overlap > SLACK) {
        faults.push(`overlapped: ${one.node.data} and ${other.node.data}`);
      }
    }
  });
  for (const control of root.querySelectorAll("button, a, input")) {
    const box = control.getBoundingClientRect();
    if (
      control.checkVisibility() &&
      (!box.width || sight(box, control.parentElement) !== "shown")
    ) {
      faults.push(`out of reach: ${control.ariaLabel ?? control.textContent}`);
    }
  }
  const board = document.getElementById("board");
  if (board.checkVisibility() && board.offsetWidth < 0.6 * Math.min(screen.width, screen.height)) {
    faults.push(`too small: the board, at ${board.offsetWidth}`);
  }
  return [...new Set(faults)];
}
