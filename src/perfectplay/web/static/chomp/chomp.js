// Chomp, as `showMatch` needs it: its words, its board and its panels.

import { Away, Refusal, askOnce } from "../api.js";
import { make, say } from "../dom.js";
import { GAMES } from "../games.js";
import { inBlocks, prose, showPanel } from "../panels.js";
import { drawBoard, markBoard } from "./board.js";
import { figures } from "./figures.js";
import { positionOf, showNotation } from "./notation.js";
import { showStates } from "./states.js";

const NAMED_BITES = 6;

/** Write a bite as the command line does. */
const nameBite = (bite) => `(${bite})`;

/** Say under the board who wins and what the marks mean, and then `more`. */
function sayVerdict({ winning_bites: wins }, more = "") {
  const bites = wins.slice(0, NAMED_BITES).map(nameBite).join(" or ");
  const verdict = wins.length ? `The player to move wins, by ${bites}.` : "The player to move loses, whatever the bite.";
  say("verdict", `${verdict} ✓\u00a0wins and ×\u00a0loses. ${more}`);
}

/** Add each bite's remoteness to the board when it comes. Play does not wait for it. */
async function addRemoteness({ state, signal }) {
  const onProgress = (fraction) => sayVerdict(state, `Working out remoteness: ${Math.round(10 * fraction) * 10}%.`);
  try {
    const solution = await askOnce("chomp/solve", { ...positionOf(state), moves: true }, signal, onProgress);
    signal.throwIfAborted();
    if (solution.remoteness === null) return sayVerdict(state, "Remoteness appears once the position is smaller.");
    const moves = new Map(solution.moves.map((move) => [String(move.bite), move]));
    markBoard((bite) => moves.get(String(bite)));
    sayVerdict(state, "The number is the remoteness: the safe bites left afterwards, if the winner hurries and the loser stalls.");
  } catch (error) {
    if (error instanceof Away || !(error instanceof Refusal)) throw error;
    sayVerdict(state, error.message);
  }
}

/** Return the paragraphs that explain the present position. */
async function why({ state, signal }) {
  if (!state.rows.length) return [make("p", {}, "The poison has been eaten, and whoever eats it loses.")];
  const explanation = await askOnce("chomp/explain", { ...positionOf(state), ...inBlocks() }, signal);
  return prose(explanation, "Show every answer", figures(state.notation));
}

export const chomp = {
  levels: GAMES.chomp.levels,

  /** Write a bite for the address. */
  writeMove: (bite) => String(bite),

  /** Name move `index` for the list of moves. */
  nameMove: (state, index) => nameBite(state.played[index]),

  /** Say what a player did at move `index`. */
  tellMove: (state, index) => `bit ${nameBite(state.played[index])}`,

  /** Say how the game ended. */
  tellEnd: (state) => (state.rows.length ? "Only the poison is left." : "That was the poison."),

  /** Draw the board, with every bite marked if the analysis is on. */
  draw({ state, play, analysis }) {
    const wins = new Set(state.winning_bites.map(String));
    showNotation(state);
    drawBoard(state, play, analysis ? (bite) => ({ wins: wins.has(String(bite)) }) : null);
    if (analysis && !state.over) sayVerdict(state);
    else say("verdict", "");
  },

  /** Fetch and show all that the board does not wait for. */
  explain: (scene) =>
    Promise.all([
      scene.analysis && !scene.state.over && addRemoteness(scene),
      showPanel("why", "why-text", () => why(scene)),
      showStates(scene),
    ]),
};
