// Homework: with `practice` in the address, whatever gives an answer away waits until the end.

/** Hide the answers if `address` is for practice and the work is not `finished`. Returns whether they are hidden. */
export function lockAnswers(address, finished) {
  const locked = "practice" in address && !finished;
  document.body.classList.toggle("locked", locked);
  return locked;
}
