// Where the poison is drawn, and the number that rows and columns count from.

import { current } from "../address.js";
import { byId, say } from "../dom.js";

const RAGGED_EXAMPLE = [8, 8, 4, 4, 4];

let start; // The rows that the game on the board began with.

/** List `rows`, which start at the poison, from the top. */
const fromTheTop = (rows, flipped) => (flipped ? rows.toReversed() : rows);

/** Return the parameters that name the present position of `state`, in its notation. */
export function positionOf({ rows, notation: { origin, flipped } }) {
  // The brackets keep two rows from being taken for a bar.
  return { position: `[${fromTheTop(rows, flipped)}]`, poison: flipped ? "bottom-left" : undefined, from: origin };
}

/** Make the rules and the example follow the notation of `state`. */
export function showNotation(state) {
  start = state.start;
  const rows = fromTheTop(RAGGED_EXAMPLE, state.notation.flipped);
  say("beyond", state.notation.flipped ? "above" : "below");
  say("ragged", String(rows));
  byId("ragged").dataset.start = `position=${rows}`;
}

/** Return the start and the moves of the present game, as they are written with this `poison` and `from`. */
export function rewrite({ poison, from = 0 }) {
  const { played, from: before = 0 } = current();
  const isBar = start[0] === start.at(-1);
  return {
    position: isBar ? `${start.length}x${start[0]}` : String(fromTheTop(start, poison === "bottom-left")),
    played: played?.replace(/\d+/g, (number) => number - before + Number(from)),
  };
}
