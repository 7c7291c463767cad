// One move for each press. A double click, or a key that is held or bounces, would otherwise go on
// to whatever the move put in its way: the other person's move, Undo, or a board that has just opened.

/** Anything smaller is too easy to miss with a finger, so it takes two taps. */
export const FINGER_PIXELS = 36;

const SAME_PRESS_MILLISECONDS = 600;
const CHOOSING_KEYS = ["Enter", " "];

let spentAt = -Infinity;
let key = "up"; // Or "down", or "spent" while one that has made its move is still held.
let pressedOn; // A held key repeats on this element alone.

/** Say whether the latest move was made so lately that a press now is still the same one. */
const isSoon = () => performance.now() - spentAt < SAME_PRESS_MILLISECONDS;

/** Count the present press as having made its move, so that the rest of it does nothing. */
export function spendPress() {
  spentAt = performance.now();
  if (key === "down") key = "spent";
}

/** Take the next press as meant, however soon it comes. */
export function expectPress() {
  spentAt = -Infinity;
}

/** Stop a click that only repeats a press that is spent. */
function dropRepeat(event) {
  // `detail` counts the clicks of a run, and is 0 for a click that a key made.
  if (event.detail === 1) expectPress();
  if (key !== "spent" && !isSoon()) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Note a key that goes down. Any but one that chooses starts a new press. */
function noteKey(event) {
  if (!CHOOSING_KEYS.includes(event.key)) expectPress();
  else if (!event.repeat) [key, pressedOn] = [isSoon() ? "spent" : "down", event.target];
  else if (event.target !== pressedOn) key = "spent";
}

addEventListener("click", dropRepeat, true);
addEventListener("keydown", noteKey, true);
addEventListener("input", expectPress, true);
for (const kind of ["keyup", "pointerdown"]) addEventListener(kind, () => (key = "up"), true);
