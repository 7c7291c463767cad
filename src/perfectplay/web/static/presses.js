// One move for each press. A double click, or a key that is held or bounces, would otherwise play
// the other person's move too.

const SAME_PRESS_MILLISECONDS = 600;
const CHOOSING_KEYS = ["Enter", " "];

let movedAt = -Infinity;
let held = false;

/** Say whether the present press may make a move, and if so, count it as having made one. */
export function claimPress() {
  if (held || performance.now() - movedAt < SAME_PRESS_MILLISECONDS) return false;
  movedAt = performance.now();
  return true;
}

/** Take the next press as meant, however soon it comes. */
export function expectPress() {
  movedAt = -Infinity;
}

// `detail` counts the clicks of a run, and is 0 for a click that a key made.
addEventListener("click", ({ detail }) => detail === 1 && expectPress(), true);
addEventListener("keydown", ({ key, repeat }) => (CHOOSING_KEYS.includes(key) ? (held = repeat) : expectPress()), true);
for (const kind of ["keyup", "pointerdown"]) addEventListener(kind, () => (held = false), true);
