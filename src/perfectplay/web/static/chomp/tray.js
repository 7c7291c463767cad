// Showing plainly where a board goes on past the edges of its tray.

import { byId, say } from "../dom.js";

const tray = byId("board").parentElement;

/** Shade each edge that hides some squares, and say so under the board. */
function showMore() {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = tray;
  const hidden = {
    left: scrollLeft,
    right: scrollWidth - clientWidth - scrollLeft,
    up: scrollTop,
    down: scrollHeight - clientHeight - scrollTop,
  };
  const ways = Object.keys(hidden).filter((way) => hidden[way] > 2);
  byId("frame").dataset.more = ways.join(" ");
  say("more", ways.length ? `The board goes on: scroll ${ways.join(" or ")}.` : "");
}

tray.addEventListener("scroll", showMore);
const observer = new ResizeObserver(() => requestAnimationFrame(showMore));
for (const element of [tray, byId("board")]) observer.observe(element);
