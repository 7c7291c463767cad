// The moves on offer: how many coins to take, and then a button for each place to take them from.

import { byId, fill, make } from "../dom.js";
import { drawCoins, preview } from "./row.js";

const STEPS = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" };

/** Write the totals of both seats, with their `names`. */
const score = (totals, names) => names.map((name, seat) => `${name}:\u00a0${totals[seat]}`).join(", ");

/** Make the button for one choice, with the totals that it leads to if the analysis is on. */
function button({ state, names, play, analysis }, { move, words, places }, index) {
  const best = analysis && state.best.includes(move);
  const attributes = { "data-key": index, class: best && "best", "aria-disabled": !play, onclick: () => play?.(move) };
  const outcome = analysis ? `${best ? "✓ Best" : "× Worse"}. ${score(state.finals[move], names)}` : "";
  const element = make("button", attributes, `Take ${words} `, make("small", {}, outcome));
  if (play) preview(element, places);
  return element;
}

/** Show a chip for each number of coins that can be taken, where there is more than one. */
function drawSizes(scene, sizes, chosen) {
  const { state, analysis } = scene;
  const best = new Set(state.choices.filter(({ move }) => analysis && state.best.includes(move)).map(({ places }) => places.length));
  const chip = (size) => {
    const attributes = { "data-key": size, "aria-pressed": String(size === chosen), onclick: () => drawChoices(scene, size) };
    return make("button", attributes, size, best.has(size) ? " ✓" : "");
  };
  byId("how-many").hidden = sizes.length < 2;
  fill(byId("sizes"), sizes.map(chip));
}

/** Draw the coins and the moves that take `size` of them, which is at first the fewest. */
export function drawChoices(scene, size) {
  const sizes = [...new Set(scene.state.choices.map(({ places }) => places.length))].sort((a, b) => a - b);
  size ??= sizes[0];
  const offered = scene.state.choices.filter(({ places }) => places.length === size);
  drawSizes(scene, sizes, size);
  drawCoins(scene, offered);
  fill(byId("ends"), offered.map((choice, index) => button(scene, choice, index)));
}

byId("ends").addEventListener("keydown", ({ key, target }) => target[STEPS[key]]?.focus());
