// Coins in a row, as `showMatch` needs it: its words, its coins and its panel.

import { askOnce } from "../api.js";
import { byId, fill, make, say } from "../dom.js";
import { GAMES } from "../games.js";
import { inBlocks, prose, showPanel } from "../panels.js";

const SIDES = ["left", "right"];
const KEYS = { ArrowLeft: "left", ArrowRight: "right" };

/** Write an end as L or R. */
const letterOf = (side) => side[0].toUpperCase();

/** Return the coin that move `index` took. */
const coinOf = (state, index) => state.coins[state.places[index]];

/** Write the totals of both seats, with their `names`. */
const score = (totals, names) => names.map((name, seat) => `${name}:\u00a0${totals[seat]}`).join(", ");

/** Show what each player has taken so far. */
function drawScores({ state, names }) {
  const cards = names.map((name, seat) => {
    const active = state.over ? state.winner === seat : state.seat === seat;
    return make(
      "div",
      { class: `score seat-${seat}${active ? " active" : ""}` },
      make("span", {}, name, active ? make("small", {}, state.over ? " ★ winner" : " · to move") : ""),
      make("strong", {}, state.taken[seat]),
    );
  });
  byId("scores").replaceChildren(...cards);
}

/** Show the row, where a taken coin keeps its place. Returns the places of the two ends. */
function drawRow({ state, names, play }) {
  const turns = new Map(state.places.map((place, index) => [place, index]));
  const left = [...state.coins.keys()].filter((place) => !turns.has(place));
  const ends = { left: left[0], right: left.at(-1) };
  const slots = state.coins.map((coin, place) => {
    const turn = turns.get(place);
    const side = SIDES.find((each) => ends[each] === place);
    const owner = turn === undefined ? "" : names[turn % 2];
    const kind = owner ? ` taken seat-${turn % 2}` : side && play ? " end" : "";
    // The buttons under the row do the same for the keyboard, and never move or vanish.
    const face = make("span", { class: `coin${kind}${String(coin).length > 4 ? " long" : ""}`, onclick: side && play && (() => play(side)) }, coin);
    return make("div", {}, face, " ", make("small", {}, owner));
  });
  byId("row").style.setProperty("--coins", state.coins.length);
  byId("row").replaceChildren(...slots);
  return ends;
}

/** Show a button for each end, with the totals that it leads to if the analysis is on. */
function drawEnds({ state, names, play, analysis }, ends) {
  const buttons = Object.keys(state.finals).map((side) => {
    const best = analysis && state.best.includes(side);
    const attributes = { "data-key": side, class: best && "best", "aria-disabled": !play, onclick: () => play?.(side) };
    const outcome = analysis ? `${best ? "✓ Best" : "× Worse"}. ${score(state.finals[side], names)}` : "";
    return make("button", attributes, `Take the ${state.coins[ends[side]]} on the ${side} `, make("small", {}, outcome));
  });
  fill(byId("ends"), buttons);
}

/** Return the paragraphs on the present move, and then on the whole row. */
async function why({ state, start, signal }) {
  const explanation = await askOnce("coins/explain", { ...start, ...inBlocks() }, signal);
  const now = state.over ? [] : [make("h3", {}, "Now"), make("p", {}, `Take the coin on the ${state.best[0]}. ${state.reason}`)];
  return [...now, make("h3", {}, "The whole row"), ...prose(explanation, "Show every move")];
}

export const coins = {
  levels: GAMES.coins.levels,

  /** Write a move for the address. */
  writeMove: letterOf,

  /** Name move `index` for the list of moves. */
  nameMove: (state, index) => `${coinOf(state, index)} (${letterOf(state.played[index])})`,

  /** Say what a player did at move `index`. */
  tellMove: (state, index) => `took the ${coinOf(state, index)} on the ${state.played[index]}`,

  /** Say how the game ended. */
  tellEnd: (state) => `It ends ${state.taken[state.winner ?? 0]} to ${state.taken[1 - (state.winner ?? 0)]}.`,

  /** Draw the totals, the row and the two moves. */
  draw(scene) {
    drawScores(scene);
    drawEnds(scene, drawRow(scene));
    say("verdict", scene.analysis && !scene.state.over ? "These are the final totals that each move leads to, with perfect play afterwards." : "");
  },

  /** Fetch and show the explanation, if its panel is open. */
  explain: (scene) => showPanel("why", "why-text", () => why(scene)),
};

byId("ends").addEventListener("keydown", ({ key }) => {
  if (key in KEYS) byId("ends").querySelector(`[data-key=${KEYS[key]}]`).focus();
});
