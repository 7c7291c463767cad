// The poset that is being played: its buttons, the preview of a move, and the arrow keys.

import { byId, say } from "../dom.js";
import { FINGER_PIXELS } from "../presses.js";
import { buildPicture, mark, markPieces } from "./picture.js";

const board = byId("pieces");
let game; // The server's latest answer. The buttons last as long as its start does, and so does the focus.
let play = null;
let cursor; // The one piece that Tab stops at.
let hovered;
let picked; // The piece that a first tap chose.
let touched = false; // Whether the latest press was a finger's.

/** Return the buttons of the pieces that are left. */
const present = () => [...board.querySelectorAll("button:not(.gone)")];

/** Return the piece that an event happened on, unless it is gone. */
const pieceOf = (event) => event.target.closest("button:not(.gone)") ?? undefined;

/** Return the names of all that taking `name` would remove. */
function takenWith(name) {
  const taken = new Set([name]);
  for (const each of taken) for (const higher of game.picture.just_above[each]) if (game.left.includes(higher)) taken.add(higher);
  return taken;
}

/** Fade what the piece that is pointed at, or has the keyboard, would take. */
function preview() {
  const name = play && (picked ?? hovered ?? board.querySelector("button:focus-visible:not(.gone)"))?.dataset.name;
  const taken = name ? takenWith(name) : new Set();
  mark(board, game.picture, "doomed", (each) => taken.has(each));
  mark(board, game.picture, "picked", (each) => each === picked?.dataset.name);
  const help = matchMedia("(pointer: coarse)").matches ? "Tap what you want to take." : "Point, or use the arrow keys, to see what a move would take.";
  const takes = `${name} takes ${taken.size > 1 ? `itself and ${taken.size - 1} more` : "only itself"}.`;
  say("pieces-preview", name ? `${takes}${picked ? " Tap it again to take it." : ""}` : play ? help : "");
}

/** Return the one of `pieces` that is nearest to the piece `from`; with `way`, only downward (1) or upward (-1). */
function nearestTo(from, pieces, way = 0) {
  const middle = (piece) => {
    const { x, y, width, height } = piece.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = middle(from);
  const gaps = pieces.map((piece) => [piece, middle(piece)[0] - x, middle(piece)[1] - y]).filter(([, , down]) => !way || down * way > 4);
  return gaps.sort(([, ...one], [, ...other]) => Math.hypot(...one) - Math.hypot(...other))[0]?.[0];
}

/** Make `piece` the one that Tab stops at. */
function moveCursor(piece) {
  cursor = piece;
  for (const each of board.querySelectorAll("button")) each.tabIndex = each === piece ? 0 : -1;
}

/** Say so where the picture goes on past the edge of the board. */
function showMore() {
  say("pieces-more", board.scrollWidth > board.clientWidth + 2 ? "The picture goes on: scroll sideways." : "");
}

/** Show a game's position. `onMove` is null while nobody at the page may move, and `wins` without analysis. */
export function drawBoard(state, onMove, wins) {
  if (game?.start !== state.start) {
    board.replaceChildren(buildPicture(state.picture, "button"));
    board.setAttribute("aria-label", state.title);
    cursor = hovered = undefined;
  }
  [game, play, picked] = [state, onMove, undefined];
  markPieces(board, state.picture, state.left, wins ?? []);
  mark(board, state.picture, "last", (name) => name === state.played.at(-1));
  if (hovered?.classList.contains("gone")) hovered = undefined;
  for (const piece of board.querySelectorAll("button")) {
    const { name } = piece.dataset;
    const gone = !state.left.includes(name);
    const words = [name, gone ? "taken" : wins && (wins.includes(name) ? "wins" : "loses")];
    piece.setAttribute("aria-label", words.filter(Boolean).join(", "));
    piece.setAttribute("aria-disabled", gone || !play);
  }
  const focused = board.contains(document.activeElement);
  moveCursor(cursor ? (nearestTo(cursor, present()) ?? cursor) : (present()[0] ?? board.querySelector("button")));
  if (focused) cursor?.focus({ preventScroll: true });
  preview();
  showMore();
}

board.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
board.addEventListener("click", (event) => {
  const piece = pieceOf(event);
  if (!play) return;
  if (piece && (piece === picked || !touched || piece.offsetHeight >= FINGER_PIXELS)) return play(piece.dataset.name);
  picked = piece;
  preview();
});
for (const kind of ["pointermove", "pointerleave"]) {
  board.addEventListener(kind, (event) => {
    if (event.pointerType === "touch" || hovered === pieceOf(event)) return;
    hovered = pieceOf(event);
    preview();
  });
}
board.addEventListener("focusin", (event) => {
  moveCursor(pieceOf(event) ?? cursor);
  preview();
});
board.addEventListener("focusout", preview);
board.addEventListener("keydown", (event) => {
  touched = false;
  const pieces = present();
  const at = pieces.indexOf(cursor);
  const step = {
    ArrowLeft: () => pieces[at - 1],
    ArrowRight: () => pieces[at + 1],
    ArrowUp: () => nearestTo(cursor, pieces, -1),
    ArrowDown: () => nearestTo(cursor, pieces, 1),
    Home: () => pieces[0],
    End: () => pieces.at(-1),
  }[event.key];
  if (!step || event.altKey || at < 0) return;
  event.preventDefault();
  hovered = picked = undefined;
  step()?.focus();
});
new ResizeObserver(() => requestAnimationFrame(showMore)).observe(board);
