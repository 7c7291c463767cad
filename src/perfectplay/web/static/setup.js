// The forms that start a game. A game is replaced only once the server has accepted the new one.

import { current, go, link, pick } from "./address.js";
import { Refusal, ask } from "./api.js";
import { byId, make, say } from "./dom.js";
import { withProgress } from "./progress.js";

/** The parameters that give a row of coins. */
export const ROW = ["coins", "comma", "count_line", "wrapped", "column"];

const ROW_FORM = { id: "coins-form", names: ROW, example: { coins: "6 9 3 14 5 2 17 8" } };
const FORMS = {
  chomp: { id: "chomp-form", names: ["position"], example: { position: "4x7" }, route: "chomp/game" },
  coins: { ...ROW_FORM, route: "coins/game" },
  table: { ...ROW_FORM, route: "coins/table" },
};
const KEPT = ["view", "analysis", "why", "states", "quiz"];

let starting = new AbortController();
let shownStart;

/** Return the parameters that say where the game of `address` starts. */
export function startOf(address) {
  const { names, example } = FORMS[address.view];
  return address[names[0]] === undefined ? example : pick(address, names);
}

/** Put the start of `address` in its form, unless it is the same as before and may be being edited. */
export function showForm(address) {
  const start = FORMS[address.view] ? startOf(address) : {};
  const key = link({ view: address.view, ...start });
  if (key === shownStart) return;
  shownStart = key;
  starting.abort();
  say("form-error", "");
  showNotes();
  for (const name of FORMS[address.view]?.names ?? []) byId(name).value = start[name] ?? "";
}

/** Show the reader's notes on how it read the row. */
export function showNotes(notes = []) {
  if (byId("notes").textContent === notes.join("")) return;
  byId("notes").replaceChildren(...notes.map((note) => make("li", {}, note)));
}

/** Open the reader's options if one of them would settle `refusal`. */
export function offerReading(refusal) {
  if (refusal.remedies.some(({ option }) => ROW.includes(option))) byId("reading").open = true;
}

/** Start the game whose parameters `choose` gives, or show why not and leave the present one. */
async function begin(choose) {
  starting.abort();
  const { signal } = (starting = new AbortController());
  say("form-error", "");
  try {
    const start = await choose(signal);
    await withProgress((onProgress) => ask(FORMS[current().view].route, start, signal, onProgress));
    // These two come from their lists, so that a bad one in a broken link is left behind.
    const players = ["vs", "first"].map((name) => [name, current()[name] && byId(name).value]);
    go({ ...start, ...Object.fromEntries(players), ...pick(current(), KEPT) });
    if (byId("stage").getBoundingClientRect().top < 0) byId("stage").scrollIntoView();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    say("form-error", error.message);
    offerReading(error);
  }
}

/** Make a form, and its buttons of examples, start a game. */
function connect({ id, names: [main, ...options] }) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    const chosen = options.map((name) => [name, byId(name).value || undefined]);
    begin(() => ({ [main]: byId(main).value, ...Object.fromEntries(chosen) }));
  });
  for (const button of byId(id).querySelectorAll("button[value]")) {
    button.addEventListener("click", () => begin(() => ({ [main]: button.value })));
  }
}

connect(FORMS.chomp);
connect(ROW_FORM);
byId("random").addEventListener("click", () =>
  begin(async (signal) => ({ coins: (await ask("coins/random", {}, signal)).coins.join(" ") })),
);
byId("coins").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("coins-form").requestSubmit();
});
