// The forms that start a game. A game is replaced only once the server has accepted the new one.
//
// A form is described by its element's `id`, an `example` of a start, and the names of its fields,
// which are parameters too: the `main` one, those that settle the `reading` of that one text, and
// the `rules`, which stay from game to game. Where a rule only changes how a game is written,
// `rewrite(rules)` gives the parameters of the same game under the new ones. `inRoutes` has any
// names that the routes know by another.

import { change, current, go, link, pick } from "./address.js";
import { ask, attempt } from "./api.js";
import { byId } from "./dom.js";
import { sayAdvice, showNotes } from "./messages.js";
import { withProgress } from "./progress.js";

const KEPT = ["view", "analysis", "why", "states", "graph", "quiz", "practice"];

let view; // The one that is shown.
let shownStart;
let starting = new AbortController();
let spent = new Set(); // The reading options that were chosen for the text now in the box.

/** Return the field `name` of the present form. */
const field = (name) => byId(view.form.id).elements[name];

/** Return the names of the rules that the present view takes. */
const rules = () => view.rules ?? view.form.rules;

/** Return what the fields with these `names` hold, as parameters. */
const valuesOf = (names) => Object.fromEntries(names.map((name) => [name, field(name).value || undefined]));

/** Return the parameters that say where the game of `address` starts. */
export function startOf(address) {
  const { main, reading, example } = view.form;
  const given = pick(address, [main, ...reading, ...rules()]);
  return address[main] === undefined ? { ...given, ...example } : given;
}

/** Return `start` as the routes take it. */
export function forRoutes(start) {
  return Object.fromEntries(Object.entries(start).map(([name, value]) => [view.form.inRoutes?.[name] ?? name, value]));
}

/** Put `value` in the field `name`, and unfold the field if it is set, so that no choice is unseen. */
function setField(name, value) {
  const element = field(name);
  // A link may spell out the default, whose option has no value.
  if (value === element.dataset.default) value = undefined;
  if (value && element.options && ![...element.options].some((each) => each.value === value)) {
    element.append(new Option(value, value));
  }
  element.value = value ?? "";
  if (value) element.closest("details")?.setAttribute("open", "");
}

/** Put the start of `address` in the form of `next`, unless it is as before and may be being edited. */
export function showForm(next, address) {
  view = next;
  const start = view.form ? startOf(address) : {};
  const key = link({ view: address.view, ...start });
  if (key === shownStart) return;
  shownStart = key;
  starting.abort();
  sayAdvice("form-error");
  showNotes();
  if (!view.form) return;
  for (const name of [view.form.main, ...view.form.reading, ...rules()]) setField(name, start[name]);
  spent = new Set(view.form.reading);
}

/** Go to the game at `start` once the server has accepted it. */
async function goToStart(start, signal) {
  await withProgress((onProgress) => ask(view.route, forRoutes(start), signal, onProgress));
  // These two come from their lists, so that a bad one in a broken link is left behind.
  const players = ["vs", "first"].map((name) => [name, current()[name] && byId(name).value]);
  shownStart = undefined;
  go({ ...start, ...Object.fromEntries(players), ...pick(current(), KEPT) });
  if (byId("stage").getBoundingClientRect().top < 0) byId("stage").scrollIntoView();
}

/** Start the game whose parameters `choose` gives, or show why not and leave the present one. */
export function begin(choose) {
  starting.abort();
  const { signal } = (starting = new AbortController());
  spent = new Set(view.form.reading);
  const work = async () => goToStart({ ...valuesOf(rules()), ...(await choose(signal)) }, signal);
  attempt(work, signal, (refusal) => sayAdvice("form-error", refusal));
}

/** Start the game that the fields of the present form describe. */
function submit() {
  const { main, reading } = view.form;
  const start = { [main]: field(main).value, ...valuesOf(reading) };
  begin(() => start);
}

/** Follow a change of the rules: the present game goes on if it can, and else a new one starts. */
function changeRules() {
  const { main, rewrite } = view.form;
  const edited = field(main).value !== startOf(current())[main];
  if (!rewrite || edited || byId("stage").hidden) return submit();
  change({ ...valuesOf(rules()), ...rewrite(valuesOf(rules())) });
}

/** Forget what was chosen and said about the old text, as a new one is typed. */
function forgetReading() {
  for (const name of spent) field(name).value = "";
  spent.clear();
  starting.abort();
  sayAdvice("form-error");
  showNotes();
}

/** Make a form start a game, and return it. A button with `data-start` holds an example, as a query. */
export function connect(form) {
  const element = byId(form.id);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  element.addEventListener("change", ({ target }) => (form.rules.includes(target.name) ? changeRules() : spent.delete(target.name)));
  element.addEventListener("click", ({ target }) => {
    if (target.dataset.start) begin(() => Object.fromEntries(new URLSearchParams(target.dataset.start)));
  });
  element.elements[form.main].addEventListener("input", forgetReading);
  element.elements[form.main].addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  });
  return form;
}

addEventListener("remedy", ({ detail: { option, value } }) => {
  field(option).closest("details")?.setAttribute("open", "");
  field(option).focus();
  if (value === null) return; // The user has to say which.
  setField(option, String(value));
  submit();
});
