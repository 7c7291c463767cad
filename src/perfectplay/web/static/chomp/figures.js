// The small boards of an explanation.

import { make } from "../dom.js";

/** Draw one board under its caption, with a tick on each of `wins`. */
function board({ caption, rows, wins }, { origin, flipped }) {
  const winning = new Set(wins.map(String));
  const square = (row, col) =>
    winning.has(`${row},${col}`) ? make("i", { class: "wins" }, "✓") : make("i", { class: row + col === 0 && "poison" });
  const line = (label, cells) => make("div", {}, make("small", {}, label), ...cells);
  const numbers = line("", Array.from({ length: rows[0] }, (_, col) => make("small", {}, col + origin)));
  const lines = rows.map((length, row) => line(row + origin, Array.from({ length }, (_, col) => square(row, col))));
  const picture = make("div", { class: `small-board${flipped ? " flipped" : ""}`, role: "img", "aria-label": `Rows of ${rows.join(", ")}` }, numbers, ...lines);
  picture.style.setProperty("--cols", rows[0]);
  return make("figure", {}, make("figcaption", {}, caption), picture);
}

/** Return the figures that `prose` needs for Chomp, where boards lie and count as `notation` says. */
export function figures(notation) {
  return {
    boards: (boards) => make("div", { class: "figures" }, ...boards.map((each) => board(each, notation))),
    key: ({ marked }) =>
      make("p", { class: "caption" }, `The skull is the poison${marked ? ", and ✓ a winning bite" : ""}. Bites are (row,col), counted from ${notation.origin}.`),
  };
}
