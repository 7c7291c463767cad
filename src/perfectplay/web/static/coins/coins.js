// Coins in a row, as `showMatch` needs it: its words, its totals and its panel.

import { askOnce } from "../api.js";
import { byId, make, say } from "../dom.js";
import { GAMES } from "../games.js";
import { inBlocks, prose, showPanel } from "../panels.js";
import { drawChoices } from "./choices.js";

/** Say what a move may take under the rules in `start`, and who is greedy. */
function tellRules({ take, ends, circle, first, against }) {
  const coins = take === 1 ? "a coin" : take === "any" ? "any number of coins" : `up to ${take} coins`;
  const moves = circle
    ? `The first takes ${coins} from anywhere in the ring, which leaves a row. Then each takes from either end.`
    : `Each takes ${coins} from ${ends === "left" ? "the left" : "either"} end.`;
  const greedy = [first === "greedy" && "first", against === "greedy" && "second"].filter(Boolean);
  const who = greedy.length > 1 ? "Both players are" : `The ${greedy} player is`;
  return greedy.length ? `${moves} ${who} greedy, and must take the most that is on offer.` : moves;
}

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

/** Return the paragraphs on the present move, and then on the whole game. */
async function why({ state, start, signal }) {
  const explanation = await askOnce("coins/explain", { ...start, ...inBlocks() }, signal);
  const best = state.choices.find(({ move }) => move === state.best[0]);
  const now = best ? [make("h3", {}, "Now"), make("p", {}, `Take ${best.words}. ${state.reason}`)] : [];
  return [...now, make("h3", {}, "The whole game"), ...prose(explanation, "Show every move")];
}

export const coins = {
  levels: GAMES.coins.levels,

  /** Write a move, such as "left 2" or "places 3-4", for the address: "L2" or "P3-4". */
  writeMove: (move) => move[0].toUpperCase() + (move.split(" ")[1] ?? ""),

  /** Name move `index` for the list of moves. */
  nameMove: (state, index) => `${state.history[index].amount} (${coins.writeMove(state.played[index])})`,

  /** Say what a player did at move `index`. */
  tellMove: (state, index) => `took ${state.history[index].words}`,

  /** Say how the game ended. */
  tellEnd: (state) => `It ends ${state.taken[state.winner ?? 0]} to ${state.taken[1 - (state.winner ?? 0)]}.`,

  /** Draw the rules, the totals, the coins and the moves on offer. */
  draw(scene) {
    const { state, analysis } = scene;
    say("coin-rule", tellRules(state.rules));
    drawScores(scene);
    drawChoices(scene);
    const play = [state.rules.first, state.rules.against].includes("greedy") ? "the best play that the rules allow" : "perfect play";
    say("verdict", analysis && !state.over ? `These are the final totals that each move leads to, with ${play} afterwards.` : "");
  },

  /** Fetch and show the explanation, if its panel is open. */
  explain: (scene) => showPanel("why", "why-text", () => why(scene)),
};
