// Filling the table V a cell at a time. `step` in the address counts the cells that are filled.

import { change, count, current } from "../address.js";
import { askOnce } from "../api.js";
import { byId, enable, make, reveal, say } from "../dom.js";
import { showNotes, startOf } from "../setup.js";

const BETWEEN_ENDS = /\), (?=\S+ \+)/; // The comma between taking the left end and taking the right.

let steps = [];
let filled = 0;
let praised; // The step that a right answer led to.

/** Name the cell at [i, j]. */
const nameOf = (cell) => `V(${cell})`;

/** Write a typed number as the server would, so that the two compare as text, with no rounding. */
function tidyNumber(text) {
  const found = /^([+−-]?)(?=[.,]?\d)0*(\d*)(?:[.,](\d*?)0*)?$/.exec(text.trim());
  if (!found) return null;
  const size = (found[2] || "0") + (found[3] ? `.${found[3]}` : "");
  return found[1] && found[1] !== "+" && size !== "0" ? `-${size}` : size;
}

/** Draw the table as far as it is filled, with the step `focus` and its sources marked. */
function drawCells({ coins, table, path }, focus) {
  const done = new Set(steps.slice(0, filled).map(({ i, j }) => nameOf([i, j])));
  const sources = new Set(focus?.sources.map(nameOf));
  const perfect = new Set(filled === steps.length ? path.map(nameOf) : []);

  /** Make the cell V(i,j), which holds `value`. */
  function cell(value, i, j) {
    if (value === null) return make("td");
    const name = nameOf([i, j]);
    const role = focus?.i === i && focus?.j === j ? "focus" : sources.has(name) ? "source" : "";
    const text = done.has(name) ? value : role ? "?" : "";
    const star = perfect.has(name) ? make("sup", { title: "On the perfect game" }, "★") : "";
    return make("td", { class: `cell ${role}`, "data-cell": `${i},${j}` }, role && make("small", {}, `${name} `), text, star);
  }

  const heads = coins.map((coin, index) =>
    make("th", { scope: "col" }, make("span", { class: "coin" }, coin), make("small", {}, ` j = ${index + 1}`)),
  );
  const lines = table.map((line, row) =>
    make("tr", {}, make("th", { scope: "row" }, make("small", {}, `i = ${row + 1}`)), ...line.map((value, col) => cell(value, row + 1, col + 1))),
  );
  byId("cells").replaceChildren(make("tr", {}, make("td"), ...heads), ...lines);
}

/** Say which cells `step` is worked out from, and what they hold. */
function tellSources({ sources }, table) {
  const named = sources.map(([i, j]) => `${nameOf([i, j])}\u00a0=\u00a0${table[i - 1][j - 1]}`);
  return named.length ? `It comes from ${named.join(", ")}.` : "So short a row needs no other cell.";
}

/** Show the sum of the cell that was filled last, a line for each equals sign. */
function drawSum(table, quiz) {
  if (!filled) return byId("sum").replaceChildren(make("p", {}, "The table is empty. It is filled a diagonal at a time, from single coins up."));
  const step = steps[filled - 1];
  const [name, ...lines] = step.text.split(" = ");
  byId("sum").replaceChildren(
    make("h2", {}, !quiz ? "" : praised === filled ? "✓ Right: " : "Last filled: ", name),
    ...lines.map((line) => make("div", { class: "line" }, ` = ${line.replace(BETWEEN_ENDS, "),\n")}`)),
    make("p", {}, tellSources(step, table)),
    filled === steps.length ? make("p", {}, "The table is full. ★ marks the rows that a perfect game passes through.") : "",
  );
}

/** Show the table of the row in `address`, at its step. Returns what to do once it can be seen. */
export async function showTable(address, signal) {
  const answer = await askOnce("coins/table", { ...startOf(address), steps: true }, signal);
  signal.throwIfAborted();
  steps = answer.steps;
  filled = count(address, "step", steps.length, 0);
  const quiz = "quiz" in address;
  const asked = quiz ? steps[filled] : undefined;
  showNotes(answer.notes);
  drawCells(answer, asked ?? steps[filled - 1]);
  drawSum(answer.table, quiz);

  say("filled", `${filled} of ${steps.length} cells filled`);
  say("step-next", asked ? "Show me →" : "Next cell →");
  enable("step-back", filled > 0);
  enable("step-next", filled < steps.length);
  Object.assign(byId("step"), { max: steps.length, value: filled });
  byId("quiz").checked = quiz;

  if (!asked && byId("question").contains(document.activeElement)) byId("step-back").focus();
  byId("question").hidden = !asked;
  if (asked) say("asked", `What is ${nameOf([asked.i, asked.j])}? ${tellSources(asked, answer.table)}`);
  byId("answer").value = "";
  say("mark", "");
  return async () => reveal(byId("cells").querySelector(".focus"), byId("cells").parentElement);
}

/** Go to the point where `step` cells are filled, if there is one. `earned` is for a right answer. */
function goTo(step, earned = false) {
  if (step < 0 || step > steps.length) return;
  praised = earned ? step : undefined;
  change({ ...startOf(current()), step }, true);
}

byId("step-back").addEventListener("click", () => goTo(filled - 1));
byId("step-next").addEventListener("click", () => goTo(filled + 1));
byId("step").addEventListener("input", ({ target }) => goTo(Number(target.value)));
byId("quiz").addEventListener("change", ({ target }) => change({ quiz: target.checked ? 1 : undefined }, true));
byId("question").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = tidyNumber(byId("answer").value);
  if (typed === String(steps[filled].value)) return goTo(filled + 1, true);
  say("mark", typed === null ? "Type a number, such as 12 or -0.5." : `× It is not ${typed}. Try again, or choose Show me.`);
  byId("answer").select();
});
